"""Study A: its network in the main text, and its steps and open questions in the appendix."""

from collections.abc import Iterable, Sequence
from statistics import NormalDist

import pandas as pd

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.features import compatibility
from tastenet.features.compatibility import Screening
from tastenet.features.discretise import LEVELS
from tastenet.models import network
from tastenet.models.network import FittedOriginal
from tastenet.models.networks.network import TARGET
from tastenet.study.analyses.chance_table import Z95
from tastenet.study.analyses.exploration import Exploration
from tastenet.study.analyses.metadata import Metadata
from tastenet.study.analyses.original import Original
from tastenet.study.analyses.segments import Segments
from tastenet.study.analyses.structures import Structures
from tastenet.study.names import BASELINES, in_prose
from tastenet.study.paper import wording
from tastenet.study.paper.explorer import explorer
from tastenet.study.paper.markup import capital, count, joined, listing, percent, percents, points, quoted
from tastenet.study.paper.sections.scoring import by_metric
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results

MODELS = ("network", "network_reported", "network_learned", "logistic", *BASELINES)
METRICS = ("accuracy", "balanced_accuracy", "macro_f1")
THREE_CLASSES = ("majority", "movie_mean", "network", "taste_network", "boosting")


class OriginalNetwork:
    def __init__(self, results: Results) -> None:
        self.trial, found = results.first_found(Original)
        scores, chances = self.trial.scores("preference"), found.chances
        self.labels, self.parents = (
            Screening.from_result(self.trial.step(compatibility.STEP)).survivors["all"],
            chances.parents,
        )
        self.learned_graph, self.same_matrices = on_learned_graph(found.learned_edges, len(self.parents))
        self.reported_tags = "The reported tags are the six parents that the study names." * (
            "network_reported" in scores
        )
        self.holdout_rows = scores.n
        self.scores = by_metric("original", scores, MODELS, METRICS, results.nouns, bold="network")
        self.accuracy = percent(scores.get("network", "accuracy").value)
        self.against_majority, self.against_film_mean = (
            wording.accuracy_against(scores.difference("network", rival, "accuracy"), in_prose(rival))
            for rival in ("majority", "movie_mean")
        )
        self.moral = moral(
            scores.difference("network", "movie_mean", "accuracy"), self.trial.facts["kind"] == "genome"
        )
        self.from_free_tags = _from_free_tags(results)

        by_level = [
            [chances.at({place: level}) for level in range(len(LEVELS))] for place in range(len(self.parents))
        ]
        self.effects = Table(
            "original-effects",
            ["Compatibility on", *map(capital, LEVELS)],
            [[name, *map(percents, row)] for name, row in zip(self.parents, by_level, strict=True)],
        )
        widest = max(
            range(len(by_level)), key=lambda place: abs(by_level[place][-1].value - by_level[place][0].value)
        )
        self.example = quoted(self.parents[widest])
        self.if_low, self.if_high = (percent(by_level[widest][end].value, 0) for end in (0, -1))
        self.whole_table = chances.full_settings().rename(
            columns={"levels": "; ".join(self.parents), "value": "chance"}
        )
        self.thin = thin_rows(self.whole_table["rows"], found.min_count)
        self.explorer = explorer(chances, found.min_count)


def on_learned_graph(edges: Sequence[Sequence[str]] | None, parents: int) -> tuple[str, str]:
    """What the captions of the graphs and of the confusion matrices say of it."""
    if edges is None:
        return "", ""
    return (
        "In the graph that is learned on the same nodes, each square is an arrow from its row to its column.",
        "The two are the same, since the learned graph also makes every feature a parent of the outcome."
        * (sum(child == TARGET for _, child in edges) == parents),
    )


def moral(over_film_mean: Estimate, has_genome: bool) -> str:
    return joined(
        wording.by_sign(
            over_film_mean,
            "So its personal features hold something that a film’s reputation does not.",
            "So here its personal features predict less well than a film’s reputation.",
            "So nothing here shows that its personal features add to a film’s reputation.",
        ),
        "The recipe was made for a thousand finely scored tags, which this data lacks, "
        "so this is no verdict on the study." * (not has_genome),
    )


def thin_rows(ratings: Iterable[int], enough: int) -> str:
    if not (thin := sum(size < enough for size in ratings)):
        return f"Each rests on at least {enough} ratings."
    return f"Of these, {count(thin)} {'rests' if thin == 1 else 'rest'} on fewer than {enough} ratings."


def _from_free_tags(results: Results) -> str:
    """What the recipe picks from users' own tags, which are uncurated."""
    for trial in results.having(network.STEP)[1:]:
        if trial.facts["kind"] == "tags":
            parents = listing(map(quoted, FittedOriginal.from_result(trial.step(network.STEP)).features))
            return (
                f"From users’ own tags, on {trial.label}, it picks {parents}. "
                "The recipe was not made for such labels, so we claim nothing for beating it there."
            )
    return ""


class OriginalSteps:
    def __init__(self, results: Results) -> None:
        self.trial, self.explored = results.first_found(Exploration)
        found = self.trial.found(Original)
        screening = Screening.from_result(self.trial.step(compatibility.STEP))
        self.has_variation = self.explored.variation is not None
        self.pairs = (
            "The dots are the pairs of labels whose wording is closest, a few hundred at most; only pairs "
            "beyond both dotted lines are merged automatically." * (self.explored.pairs is not None)
        )
        self.funnel = screening.settings.funnel
        self.max_parents = self.trial.step(network.STEP).facts["settings"]["max_parents"]
        self.sample_size = found.chances.equivalent_sample_size
        self.merges = pd.DataFrame(
            [(kept, merged) for kept, group in screening.merges.items() for merged in group],
            columns=["kept", "merged"],
        )
        self.combinations = found.combinations.rename(columns={"value": "chance"})
        self.training = percent(found.training.value)
        self.flattery = wording.effect_on_accuracy(found.flattery)
        scores = self.trial.scores("preference")
        self.costs = pd.DataFrame(
            {"model": model, **self.trial.model("preference", model).facts["cost"]} for model in scores.models
        )


class OpenQuestions:
    def __init__(self, results: Results) -> None:
        self.trial, structures = results.first_found(Structures)
        others = (self.trial.find(Segments), self.trial.find(Metadata))
        variants = [
            *structures.variants,
            *(variant for found in others if found for variant in found.variants),
        ]
        self.variants = Table(
            "variants",
            ["Variant", "Accuracy (%)", "Points above study A’s network"],
            [[variant.name, percents(variant.accuracy), points(variant.gain, 2)] for variant in variants],
        )
        self.best = best_variant({variant.name: variant.gain for variant in variants})
        self.edges, self.resamples = structures.edges, structures.resamples


def best_variant(gains: dict[str, Estimate]) -> str:
    best = max(gains, key=lambda name: gains[name].value)
    gain = gains[best]
    if gain.sign <= 0:
        return "The best variant is not clearly better."
    # Bonferroni's correction, for having picked the best.
    wider = NormalDist().inv_cdf(1 - 0.025 / len(gains)) / Z95
    doubt = f", which may be luck, as we tried {len(gains)}" * bool(
        gain.value <= wider * (gain.value - gain.low)
    )
    return f"The best variant, {quoted(best)}, {wording.effect_on_accuracy(gain)}{doubt}."


class ThreeClasses:
    def __init__(self, results: Results) -> None:
        if (trial := results.first("scores/preference3")) is None:
            raise LeftOut(results.why_not("scores/preference3"))
        scores = trial.scores("preference3")
        self.label, self.rows = trial.label, count(scores.n)
        self.accuracies = listing(
            f"{percent(scores.get(model, 'accuracy').value)} for {in_prose(model)}"
            for model in THREE_CLASSES
            if model in scores
        )

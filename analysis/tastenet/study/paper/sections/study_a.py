"""Study A: its network in the main text, and its steps and open questions in the appendix."""

import pandas as pd

from tastenet.errors import LeftOut
from tastenet.features import compatibility
from tastenet.features.compatibility import Screening
from tastenet.features.discretise import LEVELS
from tastenet.models import network
from tastenet.models.network import FittedOriginal
from tastenet.models.networks.network import TARGET
from tastenet.study.analyses.exploration import Exploration
from tastenet.study.analyses.metadata import Metadata
from tastenet.study.analyses.original import Original
from tastenet.study.analyses.segments import Segments
from tastenet.study.analyses.structures import Structures
from tastenet.study.names import BASELINES, in_prose
from tastenet.study.paper import wording
from tastenet.study.paper.explorer import explorer
from tastenet.study.paper.markup import capital, count, listing, percent, percents, points, quoted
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
        self.has_learned = found.learned_edges is not None
        into_label = [edge for edge in found.learned_edges or [] if edge[1] == TARGET]
        self.learned_the_same = len(into_label) == len(self.parents)
        self.has_reported = "network_reported" in scores
        self.holdout_rows = scores.n
        self.scores = by_metric("original", scores, MODELS, METRICS, results.nouns, bold="network")
        self.accuracy = percent(scores.get("network", "accuracy").value)
        self.against_majority, self.against_film_mean = (
            wording.accuracy_against(scores.difference("network", rival, "accuracy"), in_prose(rival))
            for rival in ("majority", "movie_mean")
        )
        self.moral = wording.by_sign(
            scores.difference("network", "movie_mean", "accuracy"),
            "So its personal features hold something that a film’s reputation does not.",
            "So here its personal features predict less well than a film’s reputation.",
            "So nothing here shows that its personal features add to a film’s reputation.",
        )
        self.has_genome = self.trial.facts["kind"] == "genome"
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
        self.enough = found.min_count
        self.thin = int((self.whole_table["rows"] < self.enough).sum())
        self.explorer = explorer(chances, self.enough)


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
        self.funnel = screening.settings.funnel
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
        best = max(variants, key=lambda variant: variant.gain.value)
        self.any_better = best.gain.sign > 0
        self.best, self.best_gain = quoted(best.name), wording.effect_on_accuracy(best.gain)
        self.edges, self.resamples = structures.edges, structures.resamples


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

"""How predictable a user's own ratings are, and by which model."""

from dataclasses import replace
from typing import Any

from tastenet.data.ratings import Scale
from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.evaluation.scores import Scores
from tastenet.study.analyses.placebo import Placebo
from tastenet.study.names import BASELINES, BLACK_BOXES, MEANINGS, READABLE_RIVALS, Nouns, in_prose
from tastenet.study.paper import wording
from tastenet.study.paper.markup import counted, joined, number, percent
from tastenet.study.paper.sections.other_tasks import against_popularity
from tastenet.study.paper.sections.scoring import added_models, by_metric
from tastenet.study.paper.tables import Table
from tastenet.study.prices import OURS
from tastenet.study.results import Results, TrialResults

RATING_MODELS = ("global_mean", "baseline", "biases", "user_knn_centred", "item_knn", "bayesian_factors")
LIST_MODELS = ("popularity", "hybrid", "item_knn", "als", "ease", "recommender", "taste_list")


# The report never mentions study A or tags.
OWN_NAMES = {"network": "Table of chances", "tag_profiles": "Trait profiles"}


def _in_prose(model: str) -> str:
    return f"the {OWN_NAMES[model].lower()}" if model in OWN_NAMES else in_prose(model)


def _main_trial(results: Results, task: str) -> TrialResults:
    step = f"scores/{task}"
    planned = [trial for trial in results.trials if step in trial.spec["steps"] and trial.dataset == "own"]
    if not planned:
        raise LeftOut("it is not part of this study")
    planned[0].step(step).required()
    return planned[0]


def _explained(name: str, scores: Scores, models: list[str], metrics: tuple[str, str], nouns: Nouns) -> Table:
    """With what each model predicts from, and the best on the first metric in bold."""
    table = by_metric(name, scores, models, metrics, nouns, bold=scores.best(metrics[0], models))
    scored = [model for model in dict.fromkeys(models) if model in scores]
    rows = [
        [OWN_NAMES.get(model, title), nouns.reworded(MEANINGS.get(model, "Your own")), *values]
        for (title, *values), model in zip(table.rows, scored, strict=True)
    ]
    return replace(table, header=["Model", "What it uses", *table.header[1:]], rows=rows)


def _runner_up(scores: Scores, models: list[str], metric: str) -> str:
    """Says so if the best model's lead over the next may be chance."""
    best = scores.best(metric, models)
    others = [model for model in models if model in scores and model != best]
    if not others or scores.advantage(best, second := scores.best(metric, others), metric) > 0:
        return ""
    return f", though not clearly ahead of {_in_prose(second)}"


class Likes:
    def __init__(self, results: Results) -> None:
        trial, nouns = _main_trial(results, "preference"), results.nouns
        scores = trial.scores("preference")
        models = [*BASELINES, *READABLE_RIVALS, OURS, *BLACK_BOXES, *added_models(results, "preference")]
        if {OURS, "named_network"} <= set(scores.models) and scores.difference(
            OURS, "named_network", "auc"
        ) == wording.NO_DIFFERENCE:
            models.remove("named_network")
        best, baseline = scores.best("accuracy", models), scores.best("accuracy", list(BASELINES))
        self.scores = _explained("likes", scores, models, ("accuracy", "auc"), nouns)
        self.rows, self.hidden = counted(scores.n, "rating"), what_is_hidden(trial.protocol, nouns)
        self.margin = number(results.plan["labels"]["band"] * trial.scale.star, 2)

        def accuracy(model: str) -> str:
            return percent(scores.get(model, "accuracy").value)

        def against(model: str, rival: str) -> str:
            return wording.accuracy_against(scores.difference(model, rival, "accuracy"), in_prose(rival))

        self.finding = nouns.reworded(
            f"The best model tells a user’s high ratings from their low ones {accuracy(best)} of the time."
        )
        if best != "majority" and "majority" in scores:
            self.finding += f" Always giving the commoner answer scores {accuracy('majority')}."
        self.best = nouns.reworded(f"{_in_prose(best)}{_runner_up(scores, models, 'accuracy')}")
        self.readable = (
            f" The taste network, which explains its predictions, scores {accuracy(OURS)}."
            if OURS in scores and best != OURS
            else ""
        )
        self.personal = self.price = self.calibration = ""
        if OURS in scores:
            self.personal = nouns.reworded(
                f"The taste network, which explains its predictions, {against(OURS, baseline)}, "
                "the best of the baselines."
            )
            placebo = trial.find(Placebo)
            gain = scores.difference(OURS, baseline, "accuracy")
            self.personal = joined(
                self.personal, owed_to_traits(gain, placebo.real.gain if placebo else None)
            )
            error = wording.in_points(scores.get(OURS, "ece").value)
            self.calibration = (
                f"On average, the chances that it states are {error} from the share of likes that follow."
            )
            if boxes := [model for model in BLACK_BOXES if model in scores]:
                box = scores.best("accuracy", boxes)
                self.price = nouns.reworded(
                    f"The network {against(OURS, box)}, the best model that cannot be read."
                )


def owed_to_traits(over_baseline: Estimate, from_traits: Estimate | None) -> str:
    if over_baseline.sign > 0 and from_traits is not None and from_traits.sign <= 0:
        return "Its traits do not clearly account for that gain."
    return ""


def what_is_hidden(protocol: dict[str, Any], nouns: Nouns) -> str:
    if protocol["split"] == "given":
        return "The models are scored on the test file that you gave"
    return (
        f"We hide {percent(protocol['holdout'], 0)} of the ratings of each {nouns.user} "
        f"who has at least {protocol['min_user_ratings']}"
    )


class Ratings:
    def __init__(self, results: Results) -> None:
        scores = _main_trial(results, "rating").scores("rating")
        models = [*RATING_MODELS, *added_models(results, "rating")]
        best = scores.best("rmse", models)
        self.scores = _explained("ratings", scores, models, ("rmse", "mae"), results.nouns)
        self.best = results.nouns.reworded(f"{in_prose(best)}{_runner_up(scores, models, 'rmse')}")
        self.finding = ratings_finding(scores, best)


def ratings_finding(scores: Scores, best: str) -> str:
    finding = f"The best model misses a rating by {number(scores.get(best, 'mae').value, 2)} on average."
    if best == "global_mean" or "global_mean" not in scores:
        return finding
    return joined(
        finding,
        f"Always guessing the overall mean misses by {number(scores.get('global_mean', 'mae').value, 2)}.",
        "The difference may be chance." * (scores.advantage(best, "global_mean", "mae") <= 0),
    )


class Lists:
    def __init__(self, results: Results) -> None:
        trial, nouns = _main_trial(results, "ranking"), results.nouns
        scores, metric = trial.scores("ranking"), results.list_metric
        self.length, self.hit = results.plan["list_length"], hit(trial.scale, results.plan["labels"]["like"])
        models = [*LIST_MODELS, *added_models(results, "ranking")]
        best = scores.best(metric, models)
        self.scores = _explained("lists", scores, models, (metric, "coverage"), nouns)
        self.verdict = lists_finding(scores, best, metric, nouns)
        aim = "chose" if trial.scale.implicit else "rated, and rated highly"
        self.finding = f"We tried to guess which other {nouns.items} each {nouns.user} {aim}. {self.verdict}"
        self.best = nouns.reworded(f"{in_prose(best)}{_runner_up(scores, models, metric)}")
        self.has_taste_list = "taste_list" in scores
        compared = self.has_taste_list and "popularity" in scores
        self.taste_list = against_popularity(
            scores.difference("taste_list", "popularity", metric) if compared else None, "the taste network"
        )


def hit(scale: Scale, stars: float) -> str:
    """What a user did with an item that counts in a list's favour."""
    return "chose" if scale.implicit else f"rated at least {number(scale.from_stars(stars), 1)}"


def lists_finding(scores: Scores, best: str, metric: str, nouns: Nouns) -> str:
    if best == "popularity" or "popularity" not in scores:
        return f"No model makes better lists than simply offering the most popular {nouns.items}."
    clearly = "clearly" if scores.advantage(best, "popularity", metric) > 0 else "not clearly"
    return f"The best model’s lists are {clearly} better than offering the most popular {nouns.items}."

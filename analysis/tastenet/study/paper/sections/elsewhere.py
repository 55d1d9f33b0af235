"""The price away from random splits of MovieLens: in other domains, and on later ratings."""

from collections.abc import Sequence

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.models.traits.model import TraitModel
from tastenet.study.names import BASELINES, in_prose
from tastenet.study.paper import wording
from tastenet.study.paper.markup import Markdown, counted, joined, listing, number, percent
from tastenet.study.paper.sections.price import against_rivals, other_prices, price_range
from tastenet.study.prices import OURS, Price
from tastenet.study.results import Results
from tastenet.study.traits import STEP

ROUGH = 0.05  # the width of an interval of accuracy
SOURCES = {
    "movietweetings": "MovieTweetings has film ratings posted on Twitter [@dooms2013].",
    "insteval": "InstEval, from the R package lme4, has students’ ratings of lecturers at ETH Zurich.",
    "coat": "Coat has shoppers’ ratings of coats, some that they chose and some shown at random "
    "[@schnabel2016].",
}


class OtherDomains:
    def __init__(self, results: Results) -> None:
        if not (found := other_prices(results)):
            raise LeftOut("no other domain was run")
        datasets = {each.trial.dataset for each in found}
        self.sources = Markdown(joined(*(text for name, text in SOURCES.items() if name in datasets)))
        self.rivals, self.price = against_rivals(found), price_with_doubts(found)
        self.by_example = named_by_example(
            [each.place for each in found if any(TraitModel.from_result(each.trial.step(STEP)).by_example)]
        )
        self.random_coats = ""
        for each in found:
            baseline = each.accuracies.best(BASELINES)
            if baseline and each.trial.dataset == "coat" and each.trial.protocol["split"] == "given":
                over_box = wording.accuracy_against(
                    each.accuracies.difference(OURS, each.black_box), "the best black box"
                )
                over_baseline = wording.accuracy_against(
                    each.accuracies.difference(OURS, baseline), "the strongest baseline"
                )
                self.random_coats = f"{over_baseline}, and it {over_box}"


def price_with_doubts(found: Sequence[Price]) -> str:
    unclear = [each.place for each in found if not each.price.sign]
    if 0 < len(unclear) < len(found):
        return f"{price_range(found)}, though on {listing(unclear)} the difference may be chance"
    return price_range(found)


def named_by_example(places: Sequence[str]) -> str:
    return f"On {listing(places)}, some traits are named by examples." if places else ""


class Future:
    def __init__(self, results: Results) -> None:
        by_split = {
            trial.protocol["split"]: trial
            for trial in results.having(f"preference/{OURS}", "scores/preference")
        }
        if "temporal" not in by_split:
            raise LeftOut("no data set could be split by time")
        trial = by_split["temporal"]
        scores = trial.scores("preference")
        self.tags = tags_left_out(results.data(trial.dataset).facts["kind"], trial.protocol["tags"])
        self.label, self.share, self.rows = (
            trial.label,
            trial.protocol["holdout"],
            counted(scores.n, "rating"),
        )
        self.accuracy = percent(scores.get(OURS, "accuracy").value)
        error = scores.get(OURS, "ece")
        self.calibration = number(100 * error.value, 1)
        rival = scores.best("accuracy", [model for model in scores.models if model != OURS])
        self.against = wording.accuracy_against(scores.difference(OURS, rival, "accuracy"), in_prose(rival))
        self.at_random, self.doubt = "", rough(scores.get(OURS, "accuracy"))
        if matched := by_split.get("random_matched"):
            twin = matched.scores("preference")
            self.at_random = against_random_split(twin.get(OURS, "accuracy"), twin.get(OURS, "ece"), error)


def rough(accuracy: Estimate) -> str:
    if accuracy.high - accuracy.low < ROUGH:
        return ""
    return (
        "These figures are rough, since they rest on few users: the accuracy on later ratings could be "
        f"anywhere from {percent(accuracy.low, 0)} to {percent(accuracy.high, 0)}."
    )


def tags_left_out(kind: str, allowed: bool) -> str:
    if kind in ("tags", "genome") and not allowed:
        return "No tag is used, since tags may be written years afterwards."
    return ""


def against_random_split(accuracy: Estimate, error: Estimate, later_error: Estimate) -> str:
    """The errors are of calibration, under the random split and under that by time."""
    return joined(
        f"With a random split of the same users, it scores {percent(accuracy.value)}, "
        f"with a calibration error of {number(100 * error.value, 1)} points.",
        "So its chances are less trustworthy for the future than a random split suggests."
        * bool(later_error.low > error.high),
    )

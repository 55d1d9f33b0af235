"""The price of readability, in words and tables."""

from collections.abc import Sequence

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.models.traits.model import TraitModel
from tastenet.study.names import BASELINES, BLACK_BOXES, READABLE_RIVALS, Nouns, in_prose, name_of
from tastenet.study.paper import wording
from tastenet.study.paper.markup import (
    counted,
    interval,
    listing,
    number,
    percent,
    points,
)
from tastenet.study.paper.sections.scoring import added_models, by_trial
from tastenet.study.paper.tables import Table
from tastenet.study.paper.targets import JudgedGoal, network_goals
from tastenet.study.prices import OURS, Price, prices
from tastenet.study.results import Results
from tastenet.study.traits import STEP

SMALL = 0.02  # a price is called small if no interval reaches this
OTHER_DOMAINS = ("coat", "movietweetings", "insteval")


def answer(found: Sequence[Price]) -> str:
    """The answer to "What does it cost?", with no number in it."""
    dearest = max(each.price.high for each in found)
    if not any(each.price.sign > 0 for each in found):
        return (
            "It costs nothing that we could measure"
            if dearest < SMALL
            else "We could not measure a clear cost"
        )
    if dearest < SMALL:
        return "It costs a little accuracy"
    if sum(each.price.high < SMALL for each in found) > len(found) / 2:
        return "It usually costs a little accuracy"
    return "It costs some accuracy"


def price_range(found: Sequence[Price]) -> str:
    """What the best black box does: "is 0.4 to 1.3 points more accurate"."""
    values = [100 * each.price.value for each in found]
    if not any(each.price.sign for each in found):
        most = number(100 * max(each.price.high for each in found), 1)
        return f"is not clearly more accurate (its lead is at most {most} points)"
    if min(values) >= 0.05 and all(each.price.sign for each in found):
        return f"is {wording.span(values)} points more accurate"
    if max(values) <= -0.05:
        return f"is {wording.span(-value for value in values)} points less accurate"
    behind, ahead = (wording.size(value, 1) for value in (min(values), max(values)))
    return (
        f"ranges from {behind} points less accurate to {ahead} more"
        if min(values) <= -0.05
        else f"is up to {ahead} points more accurate"
    )


def against_rivals(found: Sequence[Price]) -> str:
    """How the network fares against the best other readable model on each data set."""
    return wording.by_place(
        (
            wording.by_sign(
                each.lead, "is clearly ahead", "is clearly behind", "is not clearly ahead or behind"
            ),
            each.place,
        )
        for each in found
    )


def main_prices(results: Results) -> list[Price]:
    return [each for each in prices(results) if each.trial.dataset not in OTHER_DOMAINS]


def accuracy_table(results: Results, found: Sequence[Price]) -> Table:
    """All from the first seed, so that a column's models are scored on the same ratings."""
    models = [*BASELINES, *READABLE_RIVALS, OURS, *BLACK_BOXES, *added_models(results, "preference")]
    return by_trial("accuracy", [each.trial for each in found], "preference", models, "accuracy", bold=OURS)


def _rival_name(found: Price) -> str:
    of_films = found.trial.study.plan["datasets"][found.trial.dataset].get("films", True)
    return (Nouns() if of_films else Nouns(item="item", items="items")).reworded(name_of(found.rival))


def prices_table(found: Sequence[Price]) -> Table:
    header = [
        "Data",
        "Taste network",
        "Best black box",
        "Price (points)",
        "Best readable rival",
        "Our lead (points)",
    ]
    rows = [
        [
            each.heading,
            percent(each.accuracy.value),
            name_of(each.black_box),
            points(each.price),
            _rival_name(each),
            points(each.lead),
        ]
        for each in found
    ]
    return Table("prices", header, rows)


class PriceOfReadability:
    def __init__(self, results: Results) -> None:
        everywhere, found = prices(results), main_prices(results)
        self.accuracy = accuracy_table(results, found)
        self.prices = prices_table(everywhere)
        self.stated = listing(
            f"{wording.by_sign(each.price, *_price_words(each))} on {each.place}" for each in found
        )
        self.rivals = against_rivals(found)
        self.seeds = _seeds(found)
        self.without_variant = _without_variant(found)
        errors = (each.accuracies.get(OURS, "ece").value for each in found)
        self.calibration = wording.span((100 * error for error in errors), 1)
        self.of_taste = _of_taste(found)


def _price_words(each: Price) -> tuple[str, str, str]:
    amount = wording.in_points(each.price.value)
    return amount, f"a gain of {amount}", "too small to measure"


def lead_over_other_designs(found: Price) -> Estimate:
    others = [model for model in (*BASELINES, *READABLE_RIVALS) if model != "named_network"]
    return found.accuracies.difference(OURS, found.accuracies.best(others) or found.rival)


def _without_variant(found: Sequence[Price]) -> str:
    """The lead over models of another design, where our own variant is the nearest rival."""
    if all(each.rival != "named_network" for each in found):
        return ""
    leads = [*map(lead_over_other_designs, found)]
    if any(lead.sign <= 0 for lead in leads):
        return ""
    return (
        f"Leaving that variant aside, its lead is {wording.span(100 * lead.value for lead in leads)} points."
    )


def _of_taste(found: Sequence[Price]) -> str:
    """The price, set against all that a black box gains by knowing more than the strongest baseline."""
    shares = []
    for each in found:
        baseline = each.accuracies.best(BASELINES)
        if baseline is None or (gain := each.accuracies.difference(each.black_box, baseline)).sign <= 0:
            return ""
        shares.append(100 * each.accuracies.difference(OURS, baseline).value / gain.value)
    if min(shares) <= 0 or max(shares) > 100:
        return ""
    return (
        "Put another way, of the accuracy that the black box gains over the strongest baseline, "
        f"the taste network keeps {wording.span(shares, 0, '%')}."
    )


def _seeds(found: Sequence[Price]) -> str:
    spreads = {
        each.place: sd
        for each in found
        if (sd := each.accuracies.between_seeds(each.black_box, OURS)) is not None
    }
    if not spreads:
        return ""
    seeds = wording.span((each.accuracies.seeds for each in found if each.place in spreads), 0)
    spread = wording.span((100 * sd for sd in spreads.values()), 2)
    return (
        f"On {listing(spreads)}, the price and the accuracy beside it are means over {seeds} seeds, each "
        f"with its own split. Between seeds, the price has a standard deviation of {spread} points. Every "
        "other result is from the first seed."
    )


class OtherDomains:
    def __init__(self, results: Results) -> None:
        found = [each for each in prices(results) if each.trial.dataset in OTHER_DOMAINS]
        if not found:
            raise LeftOut("no other domain was run")
        self.rivals, self.price = against_rivals(found), price_range(found)
        self.by_example = [
            each.place for each in found if any(TraitModel.from_result(each.trial.step(STEP)).by_example)
        ]
        unclear = [each.place for each in found if not each.price.sign]
        self.unclear = listing(unclear) if 0 < len(unclear) < len(found) else ""
        self.has, self.random_coats = {each.trial.dataset for each in found}, ""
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
        self.had_tags = results.data(trial.dataset).facts["kind"] in ("tags", "genome")
        self.label, self.share, self.rows = (
            trial.label,
            trial.protocol["holdout"],
            counted(scores.n, "rating"),
        )
        self.accuracy = percent(scores.get(OURS, "accuracy").value)
        self.calibration = number(100 * scores.get(OURS, "ece").value, 1)
        rival = scores.best("accuracy", [model for model in scores.models if model != OURS])
        self.against = wording.accuracy_against(scores.difference(OURS, rival, "accuracy"), in_prose(rival))
        matched = by_split.get("random_matched")
        self.matched = self.matched_calibration = ""
        self.is_miscalibrated = False
        if matched:
            at_random = matched.scores("preference")
            self.matched = percent(at_random.get(OURS, "accuracy").value)
            self.matched_calibration = number(100 * at_random.get(OURS, "ece").value, 1)
            self.is_miscalibrated = scores.get(OURS, "ece").low > at_random.get(OURS, "ece").high


class FurtherScores:
    def __init__(self, results: Results) -> None:
        metrics = ("auc", "auc_within_user", "ece")
        rows = [
            [
                each.heading,
                name_of(model),
                *(interval(each.accuracies.get(model, metric)) for metric in metrics),
            ]
            for each in main_prices(results)
            for model in (OURS, each.black_box)
        ]
        self.scores = Table("further-scores", ["Data", "Model", *map(name_of, metrics)], rows)


class Goals:
    def __init__(self, results: Results) -> None:
        if not (judged := network_goals(results)):
            raise LeftOut("no goal was set for this data")
        self.goals, self.met = len(judged), sum(each.met for each in judged)
        self.missed = [_missed(each) for each in judged if not each.met]


def _missed(judged: JudgedGoal) -> str:
    goal, where = judged.goal, judged.trial.label + " split by time" * (judged.goal.split == "temporal")
    if goal.against == "readable":
        same = judged.rival == "named_network" and judged.ours == wording.NO_DIFFERENCE
        why = " Nothing is inferred there, so the network on given labels only is the same model." * same
        return f"To be clearly ahead of every readable rival on {where}.{why}"
    what = "A price" if goal.against else "A calibration error"
    target, ours = (number(100 * abs(value), 2) for value in (goal.target, judged.ours.value))
    return f"{what} of at most {target} points on {where}. It is {ours}."

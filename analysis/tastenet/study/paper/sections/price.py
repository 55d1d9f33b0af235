"""The price of readability, in words and tables."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.analyses.placebo import Placebo
from tastenet.study.names import BASELINES, BLACK_BOXES, READABLE_RIVALS, Nouns, name_of
from tastenet.study.paper import wording
from tastenet.study.paper.markup import (
    NO_VALUE,
    listing,
    number,
    percent,
    percents,
    points,
)
from tastenet.study.paper.sections.scoring import added_models, by_trial
from tastenet.study.paper.tables import Table
from tastenet.study.prices import OURS, Price, prices
from tastenet.study.results import Results

SMALL = 0.02  # a price is called small if no interval reaches this
OTHER_DOMAINS = ("coat", "movietweetings", "insteval")
SEED_NOTES = (
    "Accuracies and prices are means over seeds where there are several, and leads are from the first seed.",
    "All are from the first seed, so they can differ a little from the means in the previous table.",
)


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


def other_prices(results: Results) -> list[Price]:
    return [each for each in prices(results) if each.trial.dataset in OTHER_DOMAINS]


def variant_differs(found: Sequence[Price]) -> bool:
    """Where there is nothing to infer, the network on given labels only is the very same model."""
    return any(
        each.accuracies.difference(OURS, "named_network") != wording.NO_DIFFERENCE
        for each in found
        if "named_network" in each.accuracies
    )


def accuracy_table(results: Results, found: Sequence[Price]) -> Table:
    """All from the first seed, so that a column's models are scored on the same ratings."""
    rivals = [model for model in READABLE_RIVALS if model != "named_network" or variant_differs(found)]
    models = [*BASELINES, *rivals, OURS, *BLACK_BOXES, *added_models(results, "preference")]
    table = by_trial("accuracy", [each.trial for each in found], "preference", models, "accuracy", bold=OURS)
    if not any(placebos := [each.trial.find(Placebo) for each in found]):
        return table
    bare = [
        "Taste network without traits",
        *(percents(each.no_traits) if each else NO_VALUE for each in placebos),
    ]
    (place,) = table.bold
    return replace(table, rows=[*table.rows[:place], bare, *table.rows[place:]], bold=[place + 1])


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
        self.seeds = on_seeds(found)
        self.seeds_of_prices, self.seeds_of_accuracy = (note * bool(self.seeds) for note in SEED_NOTES)
        self.without_variant = without_variant(found)
        self.has_variant = variant_differs(found)
        self.calibration = calibration(*map(_calibration_errors, (found, other_prices(results))))
        self.of_taste = share_of_gain(
            {each.place: _levels(each, placebo) for each in found if (placebo := each.trial.find(Placebo))}
        )


def _price_words(each: Price) -> tuple[str, str, str]:
    amount = wording.in_points(each.price.value)
    return amount, f"a gain of {amount}", "too small to measure"


def lead_over_other_designs(found: Price) -> Estimate:
    others = [model for model in (*BASELINES, *READABLE_RIVALS) if model != "named_network"]
    return found.accuracies.difference(OURS, found.accuracies.best(others) or found.rival)


def without_variant(found: Sequence[Price]) -> str:
    """The lead over models of another design, where our own variant is the nearest rival."""
    if all(each.rival != "named_network" for each in found):
        return ""
    leads = [*map(lead_over_other_designs, found)]
    if any(lead.sign <= 0 for lead in leads):
        return ""
    return (
        f"Leaving that variant aside, its lead is {wording.span(100 * lead.value for lead in leads)} points."
    )


def _calibration_errors(found: Sequence[Price]) -> dict[str, float]:
    return {each.place: 100 * each.trial.scores("preference").get(OURS, "ece").value for each in found}


def calibration(main: Mapping[str, float], others: Mapping[str, float]) -> str:
    """From the errors in points, by place."""
    at_home = f"For the taste network it is {wording.span(main.values())} points"
    if not others:
        return f"{at_home}."
    worst = max(others, key=others.__getitem__)
    return (
        f"{at_home} on MovieLens. On the other data it is {wording.span(others.values())} points, "
        f"and is largest on {worst}."
    )


def _levels(found: Price, placebo: Placebo) -> tuple[float, float, float]:
    scores = found.trial.scores("preference")
    baselines = [scores.get(model, "accuracy").value for model in BASELINES if model in scores]
    ours, box = (scores.get(model, "accuracy").value for model in (OURS, found.black_box))
    return max([placebo.no_traits.value, *baselines]), ours, box


def share_of_gain(levels: Mapping[str, tuple[float, float, float]]) -> str:
    """From each place's accuracies: of the best model without tastes, the network and the black box."""
    if not levels or not all(bare < ours <= box for bare, ours, box in levels.values()):
        return ""
    shares = listing(
        f"{percent((ours - bare) / (box - bare), 0)} on {place}"
        for place, (bare, ours, box) in levels.items()
    )
    return (
        "Much of any model’s accuracy needs no tastes at all. Of what the black box gains over our best "
        f"model without them, the taste network keeps {shares}."
    )


def on_seeds(found: Sequence[Price]) -> str:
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

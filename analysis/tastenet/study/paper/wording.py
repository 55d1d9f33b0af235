"""Puts comparisons into words. A direction is stated only if the whole paired interval supports it."""

from collections.abc import Iterable

from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.paper.markup import listing, number

NO_DIFFERENCE = Estimate(0, 0, 0)  # in the data and in every resample


def by_sign(difference: Estimate, above: str, below: str, unclear: str) -> str:
    """One of three wordings, as the interval lies above zero, below it or across it."""
    return {1: above, -1: below, 0: unclear}[difference.sign]


def size(value: float, digits: int) -> str:
    """A magnitude, with one more decimal if it would otherwise read as zero."""
    for shown in (digits, digits + 1):
        if round(abs(value), shown):
            return number(abs(value), shown)
    return f"less than {number(10 ** -(digits + 1), digits + 1)}"


def in_points(share: float) -> str:
    return f"{size(100 * share, 1)} points"


def accuracy_against(difference: Estimate, rival: str) -> str:
    """ "is 2.3 points less accurate than the film mean"."""
    if difference == NO_DIFFERENCE:
        return f"is exactly as accurate as {rival}"
    return by_sign(
        difference,
        f"is {in_points(difference.value)} more accurate than {rival}",
        f"is {in_points(difference.value)} less accurate than {rival}",
        f"is not clearly more or less accurate than {rival}",
    )


def effect_on_accuracy(difference: Estimate) -> str:
    """ "raises accuracy by 3.3 points"."""
    return _effect(difference, "accuracy", in_points(difference.value))


def effect_on(difference: Estimate, metric: str) -> str:
    """ "lowers RMSE by 0.004"."""
    return _effect(difference, metric, size(difference.value, 3))


def error_against(difference: Estimate, rival: str) -> str:
    """From a difference in RMSE: "has a smaller error than the baseline"."""
    kind = by_sign(difference, "a larger", "a smaller", "no clearly smaller or larger")
    return f"has {kind} error than {rival}"


def span(values: Iterable[float], digits: int = 1, unit: str = "") -> str:
    """ "0.4 to 1.3", or one figure if the ends are printed alike."""
    ordered = sorted(values)
    ends = dict.fromkeys(number(value, digits) + unit for value in (ordered[0], ordered[-1]))
    return " to ".join(ends)


def out_of(part: int, whole: int) -> str:
    """ "all 3", "2 of the 3"; of two, "both"."""
    if part < whole:
        return f"{part} of the {whole}"
    return "both" if whole == 2 else f"all {whole}"


def by_place(findings: Iterable[tuple[str, str]]) -> str:
    """From (finding, place) pairs, says each finding once: "wins on A and B, and loses on C"."""
    places: dict[str, list[str]] = {}
    for finding, place in findings:
        places.setdefault(finding, []).append(place)
    *others, last = [f"{finding} on {listing(where)}" for finding, where in places.items()]
    return ", ".join([*others, f"and {last}"]) if others else last


def _effect(difference: Estimate, metric: str, amount: str) -> str:
    return by_sign(
        difference,
        f"raises {metric} by {amount}",
        f"lowers {metric} by {amount}",
        f"makes no clear difference to {metric}",
    )

"""The tests of the taste network's explanations. The text follows one data set, and a table has them all."""

from collections.abc import Callable, Sequence

from tastenet.errors import LeftOut
from tastenet.store import Stored
from tastenet.study.analyses.deletion import Deletion
from tastenet.study.analyses.frontier import Frontier
from tastenet.study.analyses.newcomers import Newcomers
from tastenet.study.analyses.placebo import Placebo
from tastenet.study.analyses.stability import Stability
from tastenet.study.analyses.truth import Agreement, Truth
from tastenet.study.paper import wording
from tastenet.study.paper.markup import NO_VALUE, count, joined, listing, number, percent, percents, points
from tastenet.study.paper.tables import Table
from tastenet.study.prices import OURS
from tastenet.study.results import Results, TrialResults, step_of
from tastenet.study.traits import showcase

VANISHES = 0.25  # a gain all but vanishes if at most this share of it can be left
FEW_FILMS = 500


def shown[T: Stored](results: Results, kind: type[T]) -> tuple[str, T]:
    trial = showcase(results, step_of(kind))
    return trial.label, trial.found(kind)


def needs_true_traits(found: Placebo) -> bool:
    return found.real.gain.sign > 0 and found.shuffled.gain.high <= VANISHES * found.real.gain.value


class FewReasons:
    def __init__(self, results: Results) -> None:
        self.label, found = shown(results, Frontier)
        ours = found.points[found.points["model"] == OURS]
        cut, whole = ours[~ours["whole"]].set_index("reasons"), ours[ours["whole"]].iloc[0]
        self.none, self.one, self.three = (percent(cut["value"][reasons]) for reasons in (0, 1, 3))
        self.whole, self.reasons = percent(whole["value"]), number(whole["reasons"], 1)
        self.with_one = with_one_reason(
            {trial.label: _one_reason(each) for trial, each in results.all_found(Frontier)}
        )


def _one_reason(found: Frontier) -> tuple[float, float]:
    cut = found.points[~found.points["whole"] & (found.points["reasons"] == 1)].set_index("model")["value"]
    return cut[OURS], cut.drop([OURS, "named_network"], errors="ignore").max()


def with_one_reason(accuracies: dict[str, tuple[float, float]]) -> str:
    """From each place's accuracies: ours, and the best of another design."""
    behind = [place for place, (ours, rival) in accuracies.items() if rival > ours]
    return f"With a single reason, a rival scores higher on {listing(behind)}." if behind else ""


class Tests:
    """The table of every test on every data set that had it."""

    def __init__(self, results: Results) -> None:
        kinds = (Placebo, Deletion, Truth, Stability, Newcomers)
        trials = [trial for trial in results.trials if any(trial.step(step_of(kind)) for kind in kinds)]
        if not trials:
            raise LeftOut(results.why_not(step_of(Deletion)))

        def rows[T: Stored](kind: type[T], measures: dict[str, Callable[[T], str]]) -> list[list[str]]:
            found = [trial.find(kind) for trial in trials]
            return [
                [name, *(NO_VALUE if each is None else measure(each) for each in found)]
                for name, measure in measures.items()
            ]

        table = rows(Placebo, {
            "Gain from the traits (points)": lambda found: points(found.real.gain),
            "Gain from shuffled traits (points)": lambda found: points(found.shuffled.gain),
            "Gain from false labels, refitted (points)": lambda found: points(found.relearned.gain),
        })  # fmt: skip
        table += rows(Deletion, {
            "Top reason is quality (%)": lambda found: percents(found.top_is_quality, 0),
            "Error of the top reason (points)": lambda found: percents(found.error),
        })  # fmt: skip
        infers = any(found.inferred for _, found in results.all_found(Truth))
        table += rows(Truth, {
            "People agree with the traits (%)": lambda found: _agreed(found.stated),
            "People agree with those given (%)": lambda found: _agreed(found.tagged if infers else None),
            "People agree with those inferred (%)": lambda found: _agreed(found.inferred),
        })  # fmt: skip
        table += rows(Stability, {
            "Traits kept with another seed (%)": lambda found: percents(found.other_seed.statements, 0),
            "Traits kept with half the users (%)": lambda found: percents(found.half_the_users.statements, 0),
        })  # fmt: skip
        table += rows(
            Newcomers, {"Gain from stated tastes (points)": lambda found: points(found.stated_gain)}
        )
        measured = [row for row in table if set(row[1:]) != {NO_VALUE}]
        self.table = Table("tests", ["Test", *(trial.heading for trial in trials)], measured)
        self.by_film = resampling_films([row[0] for row in measured])
        self.dashes = "A dash marks a test that was not run, or had nothing to measure." * any(
            NO_VALUE in row for row in measured
        )
        self.follows = f"The text follows {showcase(results).label}." * (len(trials) > 1)


def resampling_films(tests: Sequence[str]) -> str:
    openings = {"People agree": "of agreement", "Traits kept": "of traits kept"}
    kinds = [kind for opening, kind in openings.items() if any(test.startswith(opening) for test in tests)]
    return f"Intervals {listing(kinds)} resample films, and not users." * bool(kinds)


def _agreed(agreement: Agreement | None) -> str:
    return NO_VALUE if agreement is None else percents(agreement.share, 0)


def kept_by_false_labels(found: Placebo) -> float | None:
    """Their share of the real gain, if both gains are clear."""
    real, false = found.real.gain, found.relearned.gain
    return false.value / real.value if real.sign > 0 and false.sign > 0 else None


class Shuffling:
    def __init__(self, results: Results) -> None:
        label, found = shown(results, Placebo)
        others = [(trial, other) for trial, other in results.all_found(Placebo) if trial.label != label]
        self.real, self.shuffled, self.relearned = (
            wording.effect_on_accuracy(variant.gain)
            for variant in (found.real, found.shuffled, found.relearned)
        )
        self.real_share, self.shuffled_share = (
            percent(each.share.value, 0) for each in (found.real, found.shuffled)
        )
        self.verdict = shuffling_verdict(found, others)
        self.false_labels = false_labels_verdict(found, others)


def shuffling_verdict(found: Placebo, others: Sequence[tuple[TrialResults, Placebo]]) -> str:
    if not needs_true_traits(found):
        return "So this test does not show that it matters which film has which traits."
    failures = [
        f"On {trial.label}, however, the network fails this test: shuffled traits keep "
        f"{percent(other.shuffled.gain.value / other.real.gain.value, 0)} of the gain."
        + f" With only {count(trial.facts['movies'])} films, even a wrong trait may single out a few of them."
        * (trial.facts["movies"] < FEW_FILMS)
        for trial, other in others
        if other.real.gain.sign > 0 and not needs_true_traits(other)
    ]
    return joined("So here, traits and strengths taken from another film add next to nothing.", *failures)


def false_labels_verdict(found: Placebo, others: Sequence[tuple[TrialResults, Placebo]]) -> str:
    kept = kept_by_false_labels(found)
    elsewhere = [
        f"On {trial.label}, false labels recover {percent(share, 0)} of the real gain."
        for trial, other in others
        if (share := kept_by_false_labels(other))
    ]
    return joined(
        f"That is {percent(kept, 0)} of the real gain." if kept else "",
        *elsewhere,
        "Fitting can wring accuracy from false names, so accuracy alone cannot vouch for ours. "
        "That takes people’s judgements." * (found.relearned.gain.sign > 0 or bool(elsewhere)),
    )


class Deleting:
    def __init__(self, results: Results) -> None:
        _, found = shown(results, Deletion)
        self.stated, self.error = (wording.in_points(each.value) for each in (found.stated, found.error))
        self.quality = percent(found.top_is_quality.value, 0)
        self.top, self.second = map(wording.effect_on_accuracy, (found.without_top, found.without_second))


class Refitting:
    def __init__(self, results: Results) -> None:
        label, found = shown(results, Stability)
        self.other_seed, self.half, self.by_chance = (
            percent(each.statements.value, 0)
            for each in (found.other_seed, found.half_the_users, found.by_chance)
        )
        kept = {trial.label: each.other_seed.statements.value for trial, each in results.all_found(Stability)}
        self.elsewhere = least_stable(kept, label)


def least_stable(kept: dict[str, float], shown: str) -> str:
    """Names the data set on which another seed keeps the fewest traits, unless the text follows it."""
    least = min(kept, key=kept.__getitem__)
    return "" if least == shown else f"On {least}, another seed keeps {percent(kept[least], 0)}."

"""The tests of the taste network's explanations. The text follows one data set, and a table has them all."""

from collections.abc import Callable

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.store import Stored
from tastenet.study.analyses.deletion import Deletion
from tastenet.study.analyses.editing import Editing
from tastenet.study.analyses.frontier import Frontier
from tastenet.study.analyses.newcomers import Newcomers
from tastenet.study.analyses.placebo import Placebo
from tastenet.study.analyses.stability import Stability
from tastenet.study.analyses.truth import Agreement, Truth
from tastenet.study.paper import wording
from tastenet.study.paper.markup import NO_VALUE, count, counted, number, percent, percents, points, quoted
from tastenet.study.paper.tables import Table
from tastenet.study.prices import OURS
from tastenet.study.results import Results, step_of
from tastenet.study.traits import showcase

VANISHES = 0.25  # a gain all but vanishes if at most this share of it can be left


def _shown[T: Stored](results: Results, kind: type[T]) -> tuple[str, T]:
    trial = showcase(results, step_of(kind))
    return trial.label, trial.found(kind)


def needs_true_traits(found: Placebo) -> bool:
    return found.real.gain.sign > 0 and found.shuffled.gain.high <= VANISHES * found.real.gain.value


class FewReasons:
    def __init__(self, results: Results) -> None:
        self.label, found = _shown(results, Frontier)
        ours = found.points[found.points["model"] == OURS]
        cut, whole = ours[~ours["whole"]].set_index("reasons"), ours[ours["whole"]].iloc[0]
        self.none, self.one, self.three = (percent(cut["value"][reasons]) for reasons in (0, 1, 3))
        self.whole, self.reasons = percent(whole["value"]), number(whole["reasons"], 1)
        others = found.points[~found.points["whole"] & ~found.points["model"].isin([OURS, "named_network"])]
        single = others[others["reasons"] == 1]
        ahead = int((single["value"] > cut["value"][1]).sum())
        self.ahead_with_one = wording.out_of(ahead, len(single)) if ahead else ""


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
        table += rows(Deletion, {"Error of the top reason (points)": lambda found: percents(found.error)})
        table += rows(Truth, {
            "People agree with the traits (%)": lambda found: _agreed(found.stated),
            "People agree with those given (%)": lambda found: _agreed(found.inferred and found.tagged),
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
        self.label, self.several = showcase(results).label, len(trials) > 1


def _agreed(agreement: Agreement | None) -> str:
    return NO_VALUE if agreement is None else percents(agreement.share, 0)


class Shuffling:
    def __init__(self, results: Results) -> None:
        label, found = _shown(results, Placebo)
        self.real, self.shuffled, self.relearned = (
            wording.effect_on_accuracy(variant.gain)
            for variant in (found.real, found.shuffled, found.relearned)
        )
        self.real_share, self.shuffled_share = (
            percent(each.share.value, 0) for each in (found.real, found.shuffled)
        )
        self.verdict = (
            "So here, traits and strengths taken from another film add next to nothing."
            if needs_true_traits(found)
            else "So this test does not show that it matters which film has which traits."
        )
        self.exceptions = [
            (
                trial.label,
                percent(other.shuffled.gain.value / other.real.gain.value, 0),
                count(trial.facts["movies"]),
            )
            for trial, other in results.all_found(Placebo)
            if needs_true_traits(found) and other.real.gain.sign > 0 and not needs_true_traits(other)
        ]
        self.kept_elsewhere = [
            (trial.label, percent(other.relearned.gain.value / other.real.gain.value, 0))
            for trial, other in results.all_found(Placebo)
            if trial.label != label and other.real.gain.sign > 0 and other.relearned.gain.sign > 0
        ]
        self.false_labels_help = found.relearned.gain.sign > 0
        kept = found.relearned.gain.value / found.real.gain.value if found.real.gain.sign > 0 else None
        self.kept = percent(kept, 0) if kept else ""


class Deleting:
    def __init__(self, results: Results) -> None:
        _, found = _shown(results, Deletion)
        self.stated, self.error = (wording.in_points(each.value) for each in (found.stated, found.error))
        self.close = percent(found.close.value, 0)
        self.top, self.second = map(wording.effect_on_accuracy, (found.without_top, found.without_second))


class Agreeing:
    def __init__(self, results: Results) -> None:
        _, found = _shown(results, Truth)
        self.statements, self.judged = count(found.statements), count(found.stated.pairs)
        self.agreed, self.any_pair = (percent(each.share.value, 0) for each in (found.stated, found.any_pair))
        self.inferred = self.loose = ""
        if found.inferred:
            share = percent(found.inferred.share.value, 0)
            self.inferred = (
                f"Of the {counted(found.inferred.pairs, 'inferred one')}, they agreed with {share}."
            )
        self.invented = (
            f"The network states {counted(found.invented_facts, 'fact')} that the data does not give."
        )
        if found.loose and found.loose.agreement:
            self.loose = (
                f"Letting the network infer moods freely {wording.effect_on_accuracy(found.loose.gain)}, "
                f"and agreement is then {percent(found.loose.agreement.share.value, 0)}."
            )
        self.uses_genome = any(trial.facts["kind"] == "genome" for trial, _ in results.all_found(Truth))


class Refitting:
    def __init__(self, results: Results) -> None:
        label, found = _shown(results, Stability)
        trial, least = min(results.all_found(Stability), key=lambda each: each[1].other_seed.statements.value)
        kept = percent(least.other_seed.statements.value, 0)
        self.elsewhere = "" if trial.label == label else f"On {trial.label}, another seed keeps only {kept}."
        self.other_seed, self.half, self.by_chance = (
            percent(each.statements.value, 0)
            for each in (found.other_seed, found.half_the_users, found.by_chance)
        )


class Edits:
    def __init__(self, results: Results) -> None:
        _, found = _shown(results, Editing)
        self.changes = found.changes
        self.trait = quoted(f"less {(trait := found.changes['trait'].iloc[0])}")
        groups = found.changes[found.changes["trait"] == trait].set_index("group")
        self.own = _changes(Estimate.of(groups.loc["genre"]))
        self.others = _changes(Estimate.of(groups.loc["others"])) if "others" in groups.index else ""
        self.others_rise = "others" in groups.index and groups.loc["others", "low"] > 0
        self.judged = ""
        if (truth := showcase(results, step_of(Editing)).find(Truth)) and (edits := truth.edits):
            self.judged = (
                f"Over {counted(edits.traits, 'trait')}, “less” {_changes(edits.agreed)} for films that "
                f"people judged to have the trait, and {_changes(edits.disagreed)} for films judged not to."
            )


def _changes(change: Estimate) -> str:
    amount = wording.in_points(change.value)
    return wording.by_sign(
        change,
        f"raises the chance by {amount}",
        f"lowers the chance by {amount}",
        "does not clearly change the chance",
    )


class Joining:
    def __init__(self, results: Results) -> None:
        label, found = _shown(results, Newcomers)
        self.elsewhere = [
            (trial.label, wording.effect_on_accuracy(other.stated_gain), self.path_of(other))
            for trial, other in results.all_found(Newcomers)
            if trial.label != label
        ]
        self.users, self.statements = count(found.users), found.statements
        self.none, self.whole = (percent(found.curve["value"].iloc[end]) for end in (0, -1))
        self.trained, self.path = percent(found.trained.value), self.path_of(found)
        self.stating = wording.effect_on_accuracy(found.stated_gain)
        self.worth = ""
        # The worth is read off a curve that may be nearly flat.
        if found.stated_gain.sign > 0 and found.worth.low > found.worth.high / 4:
            beyond_curve = found.worth.value >= found.curve["given"].max()
            ratings = counted(max(1, round(found.worth.value)), "rating")
            self.worth = f"{'at least' if beyond_curve else 'about'} {ratings}"

    @staticmethod
    def path_of(found: Newcomers) -> str:
        if found.never_falls:
            return "never falls"
        if (found.curve["step_high"] < 0).any():
            fall = wording.in_points(found.curve["step"].min())
            return f"clearly falls at one step or more, by up to {fall}"
        return "dips, but never by more than chance could explain"

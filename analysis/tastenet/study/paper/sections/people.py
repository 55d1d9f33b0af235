"""The tests that involve people: their judgements of the traits, their edits, and their first ratings."""

from collections.abc import Mapping

import pandas as pd

from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.analyses.editing import Editing
from tastenet.study.analyses.newcomers import Newcomers
from tastenet.study.analyses.truth import AGREED_FROM, Agreement, JudgedEdits, LooseNetwork, Truth
from tastenet.study.paper import wording
from tastenet.study.paper.markup import count, counted, joined, percent, quoted
from tastenet.study.paper.sections.explanations import shown
from tastenet.study.results import Results, step_of
from tastenet.study.traits import showcase


class Agreeing:
    def __init__(self, results: Results) -> None:
        _, found = shown(results, Truth)
        self.agreed_from = AGREED_FROM
        self.statements, self.judged = count(found.statements), count(found.stated.pairs)
        self.agreed, self.any_pair = (percent(each.share.value, 0) for each in (found.stated, found.any_pair))
        self.inferred, self.loose = on_inferred(found.inferred), on_free_inference(found.loose)
        self.invented = counted(found.invented_facts, "fact")
        self.uses_genome = any(trial.facts["kind"] == "genome" for trial, _ in results.all_found(Truth))


def on_inferred(found: Agreement | None) -> str:
    if found is None:
        return ""
    return f"Of the {counted(found.pairs, 'inferred one')}, they agreed with {percent(found.share.value, 0)}."


def on_free_inference(found: LooseNetwork | None) -> str:
    if found is None or found.agreement is None:
        return ""
    return (
        f"Letting the network infer moods freely {wording.effect_on_accuracy(found.gain)}, "
        f"and agreement is then {percent(found.agreement.share.value, 0)}."
    )


class Edits:
    def __init__(self, results: Results) -> None:
        _, found = shown(results, Editing)
        self.changes = found.changes
        self.trait = quoted(f"less {(trait := found.changes['trait'].iloc[0])}")
        groups = found.changes[found.changes["trait"] == trait].set_index("group")
        self.own = changes(Estimate.of(groups.loc["genre"]))
        self.others = on_other_films(Estimate.of(groups.loc["others"]) if "others" in groups.index else None)
        self.missed = on_missed_films(found.changes)
        truth = showcase(results, step_of(Editing)).find(Truth)
        self.judged = on_judged_films(truth.edits if truth else None)


def changes(change: Estimate) -> str:
    amount = wording.in_points(change.value)
    return wording.by_sign(
        change,
        f"raises the chance by {amount}",
        f"lowers the chance by {amount}",
        "does not clearly change the chance",
    )


def on_other_films(change: Estimate | None) -> str:
    if change is None:
        return ""
    why = ", because a like is measured from the person’s own mean, which falls" * (change.sign > 0)
    return f"For other films it {changes(change)}{why}."


def on_missed_films(table: pd.DataFrame) -> str:
    """Of the films of each genre that did not keep it as a trait."""
    genres, missed = (table[table["group"] == group] for group in ("genre", "unnamed"))
    if missed.empty:
        return ""
    rising = missed[missed["low"] > 0]
    return joined(
        "An edit acts through the trait, so it can miss a film that did not keep it. Over the "
        f"{counted(len(genres), 'genre')} that we tried, that is "
        f"{percent(missed['films'].sum() / genres['films'].sum(), 0)} of their films with enough ratings.",
        f"For {wording.out_of(len(rising), len(genres))} genres, those films move the wrong way, by up to "
        f"{wording.in_points(rising['value'].max())} on average."
        if len(rising)
        else "",
    )


def on_judged_films(edits: JudgedEdits | None) -> str:
    if edits is None:
        return ""
    return (
        f"Over {counted(edits.traits, 'trait')}, “less” {changes(edits.agreed)} for films that "
        f"people judged to have the trait, and {changes(edits.disagreed)} for films judged not to."
    )


class Joining:
    def __init__(self, results: Results) -> None:
        label, found = shown(results, Newcomers)
        others = {trial.label: each for trial, each in results.all_found(Newcomers) if trial.label != label}
        self.users, self.statements = count(found.users), found.statements
        self.none, self.whole = (percent(found.curve["value"].iloc[end]) for end in (0, -1))
        self.trained, self.path = percent(found.trained.value), path_of(found)
        self.paths_elsewhere = paths_elsewhere(found, others)
        self.stating = worth_of_stating(found)
        self.stating_elsewhere = joined(
            *(
                f"On {place}, stating tastes {wording.effect_on_accuracy(each.stated_gain)}."
                for place, each in others.items()
            )
        )


def path_of(found: Newcomers) -> str:
    if found.never_falls:
        return "never falls"
    if (found.curve["step_high"] < 0).any():
        return f"clearly falls at one step or more, by up to {wording.in_points(found.curve['step'].min())}"
    return "dips, but never by more than chance could explain"


def paths_elsewhere(found: Newcomers, others: Mapping[str, Newcomers]) -> str:
    return joined(
        *(
            f"The same holds on {place}."
            if path_of(each) == path_of(found)
            else f"On {place} it {path_of(each)}."
            for place, each in others.items()
        )
    )


def worth_of_stating(found: Newcomers) -> str:
    effect = wording.effect_on_accuracy(found.stated_gain)
    if found.stated_gain.sign <= 0 or round(found.worth.low) < 1:
        return effect
    # The worth is read off a curve that may be nearly flat, so its interval is given and not its value.
    low, high = round(found.worth.low), round(found.worth.high)
    if high >= found.curve["given"].max():
        return f"{effect}, which is worth at least {counted(low, 'rating')}"
    return f"{effect}, which is worth {f'{low} to ' * (low < high)}{counted(high, 'rating')}"

"""The abstract and the conclusion, which state the same findings."""

from contextlib import suppress

from tastenet.errors import LeftOut
from tastenet.study.analyses.original import Original
from tastenet.study.analyses.placebo import Placebo
from tastenet.study.analyses.truth import Truth
from tastenet.study.paper import wording
from tastenet.study.paper.claims import Verdict
from tastenet.study.paper.replication import judge_claims, tally, tested
from tastenet.study.paper.sections.price import (
    OTHER_DOMAINS,
    answer,
    lead_over_other_designs,
    main_prices,
    price_range,
)
from tastenet.study.prices import prices
from tastenet.study.results import Results


class Findings:
    def __init__(self, results: Results) -> None:
        everywhere, main = prices(results), main_prices(results)
        self.answer, self.price = answer(main), price_range(main)
        self.where = main[0].place if len(main) == 1 else "MovieLens"
        typical = sorted(each.accuracy.value for each in main)[len(main) // 2]
        self.accuracy = f"{'about ' * (len(main) > 1)}{100 * typical:.0f}%"
        others = [each for each in everywhere if each.trial.dataset in OTHER_DOMAINS]
        self.elsewhere = price_range(others) if others else ""
        self.rivals = ""
        if all(lead_over_other_designs(each).sign > 0 for each in main):
            everywhere_else = all(lead_over_other_designs(each).sign > 0 for each in others)
            exception = "" if everywhere_else else ", though not on all other ratings"
            self.rivals = f"There it beats the rival readable designs{exception}."
        judged = judge_claims(results)
        tried = len(tested(judged))
        self.replicated = share_in_words(tally(judged)[Verdict.REPLICATES], tried) if tried else ""
        self.of_one_recipe = len({row.study for row in tested(judged)}) == 1
        self.kinds = {trial.facts["kind"] for trial in results.having("history")}
        self.has_excerpt = "genome" in results.plan["datasets"]
        self.original = ""
        with suppress(LeftOut):
            trial, _ = results.first_found(Original)
            gap = trial.scores("preference").difference("network", "movie_mean", "accuracy")
            if trial.facts["kind"] == "genome":  # the labels that study A was made for
                verdict = wording.accuracy_against(gap, "the film mean")
                self.original = f"On {trial.label}, study A’s network {verdict}."
        self.varies = len(main) > 1
        guesses = [each.accuracies.get("majority").value for each in main if "majority" in each.accuracies]
        self.guessing = bool(guesses) and all(abs(guess - 0.5) < 0.06 for guess in guesses)
        self.agreement = _agreement(results)
        kept = [
            100 * found.relearned.gain.value / found.real.gain.value
            for _, found in results.all_found(Placebo)
            if found.relearned.gain.sign > 0 and found.real.gain.sign > 0
        ]
        self.false_traits_keep = wording.span(kept, 0, "%") if kept else ""
        inferred = [
            100 * found.inferred.share.value for _, found in results.all_found(Truth) if found.inferred
        ]
        self.inferred = wording.span(inferred, 0, "%") if inferred else ""


def share_in_words(part: int, whole: int) -> str:
    if part in (0, whole):
        return "all" if part else "none"
    return "most" if part > 0.6 * whole else "about half" if part >= 0.4 * whole else "fewer than half"


def _agreement(results: Results) -> str:
    """The share is the lowest of any data set."""
    if not (shares := [found.stated.share.value for _, found in results.all_found(Truth)]):
        return ""
    only_genres = all(trial.facts["kind"] == "genres" for trial, _ in results.all_found(Truth))
    traits = "our traits, which here are genres and decades" if only_genres else "our traits"
    return (
        f"An existing survey of which words suit which films covers a fraction of {traits}, "
        f"and agrees with about {min(shares):.0%} of those."
    )

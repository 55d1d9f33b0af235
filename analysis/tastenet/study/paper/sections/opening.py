"""The abstract and the conclusion, which state the same findings."""

from collections.abc import Sequence
from contextlib import suppress
from statistics import median

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.analyses.original import Original
from tastenet.study.analyses.placebo import Placebo
from tastenet.study.analyses.truth import Truth
from tastenet.study.paper import wording
from tastenet.study.paper.claims import Verdict
from tastenet.study.paper.replication import Judged, judge_claims, tally, tested
from tastenet.study.paper.sections.explanations import kept_by_false_labels
from tastenet.study.paper.sections.price import (
    answer,
    lead_over_other_designs,
    main_prices,
    other_prices,
    price_range,
)
from tastenet.study.prices import Price
from tastenet.study.results import Results

SMALL_SHARE = 0.2


class Abstract:
    def __init__(self, results: Results) -> None:
        main, others = main_prices(results), other_prices(results)
        self.answer, self.where = answer(main), _where(main)
        self.accuracy = how_often([each.accuracy.value for each in main], _film_means(main))
        self.price = black_box_lead(main, others)
        self.rivals = against_other_designs(
            [*map(lead_over_other_designs, main)], [*map(lead_over_other_designs, others)]
        )
        self.false_names = false_names_in_words([found for _, found in results.all_found(Placebo)])
        self.agreement, self.replication = _agreement(results), replicated(judge_claims(results))


class Conclusion:
    def __init__(self, results: Results) -> None:
        main = main_prices(results)
        self.answer, self.where, self.price = answer(main), _where(main), price_range(main)
        self.false_names = false_names([found for _, found in results.all_found(Placebo)])
        self.agreement = _agreement(results)
        self.inferred = inferred_agreement([found for _, found in results.all_found(Truth)])
        self.film_mean, self.original = film_mean_alone(_film_means(main)), ""
        with suppress(LeftOut):
            trial, _ = results.first_found(Original)
            gap = trial.scores("preference").difference("network", "movie_mean", "accuracy")
            if trial.facts["kind"] == "genome":  # the labels that study A was made for
                verdict = wording.accuracy_against(gap, "the film mean")
                self.original = f"On {trial.label}, study A’s network {verdict}."


def _where(main: Sequence[Price]) -> str:
    return main[0].place if len(main) == 1 else "MovieLens film ratings"


def _film_means(main: Sequence[Price]) -> list[float]:
    return [each.accuracies.get("movie_mean").value for each in main if "movie_mean" in each.accuracies]


def how_often(accuracies: Sequence[float], film_means: Sequence[float]) -> str:
    """The median over the data sets, beside that of the film mean."""
    typical = f"{'about ' * (len(accuracies) > 1)}{median(accuracies):.0%} of the time"
    return f"{typical}; the film’s reputation alone gets {median(film_means):.0%}" if film_means else typical


def film_mean_alone(film_means: Sequence[float]) -> str:
    scores = [100 * accuracy for accuracy in film_means]
    return f"Here that alone is right {wording.span(scores, 0, '%')} of the time." if scores else ""


def black_box_lead(main: Sequence[Price], others: Sequence[Price]) -> str:
    there = price_range(main).replace(" points", " percentage points")
    return f"{there} there, and {price_range(others)} on other data" if others else there


def against_other_designs(main: Sequence[Estimate], others: Sequence[Estimate]) -> str:
    """From the network's leads on MovieLens and elsewhere."""
    if not all(lead.sign > 0 for lead in main):
        return "does not clearly beat every readable model of another design"
    if (wins := sum(lead.sign > 0 for lead in others)) == len(others):
        return "beats the other readable designs that we tried"
    share = share_in_words(wins, len(others))
    return f"beats the other readable designs on MovieLens; elsewhere it does so in {share} of our tests"


def replicated(judged: Sequence[Judged]) -> str:
    if not (tried := tested(judged)):
        return ""
    share = share_in_words(tally(judged)[Verdict.REPLICATES], len(tried))
    whose = "the claims of only one" if len({row.study for row in tried}) == 1 else "some of their claims"
    return f"We also rebuilt others’ recommenders. We could test {whose}, and {share} of those replicate."


def share_in_words(part: int, whole: int) -> str:
    if part in (0, whole):
        return "all" if part else "none"
    return "most" if part > 0.6 * whole else "about half" if part >= 0.4 * whole else "fewer than half"


def false_names_in_words(placebos: Sequence[Placebo]) -> str:
    if not any(map(kept_by_false_labels, placebos)):
        return ""
    return "Accuracy cannot show that the traits are true, since wrong ones also raise it."


def false_names(placebos: Sequence[Placebo]) -> str:
    if not (kept := [100 * share for found in placebos if (share := kept_by_false_labels(found))]):
        return ""
    return (
        "Accuracy does not show that the names are true: wrong names, fitted in the same way, "
        f"recover {wording.span(kept, 0, '%')} of what the traits gain."
    )


def agreement(truths: Sequence[Truth], only_genres: bool) -> str:
    """The share is the lowest of any data set."""
    if not truths:
        return ""
    traits = "the traits that we give to films" + ", here only genres and decades" * only_genres
    judged = max(found.stated.pairs / found.statements for found in truths)
    lowest = min(found.stated.share.value for found in truths)
    return (
        f"People have judged {'a small share' if judged < SMALL_SHARE else 'some'} of {traits}, "
        f"and agreed with about {lowest:.0%}{' or more' * (len(truths) > 1)} of those."
    )


def _agreement(results: Results) -> str:
    found = results.all_found(Truth)
    return agreement(
        [truth for _, truth in found], all(trial.facts["kind"] == "genres" for trial, _ in found)
    )


def inferred_agreement(truths: Sequence[Truth]) -> str:
    shares = [100 * found.inferred.share.value for found in truths if found.inferred]
    return f"For inferred traits the share is {wording.span(shares, 0, '%')}." if shares else ""

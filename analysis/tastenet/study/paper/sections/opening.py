"""The abstract and the conclusion, which state the same findings."""

from contextlib import suppress

from tastenet.errors import LeftOut
from tastenet.study.analyses.original import Original
from tastenet.study.paper import wording
from tastenet.study.paper.claims import Verdict
from tastenet.study.paper.replication import judge_claims, tally, tested
from tastenet.study.paper.sections.price import OTHER_DOMAINS, answer, main_prices, price_range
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
        if all(each.lead.sign > 0 for each in main):
            self.rivals = "No other readable model that we tried does as well there."
        judged = judge_claims(results)
        self.tested, self.replicated = len(tested(judged)), tally(judged)[Verdict.REPLICATES]
        self.kinds = {trial.facts["kind"] for trial in results.having("history")}
        self.has_excerpt = "genome" in results.plan["datasets"]
        self.original = ""
        with suppress(LeftOut):
            trial, _ = results.first_found(Original)
            gap = trial.scores("preference").difference("network", "movie_mean", "accuracy")
            self.original = (
                f"On {trial.label}, study A’s network {wording.accuracy_against(gap, 'the film mean')}."
            )
        self.tests = ""

"""Study C's association rules, mined from all ratings as the original did. The hybrid mines its own."""

from dataclasses import dataclass

import pandas as pd
from pydantic import Field

from tastenet.models.rules import Baskets, RuleSettings, fp_growth_rules, pair_rules
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.describing import film_titles
from tastenet.study.analyses.trial import Trial

TAKES_IMPLICIT = True


class Settings(StrictSettings):
    rules: RuleSettings = RuleSettings()
    longest: int = Field(2, ge=2)


@dataclass(frozen=True)
class Longer:
    longest: int
    itemsets: int
    rules: int


@dataclass(frozen=True)
class Rules(Stored):
    """`rules` is sorted by lift. `longer` has the counts with longer itemsets, if they were asked for."""

    support: float
    confidence: float
    films: int
    baskets: int
    itemsets: int
    rules: pd.DataFrame
    longer: Longer | None


def run(trial: Trial, settings: Settings) -> Rules:
    data = trial.whole()
    baskets = Baskets.of(data, trial.labels, settings.rules.films)
    itemsets, rules = pair_rules(baskets, settings.rules)
    longer = None
    if settings.longest > 2:
        all_itemsets, all_rules = fp_growth_rules(baskets, settings.rules, settings.longest)
        longer = Longer(settings.longest, all_itemsets, len(all_rules))
    titles = dict(zip(baskets.movies, film_titles(data, baskets.movies), strict=True))
    sides = {side: rules[side].map(titles).astype(str) for side in ("antecedent", "consequent")}
    return Rules(
        support=settings.rules.support,
        confidence=settings.rules.confidence,
        films=len(baskets.movies),
        baskets=baskets.count,
        itemsets=itemsets,
        rules=rules.assign(**sides),
        longer=longer,
    )

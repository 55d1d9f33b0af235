"""Study C's association rules, mined from all ratings as the original did. The hybrid mines its own."""

from pydantic import Field

from tastenet.models.rules import Baskets, RuleSettings, fp_growth_rules, pair_rules
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.study.analyses.describing import film_titles
from tastenet.study.analyses.trial import Trial

TAKES_IMPLICIT = True


class Settings(StrictSettings):
    rules: RuleSettings = RuleSettings()
    longest: int = Field(2, ge=2)


def run(trial: Trial, settings: Settings) -> Result:
    data = trial.whole()
    baskets = Baskets.of(data, trial.labels, settings.rules.films)
    itemsets, rules = pair_rules(baskets, settings.rules)
    facts = settings.rules.model_dump() | {"films": len(baskets.movies), "baskets": baskets.count}
    facts |= {"itemsets": itemsets, "rules": len(rules), "longer": None}
    if settings.longest > 2:
        all_itemsets, all_rules = fp_growth_rules(baskets, settings.rules, settings.longest)
        facts["longer"] = {"longest": settings.longest, "itemsets": all_itemsets, "rules": len(all_rules)}
    titles = dict(zip(baskets.movies, film_titles(data, baskets.movies), strict=True))
    sides = {side: rules[side].map(titles).astype(str) for side in ("antecedent", "consequent")}
    return Result(facts, {"rules": rules.assign(**sides)})

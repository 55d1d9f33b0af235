"""The scores of several models on the same rows, with the resamples that pair them."""

from dataclasses import dataclass

import pandas as pd

from tastenet.evaluation.bootstrap import Estimate
from tastenet.store import Result

METRIC_COLUMNS = ["task", "dataset", "split", "model", "metric", "value", "low", "high", "n"]
LOWER_IS_BETTER = frozenset({"log_loss", "ece", "rps", "rmse", "mae", "fallback_rate"})


@dataclass(frozen=True)
class Scores:
    """A view of the evaluator's result.

    Its tables are `metrics` (model, metric, value, low, high, n) and, for classes, `confusion` and
    `reliability`. Row i of the array `draws` holds the resamples of row i of `metrics`.
    """

    result: Result

    def __bool__(self) -> bool:
        return bool(self.result)

    def __contains__(self, model: str) -> bool:
        return model in self.models

    @property
    def table(self) -> pd.DataFrame:
        return self.result.tables["metrics"]

    @property
    def models(self) -> list[str]:
        return self.result.facts.get("models", [])

    @property
    def n(self) -> int:
        """Scored rows; for ranking, scored users."""
        return self.result.facts["n"]

    def has(self, model: str, metric: str) -> bool:
        return model in self and bool(self._rows(model, metric).any())

    def get(self, model: str, metric: str) -> Estimate:
        return Estimate.of(self.table[self._rows(model, metric)].iloc[0])

    def difference(self, model: str, other: str, metric: str) -> Estimate:
        """`model` less `other`, with a paired interval."""
        first, second = (self.result.arrays["draws"][self._rows(name, metric)][0] for name in (model, other))
        return Estimate.from_draws(first - second)

    def advantage(self, model: str, other: str, metric: str) -> int:
        """1 if `model` is better by the paired interval, -1 if it is worse, 0 if that is unclear."""
        return self.difference(model, other, metric).sign * (-1 if metric in LOWER_IS_BETTER else 1)

    def best(self, metric: str, among: list[str] | None = None) -> str:
        values = {model: self.get(model, metric).value for model in among or self.models if model in self}
        return (min if metric in LOWER_IS_BETTER else max)(values, key=values.__getitem__)

    def part(self, name: str, model: str) -> pd.DataFrame:
        """One model's rows of `confusion` or `reliability`."""
        table = self.result.tables[name]
        return table[table["model"] == model]

    def _rows(self, model: str, metric: str) -> pd.Series:
        return (self.table["model"] == model) & (self.table["metric"] == metric)

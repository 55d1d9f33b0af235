"""What records.csv says: our scores beside published ones and rerun peers, and the ablation."""

from dataclasses import dataclass
from typing import Literal

import pandas as pd

from tastenet.evaluation.bootstrap import Estimate
from tastenet.settings import StrictSettings
from tastenet.study.paper.targets import direction, reaches
from tastenet.study.pipeline.record_table import ABLATION, DIFFERENCE, EXTRA, SETTING
from tastenet.study.results import Results

Verdict = Literal["better", "level", "worse"]
Kind = Literal["peer-reviewed paper", "preprint", "authors' log", "example notebook", "course project"]
RESEARCH: tuple[Kind, ...] = ("peer-reviewed paper", "preprint", "authors' log")
FACTORS, PLAIN, WITHOUT = "bayesian_factors", "bayesian_factors_plain", "factors_without_"
VERDICTS: dict[int, Verdict] = {1: "better", 0: "level", -1: "worse"}


class Published(StrictSettings):
    method: str
    value: float
    source: str
    kind: Kind
    same_rows: bool = False
    transcribed: bool = False


class Comparison(StrictSettings):
    """An entry of `records` in config/targets.yaml. `equal` and `extra` name the inputs, in words."""

    name: str
    task: str
    dataset: str
    split: str = "random"
    model: str = FACTORS
    metric: str
    target: float | None = None
    equal: str
    extra: str
    note: str = ""
    published: list[Published]


@dataclass(frozen=True)
class Run:
    """Another model on our very rows. `difference` is its score less ours, paired; `verdict` is ours."""

    model: str
    score: Estimate
    difference: Estimate
    verdict: Verdict
    seconds: float
    settings: dict[str, float]


@dataclass(frozen=True)
class Record:
    """`ours` is on equal inputs, and decides every verdict. `extra.difference` is what more inputs add."""

    comparison: Comparison
    ours: Estimate
    seconds: float
    settings: dict[str, float]
    extra: Run | None
    plain: Run | None
    peers: list[Run]

    @property
    def met(self) -> bool | None:
        """Whether the estimate reaches our own goal, if we set one."""
        target = self.comparison.target
        return None if target is None else reaches(self.ours.value, target, self.comparison.metric)

    @property
    def published(self) -> Published:
        """The best published figure."""
        return max(self.comparison.published, key=lambda one: one.value * direction(self.comparison.metric))

    @property
    def verdict(self) -> Verdict:
        return standing(self.ours, self.published, self.comparison.metric)

    @property
    def is_research(self) -> bool:
        """Whether the best figure is from research, and not from an example or a course."""
        return self.published.kind in RESEARCH

    @property
    def best_peer(self) -> Run | None:
        sign = direction(self.comparison.metric)
        return max(self.peers, key=lambda peer: peer.score.value * sign, default=None)


@dataclass(frozen=True)
class Ablation:
    """The factor model's RMSE with every ingredient, and by ingredient the run that lacks it."""

    dataset: str
    split: str
    full: Estimate
    without: dict[str, Run]
    plain: Run | None


def standing(ours: Estimate, published: Published, metric: str) -> Verdict:
    """We are better or worse only if our whole interval is on that side of the figure.

    A figure from another split is taken to be as uncertain as ours, which widens the interval by √2.
    """
    stretch, gap = 1 if published.same_rows else 2**0.5, ours.value - published.value
    low, high = (gap + stretch * (end - ours.value) for end in (ours.low, ours.high))
    return VERDICTS[Estimate(gap, low, high).sign * direction(metric)]


def records(results: Results) -> list[Record]:
    """Each comparison that records.csv has a score for."""
    table, found = _table(results), []
    for entry in map(Comparison.model_validate, results.plan["targets"]["records"]):
        equal, extra = (_models(table, entry.task, entry.dataset, entry.split + end) for end in ("", EXTRA))
        if entry.model in equal:
            ours, others = equal[entry.model], _runs(equal, entry.metric)
            found.append(
                Record(
                    entry,
                    Estimate.of(ours.loc[entry.metric]),
                    *_budget(ours),
                    extra=_runs(extra, entry.metric).get(entry.model),
                    plain=others.pop(PLAIN, None),
                    peers=list(others.values()),
                )
            )
    return found


def ablations(results: Results) -> list[Ablation]:
    """One for each data set and split. The ingredient `sittings` is the periods shorter than a day."""
    table, found = _table(results), []
    for dataset, split in (
        table.loc[table["split"].str.endswith(ABLATION), ["dataset", "split"]].drop_duplicates().to_numpy()
    ):
        models = _models(table, "rating", dataset, split)
        if runs := _runs(models, "rmse"):
            plain, full = runs.pop(PLAIN, None), Estimate.of(models[FACTORS].loc["rmse"])
            without = {model.removeprefix(WITHOUT): run for model, run in runs.items()}
            found.append(Ablation(dataset, split.removesuffix(ABLATION), full, without, plain))
    return found


def _table(results: Results) -> pd.DataFrame:
    """Empty if there is no file, or if it is from a version that did not keep to equal inputs."""
    table = results.optional("records.csv")
    if table is None or "seconds" not in set(table["metric"]):
        return pd.DataFrame(columns=["task", "dataset", "split", "model", "metric"], dtype=str)
    return table


def _models(table: pd.DataFrame, task: str, dataset: str, split: str) -> dict[str, pd.DataFrame]:
    rows = table[(table["task"] == task) & (table["dataset"] == dataset) & (table["split"] == split)]
    return {str(model): part.set_index("metric") for model, part in rows.groupby("model", sort=False)}


def _runs(models: dict[str, pd.DataFrame], metric: str) -> dict[str, Run]:
    runs = {}
    for model, rows in models.items():
        if metric + DIFFERENCE in rows.index:
            score, difference = (Estimate.of(rows.loc[name]) for name in (metric, metric + DIFFERENCE))
            verdict = VERDICTS[-difference.sign * direction(metric)]
            runs[model] = Run(model, score, difference, verdict, *_budget(rows))
    return runs


def _budget(rows: pd.DataFrame) -> tuple[float, dict[str, float]]:
    values = {str(metric): float(value) for metric, value in rows["value"].items()}
    settings = {
        name.removeprefix(SETTING): value for name, value in values.items() if name.startswith(SETTING)
    }
    return values["seconds"], settings

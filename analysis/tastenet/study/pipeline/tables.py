"""Every score in one table, and a table for each task, data set and split as CSV and LaTeX."""

from collections.abc import Iterable
from dataclasses import astuple
from typing import NamedTuple

import numpy as np
import pandas as pd

from tastenet.evaluation.bootstrap import Estimate
from tastenet.evaluation.scores import METRIC_COLUMNS
from tastenet.evaluation.spread import Spread
from tastenet.store import Result
from tastenet.study.pipeline.specs import Scored

SEED_SD = "_seed_sd"
# A page has room for a few metrics. The CSV has them all.
PRINTED = r"accuracy|auc|log_loss|ece|rps|rmse|mae|(ndcg|recall)@\d+|coverage"


class Key(NamedTuple):
    task: str
    dataset: str
    split: str
    model: str
    metric: str


class Run(NamedTuple):
    draws: np.ndarray
    n: int
    users: int


def metrics_table(scored: Iterable[Scored]) -> pd.DataFrame:
    """The first seed's scores. Where there are further seeds, their mean and spread follow."""
    runs: dict[Key, dict[int, list[Run]]] = {}
    for entry in sorted(scored, key=lambda entry: entry.further_seed):
        if result := Result.load(entry.path):
            for row, draws in zip(result.tables["metrics"].itertuples(), result.arrays["draws"], strict=True):
                key = Key(entry.task, entry.dataset, entry.split, row.model, row.metric)
                if key in runs or not entry.further_seed:
                    repeats = runs.setdefault(key, {}).setdefault(entry.seed, [])
                    repeats.append(Run(draws, row.n, result.facts["users"]))
    rows, over_seeds = [], []
    for key, by_seed in runs.items():
        estimates, n = [_pooled(repeats) for repeats in by_seed.values()], next(iter(by_seed.values()))[0].n
        rows.append([*key, *astuple(estimates[0]), n])
        if len(estimates) > 1:
            spread = Spread.of(estimates)
            mean = key._replace(split=f"{key.split}:{spread.seeds}_seeds")
            over_seeds.append([*mean, *astuple(spread.mean), n])
            sd = mean._replace(metric=key.metric + SEED_SD)
            over_seeds.append([*sd, *astuple(spread.sd_estimate), spread.seeds])
    return pd.DataFrame(rows + over_seeds, columns=METRIC_COLUMNS).dropna(subset="value").round(6)


def _pooled(repeats: list[Run]) -> Estimate:
    """Repeats of a protocol that score as many users share their resamples, and are averaged in each."""
    if len({run.users for run in repeats}) == 1:
        return Estimate.from_draws(np.mean([run.draws for run in repeats], axis=0))
    return Spread.of([Estimate.from_draws(run.draws) for run in repeats]).mean


def score_tables(metrics: pd.DataFrame) -> Result:
    """Texts named like rating-sample-random.csv and .tex, with a row for each model."""
    texts = {}
    for names, rows in metrics.groupby(["task", "dataset", "split"], sort=False):
        stem, table = "-".join(map(str, names)).replace(":", "+"), _by_model(rows)
        texts[f"{stem}.csv"] = table.to_csv(lineterminator="\n")
        texts[f"{stem}.tex"] = _latex(table, rows["metric"][rows["metric"].str.fullmatch(PRINTED)].unique())
    return Result(texts=texts)


def _by_model(rows: pd.DataFrame) -> pd.DataFrame:
    """Each metric is followed by the ends of its interval, and by its spread between seeds if any."""
    columns = {}
    for metric, part in rows.set_index("model").groupby("metric", sort=False):
        columns[metric] = part["value"]
        if not str(metric).endswith(SEED_SD):
            columns |= {f"{metric}_{end}": part[end] for end in ("low", "high")}
    return pd.DataFrame({"n": rows.groupby("model")["n"].first(), **columns}).loc[rows["model"].unique()]


def _latex(table: pd.DataFrame, metrics: Iterable[str]) -> str:
    """A booktabs table whose cells read "0.781 [0.779, 0.783]", and then "(sd 0.001)" over seeds."""

    def cell(row: pd.Series, metric: str) -> str:
        if pd.isna(row[metric]):
            return "--"
        text = f"{row[metric]:.3f} [{row[f'{metric}_low']:.3f}, {row[f'{metric}_high']:.3f}]"
        return f"{text} (sd {row[metric + SEED_SD]:.4f})" if metric + SEED_SD in row else text

    cells = pd.DataFrame({metric: table.apply(cell, axis=1, metric=metric) for metric in metrics})
    return cells.reset_index().to_latex(index=False, escape=True, column_format="l" + "r" * cells.shape[1])

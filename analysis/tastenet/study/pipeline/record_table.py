"""records.csv: the scores of the long runs, then their paired differences, then what each run cost."""

from collections.abc import Iterator
from dataclasses import astuple

import numpy as np
import pandas as pd

from tastenet.evaluation.bootstrap import Estimate
from tastenet.store import Result
from tastenet.study.pipeline.specs import Scored
from tastenet.study.pipeline.tables import METRIC_COLUMNS, Key, metrics_table

OURS = ("bayesian_factors", "recommender")
PAIRED = ("rmse", "accuracy", "auc", "ndcg@10")
EXTRA, ABLATION, DIFFERENCE, SETTING = "_extra", "_ablation", "_difference", "setting_"
SIZES = ("rank", "factors", "sweeps", "iterations", "confidence", "penalty", "neighbours")


def records_table(scored: list[Scored]) -> pd.DataFrame:
    """A metric such as `rmse_difference` is the row's model less ours on the same split. In our own row
    of an _extra split, it is the score with extra inputs less that on equal ones. `seconds` and the
    metrics that start with `setting_` describe the fit, as means over any repeats."""
    finished = [entry for entry in scored if not entry.further_seed and Result.load(entry.path)]
    added = pd.DataFrame([*_differences(finished), *_budgets(finished)], columns=METRIC_COLUMNS)
    return pd.concat([metrics_table(scored), added.round(6)], ignore_index=True)


def _differences(scored: list[Scored]) -> Iterator[list]:
    draws: dict[Key, list[np.ndarray]] = {}
    rows: dict[Key, list[tuple[int, int]]] = {}
    for entry in scored:
        result = Result.load(entry.path)
        for row, values in zip(result.tables["metrics"].itertuples(), result.arrays["draws"], strict=True):
            if row.metric in PAIRED:
                key = Key(entry.task, entry.dataset, entry.split, row.model, row.metric)
                draws.setdefault(key, []).append(values)
                rows.setdefault(key, []).append((row.n, result.facts["users"]))
    for key, repeats in draws.items():
        equal = key._replace(split=key.split.removesuffix(EXTRA))
        for base in [equal] if key.model in OURS else [key._replace(model=model) for model in OURS]:
            # With the same seed and scored users, two trials have the same resamples.
            if base != key and rows.get(base) == rows[key]:
                difference = Estimate.from_draws(np.mean(repeats, axis=0) - np.mean(draws[base], axis=0))
                yield [*key._replace(metric=key.metric + DIFFERENCE), *astuple(difference), rows[key][0][0]]


def _budgets(scored: list[Scored]) -> Iterator[list]:
    values: dict[Key, list[float]] = {}
    for entry in scored:
        for model in Result.load(entry.path).facts["models"]:
            facts = Result.load(entry.path.parents[1] / entry.task / model).facts
            chosen = facts["settings"] | facts
            if chosen.get("library") == "myfm":
                del chosen["penalty"]  # myFM learns its own
            sizes = {SETTING + name: chosen[name] for name in SIZES if name in chosen}
            for metric, value in {"seconds": facts["cost"]["seconds"], **sizes}.items():
                values.setdefault(Key(entry.task, entry.dataset, entry.split, model, metric), []).append(
                    value
                )
    for key, repeats in values.items():
        yield [*key, np.mean(repeats), min(repeats), max(repeats), len(repeats)]

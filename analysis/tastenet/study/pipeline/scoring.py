"""The jobs that see the holdout: the evaluator and the analyses."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.evaluation.evaluator import evaluate
from tastenet.features.labels import Task
from tastenet.models.contract import Prediction
from tastenet.store import Result
from tastenet.study.analyses.trial import Trial
from tastenet.study.pipeline import code
from tastenet.study.pipeline.partitions import load_holdout, load_problem, require_ratings

METRIC_COLUMNS = ["task", "dataset", "split", "model", "metric", "value", "low", "high", "n"]


def score_task(trial: Path, task: Task, models: list[str], seed: int, labels: dict[str, Any]) -> Result:
    problem = load_problem(trial, task, seed, labels, models)
    done = {
        Path(path).name: Prediction.from_result(result) for path, result in problem.needs.items() if result
    }
    if not done:
        raise LeftOut(problem.needs[models[0]].left_out)
    return evaluate(problem, load_holdout(trial), done).result


def run_analysis(trial: Path, step: dict[str, Any], seed: int, labels: dict[str, Any]) -> Result:
    problem = load_problem(trial, "rating", seed, labels, step["needs"])
    module = code.load(step["module"])
    if not getattr(module, "TAKES_IMPLICIT", False):
        require_ratings(problem.history)
    given = Trial(problem.history, load_holdout(trial), seed, problem.labels, problem.needs)
    return module.run(given, code.settings_class(module)(**step["settings"]))


def metrics_table(scored: list[dict[str, str]]) -> pd.DataFrame:
    """Every score in one table. Repeats of a protocol share their resamples of users, and are averaged."""
    repeats: dict[Any, list[tuple[Any, int]]] = {}
    for entry in scored:
        if result := Result.load(entry["path"]):
            for row, draws in zip(result.tables["metrics"].itertuples(), result.arrays["draws"], strict=True):
                key = (entry["task"], entry["dataset"], entry["split"], row.model, row.metric)
                repeats.setdefault(key, []).append((draws, row.n))
    rows = []
    for key, runs in repeats.items():
        estimate = Estimate.from_draws(np.mean([draws for draws, _ in runs], axis=0))
        rows.append([*key, estimate.value, estimate.low, estimate.high, runs[0][1]])
    return pd.DataFrame(rows, columns=METRIC_COLUMNS).dropna(subset="value").round(6)

"""The one evaluator: every model of every task is scored here."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from tastenet.data.ratings import Ratings
from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Bootstrap, Estimate
from tastenet.evaluation.classification import (
    auc_metrics,
    calibration,
    class_metrics,
    ranked_probability_score,
)
from tastenet.evaluation.ranking import ranking_metrics
from tastenet.evaluation.rating import inside_90, rating_metrics
from tastenet.evaluation.scores import Scores
from tastenet.features.labels import UNLABELLED
from tastenet.models.contract import Prediction, Problem
from tastenet.store import Result


def evaluate(
    problem: Problem, answers: Ratings, predictions: Mapping[str, Prediction], rows: np.ndarray | None = None
) -> Scores:
    """Scores each prediction against the answers, or against those where the mask `rows` is true."""
    label = problem.labels.of(problem.task, problem.history, answers)
    scored = label == 1 if problem.task == "ranking" else label != UNLABELLED
    scored = scored if rows is None else scored & rows
    if not scored.any():
        raise LeftOut("no holdout row has a label for this task")
    answers, label = answers[scored], label[scored]
    bootstrap = Bootstrap(answers.user, problem.seed)
    n = bootstrap.n_users if problem.task == "ranking" else len(answers)
    lines, draws = [], []
    tables: dict[str, list[pd.DataFrame]] = {}
    for model, prediction in predictions.items():
        metrics, parts = _measure(problem, answers, label, prediction, scored, bootstrap)
        for metric, resamples in metrics.items():
            lines.append({"model": model, "metric": metric, **vars(Estimate.from_draws(resamples)), "n": n})
            draws.append(resamples)
        for name, table in parts.items():
            tables.setdefault(name, []).append(table.assign(model=model))
    joined = {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()}
    facts = {"models": [*predictions], "n": n, "users": bootstrap.n_users}
    return Scores(Result(facts, {"metrics": pd.DataFrame(lines), **joined}, {"draws": np.array(draws)}))


def _measure(
    problem: Problem,
    answers: Ratings,
    label: np.ndarray,
    prediction: Prediction,
    scored: np.ndarray,
    bootstrap: Bootstrap,
) -> tuple[dict[str, np.ndarray], dict[str, pd.DataFrame]]:
    if problem.task == "ranking":
        return ranking_metrics(problem.history, answers, prediction.values, bootstrap, problem.cutoff), {}
    values, tables = prediction.values[scored].astype(float), {}
    if problem.task == "rating":
        metrics = rating_metrics(answers.rating, values, bootstrap)
        forecast = prediction.details.arrays
        if "probabilities" in forecast:
            inside = inside_90(
                answers.rating, forecast["levels"], forecast["probabilities"][scored], problem.seed
            )
            metrics["coverage90"] = bootstrap.mean(inside)
    elif problem.task == "preference3":
        metrics, tables["confusion"] = class_metrics(label, values, bootstrap)
        metrics["rps"] = ranked_probability_score(label, values, bootstrap)
    else:
        metrics, tables["confusion"] = class_metrics(label, np.column_stack([1 - values, values]), bootstrap)
        metrics["ece"], tables["reliability"] = calibration(label, values, bootstrap)
        metrics |= auc_metrics(label, values, bootstrap)
    if prediction.fell_back is not None:
        metrics["fallback_rate"] = bootstrap.mean(prediction.fell_back[scored])
    return metrics, tables

"""The jobs that see history alone: features and models."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tastenet.errors import InputError
from tastenet.features.labels import CLASSES, Task
from tastenet.models.contract import LIST_LENGTH, NO_FILM, Prediction, Problem, predict_holdout
from tastenet.store import Result
from tastenet.study.pipeline import code
from tastenet.study.pipeline.partitions import load_problem, require_ratings


def build_features(trial: Path, step: dict[str, Any], seed: int, labels: dict[str, Any]) -> Result:
    problem = load_problem(trial, "preference", seed, labels, step["needs"])
    require_ratings(problem.history)
    module = code.load(step["module"])
    settings = code.settings_class(module)(**step["settings"])
    fold = {} if step["part"] is None else {"fold": step["part"]}
    return module.build(
        problem.history, problem.queries, problem.labels, seed, problem.needs, settings, **fold
    )


def fit_model(trial: Path, task: Task, step: dict[str, Any], seed: int, labels: dict[str, Any]) -> Result:
    problem = load_problem(trial, task, seed, labels, step["needs"])
    if task != "ranking":
        require_ratings(problem.history)
    module = code.load(step["module"])
    prediction = predict_holdout(module.predict, problem, code.settings_class(module)(**step["settings"]))
    if fault := _fault(problem, prediction):
        raise InputError(f"The model {step['module']} {fault}.")
    result = prediction.to_result(problem)
    return replace(result, facts={**result.facts, "settings": step["settings"]})


def _fault(problem: Problem, prediction: Prediction) -> str | None:
    """How a prediction breaks the contract, if it does: the evaluator would score it wrongly."""
    if not isinstance(prediction, Prediction) or not isinstance(prediction.values, np.ndarray):
        return "must return a Prediction that holds a NumPy array"
    values, history = prediction.values, problem.history
    shapes = {"ranking": (history.n_users, LIST_LENGTH), "preference3": (len(problem.queries), len(CLASSES))}
    if values.shape != (shape := shapes.get(problem.task, (len(problem.queries),))):
        return f"returned an array of shape {values.shape}, not {shape}"
    if not np.isfinite(values).all():
        return "returned a value that is not finite"
    if problem.task == "ranking":
        ordered = np.sort(values, axis=1)
        if values.dtype.kind != "i" or values.min() < NO_FILM or values.max() >= history.n_movies:
            return "returned a list with something other than row numbers of films"
        if ((np.diff(ordered, axis=1) == 0) & (ordered[:, 1:] != NO_FILM)).any():
            return "listed a film twice for one user"
    elif problem.task != "rating" and not (np.abs(values - 0.5) <= 0.5 + 1e-6).all():
        return "returned a chance outside 0 to 1"
    return None

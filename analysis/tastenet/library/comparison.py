"""Scores several models on one split, as the paper does."""

from collections.abc import Mapping
from copy import deepcopy
from dataclasses import replace
from typing import Any

import pandas as pd

from tastenet.data.dataset import Dataset
from tastenet.data.own.reader import Source
from tastenet.data.ratings import Ratings
from tastenet.data.splits import Protocol, partition
from tastenet.errors import InputError, LeftOut
from tastenet.evaluation import evaluator
from tastenet.evaluation.scores import METRIC_COLUMNS
from tastenet.features.labels import TASKS, Task
from tastenet.library.base import Model, checked, checked_seed, read_tables
from tastenet.library.estimators import solve
from tastenet.models.contract import Prediction, Problem
from tastenet.progress import progress

LEAST_HISTORY = 5  # a preference is measured from the user's mean


def evaluate(
    models: Mapping[str, Any],
    ratings: Source,
    task: Task = "preference",
    *,
    items: Source | None = None,
    tags: Source | None = None,
    characteristics: Source | None = None,
    test: Source | None = None,
    split: str = "random",
    holdout: float = 0.2,
    seed: int = 1,
    **reading: Any,
) -> pd.DataFrame:
    """Splits the ratings, fits a copy of each model to one part, and scores it on the other.

    Parameters
    ----------
    models : dict
        Models by name. Your own needs only ``fit(ratings)`` and ``predict(pairs)``, which get DataFrames
        with the columns user and item. It returns ratings for the task "rating", any scores for "ranking",
        and otherwise chances of a like.
    ratings, items, tags, characteristics, **reading
        As for `TasteNetwork.fit`. If none of the three tables about items is given, a fitted tastenet
        model uses those that it was fitted with.
    task : str
        "preference" (above or below the user's mean), "preference3", "rating", "like" (3.5 stars or
        more), "like_no3" or "ranking".
    test : DataFrame or path, optional
        Ratings to hold out, instead of a split.
    split : "random", "temporal" or "leave_last_out"
    holdout : float
        The share of the ratings that is held out.
    seed : int
        Of the split and the resamples. A tastenet model keeps its own.

    Returns
    -------
    DataFrame
        The columns of metrics.csv. `low` and `high` bound a 95% interval from resampling users.

    Examples
    --------
    >>> tastenet.evaluate({"ours": tastenet.TasteNetwork(), "mine": Mine()}, ratings)  # doctest: +SKIP
    """
    if not isinstance(models, Mapping) or not models:
        raise InputError('Give the models by name, as in evaluate({"ours": TasteNetwork()}, ratings).')
    if task not in TASKS:
        raise InputError(f"There is no task {task!r}. Choose {', '.join(TASKS)}.")
    for name, model in models.items():
        if isinstance(model, Model) and task not in model.TASKS:
            raise InputError(f"The model {name} cannot do the task {task}. It does {', '.join(model.TASKS)}.")
    protocol, seed = _protocol(task, "given" if test is not None else split, holdout), checked_seed(seed)
    about_items = {"items": items, "tags": tags, "characteristics": characteristics}

    def problem_with(tables: dict[str, Source | None]) -> tuple[Problem, Ratings]:
        """Which rows are held out depends on their ids alone, so it is the same with any tables."""
        data = read_tables(ratings, tables, reading, test)
        history, answers = _split(data, task, protocol, seed)
        return Problem(task, history, answers.pairs()[: 0 if task == "ranking" else None], seed), answers

    try:
        problem, answers = problem_with(about_items)
        predictions: dict[str, Prediction] = {}
        for name, model in progress(models.items(), "Models"):
            if not isinstance(model, Model):
                predictions[name] = solve(deepcopy(model), problem, name)
                continue
            own = problem
            if all(table is None for table in about_items.values()):
                if model._about_items is None:
                    raise InputError(
                        f"The model {name} was loaded without its tables. Give items= or tags= again."
                    )
                if any(table is not None for table in model._about_items.values()):
                    own = problem_with(model._about_items)[0]
            predictions[name] = model._solve(replace(own, seed=model.seed))
        scores = evaluator.evaluate(problem, answers, predictions).table
    except LeftOut as reason:
        raise InputError(f"Cannot evaluate: {reason}.") from None
    return scores.assign(task=task, dataset="own", split=protocol.split)[METRIC_COLUMNS].dropna(
        subset="value"
    )


def _protocol(task: Task, split: str, holdout: float) -> Protocol:
    if split not in ("random", "temporal", "leave_last_out", "given"):
        raise InputError(f"There is no split {split!r}. Choose random, temporal or leave_last_out.")
    values: dict[str, Any] = {
        "split": split,
        "holdout": holdout,
        "drop_stars": 3 if task == "like_no3" else None,
    }
    if task.startswith("preference") and split == "random":
        values |= {"per_user": True, "min_user_ratings": LEAST_HISTORY}
    return checked(Protocol, values, "evaluate")


def _split(data: Dataset, task: Task, protocol: Protocol, seed: int) -> tuple[Dataset, Ratings]:
    if data.scale.implicit and task != "ranking":
        raise LeftOut("the ratings are all the same, which supports the task ranking alone")
    return partition(data, protocol, seed)

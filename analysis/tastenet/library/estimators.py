"""Runs a user's own model, which needs only `fit` and `predict`, on a problem."""

import inspect
from typing import Any

import numpy as np
import pandas as pd

from tastenet.errors import InputError
from tastenet.library.ids import Ids
from tastenet.models.contract import Prediction, Problem, best_unseen, contract_fault


def solve(estimator: Any, problem: Problem, name: str) -> Prediction:
    """`fit` gets history as a table of user, item, rating and any timestamp, and also `items` and
    `labels` if it has parameters of those names. `predict` gets the same columns without the rating.

    For ranking, `predict` scores every pair of a user and an item, and the highest unseen scores are listed.
    """
    if isinstance(estimator, type):
        raise InputError(f"The model {name} is a class. Give an instance of it: {estimator.__name__}().")
    if not all(callable(getattr(estimator, method, None)) for method in ("fit", "predict")):
        raise InputError(f"The model {name} needs the methods fit(ratings) and predict(pairs).")
    history = problem.history
    users, items = (ids.own for ids in Ids.of(history))

    def with_own_ids(rows: pd.DataFrame) -> pd.DataFrame:
        rows = rows.assign(user=users[rows["user"]], movie=items[rows["movie"]]).rename(
            columns={"movie": "item"}
        )
        return rows[[column for column in ("user", "item", "rating", "timestamp") if column in rows]]

    def answers(pairs: pd.DataFrame) -> np.ndarray:
        values = estimator.predict(with_own_ids(pairs))
        try:
            values = np.array(values, float)
        except (TypeError, ValueError):
            raise InputError(f"The model {name} must return numbers from predict.") from None
        if values.shape[:1] != (len(pairs),):
            raise InputError(f"The model {name} must return a number for each of the {len(pairs):,} pairs.")
        return values

    def scores(block: slice) -> np.ndarray:
        user, movie = np.indices((block.stop - block.start, history.n_movies)).reshape(2, -1)
        values = answers(pd.DataFrame({"user": user + block.start, "movie": movie}))
        if np.isnan(values).any():
            raise InputError(f"The model {name} returned a value that is not a number.")
        return values.reshape(-1, history.n_movies)

    wanted, further = inspect.signature(estimator.fit).parameters, dict[str, Any]()
    if "items" in wanted:
        further["items"] = history.movies.assign(movie_id=items).rename(columns={"movie_id": "item"})
    if "labels" in wanted:
        further["labels"] = problem.history_labels()
    estimator.fit(with_own_ids(history.ratings.table().astype({"rating": float})), **further)
    ranking = problem.task == "ranking"
    prediction = Prediction(
        best_unseen(history, scores, problem.list_length) if ranking else answers(problem.queries.table())
    )
    if fault := contract_fault(problem, prediction):
        raise InputError(f"The model {name} {fault}, in the task {problem.task}.")
    return prediction

"""What a model is given and what it returns.

A model is a module with
    TASKS      the tasks it can do
    Settings   a StrictSettings class (optional)
    NEEDS      other results of the same trial that it reads, such as "features/compatibility" (optional)
    predict(problem, settings) -> Prediction
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs, Ratings
from tastenet.data.splits import random_rows
from tastenet.features.labels import CLASSES, Labels, Task
from tastenet.store import Result
from tastenet.threads import slices

LIST_LENGTH = 10
NO_FILM = -1


@dataclass(frozen=True)
class Problem:
    """History to learn from, and pairs to predict. The pairs carry no ratings.

    In `ranking` the queries are empty, since they would give the answer away. Lists are scored on
    their first ten places, and also on their first `cutoff`.
    """

    task: Task
    history: Dataset
    queries: Pairs
    seed: int
    labels: Labels = field(default_factory=Labels)
    needs: Mapping[str, Result] = field(default_factory=dict)
    cutoff: int = LIST_LENGTH

    @property
    def list_length(self) -> int:
        """How many films a ranking model lists for each user."""
        return max(self.cutoff, LIST_LENGTH)

    def history_labels(self) -> np.ndarray:
        return self.labels.of(self.task, self.history, self.history.ratings)

    def validation(self, share: float) -> tuple["Problem", Ratings]:
        """A smaller problem carved from history, and its answers, for choosing settings."""
        rows = random_rows(self.history, share, self.seed, "validation", per_user=True)
        history, hidden = self.history.hide(rows)
        queries = hidden.pairs()[:0] if self.task == "ranking" else hidden.pairs()
        return replace(self, history=history, queries=queries), hidden


@dataclass(frozen=True)
class Prediction:
    """`values` by task:

    rating                       one rating a query
    preference, like, like_no3   one chance of a like a query
    preference3                  queries × 3 chances: dislike, neutral, like
    ranking                      users × list_length unseen films, best first, padded with NO_FILM

    `fell_back` marks queries that the model's own method could not answer. `details` is whatever
    the paper shows of the fitted model.
    """

    values: np.ndarray
    fell_back: np.ndarray | None = None
    details: Result = field(default_factory=Result)

    def to_result(self, problem: Problem) -> Result:
        """The details, with a `predictions` table of one row a query, or a place in a list."""
        if problem.task == "ranking":
            user, place = np.indices(self.values.shape, np.int32).reshape(2, -1)
            table = pd.DataFrame({"user": user, "rank": place + 1, "movie": self.values.ravel()})
        else:
            table = problem.queries.table()[["user", "movie"]]
            table[[*CLASSES] if self.values.ndim == 2 else "prediction"] = self.values
        if self.fell_back is not None:
            table["fell_back"] = self.fell_back
        return replace(self.details, tables={**self.details.tables, "predictions": table})

    @classmethod
    def from_result(cls, result: Result) -> "Prediction":
        table = result.required().tables["predictions"]
        if "rank" in table:
            return cls(table["movie"].to_numpy().reshape(-1, table["rank"].max()), None, result)
        values = table["prediction" if "prediction" in table else [*CLASSES]].to_numpy()
        return cls(values, table["fell_back"].to_numpy() if "fell_back" in table else None, result)


Predictor = Callable[[Problem, Any], Prediction]


def class_prediction(chances: np.ndarray, details: Result) -> Prediction:
    """From queries × classes. Of two classes, only the chance of a like is kept."""
    return Prediction(chances if chances.shape[1] > 2 else chances[:, 1], details=details)


def contract_fault(problem: Problem, prediction: Prediction) -> str | None:
    """How a prediction breaks the contract, if it does: the evaluator would score it wrongly."""
    if not isinstance(prediction, Prediction) or not isinstance(prediction.values, np.ndarray):
        return "must return a Prediction that holds a NumPy array"
    values, history = prediction.values, problem.history
    shapes = {
        "ranking": (history.n_users, problem.list_length),
        "preference3": (len(problem.queries), len(CLASSES)),
    }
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


def predict_holdout(predict: Predictor, problem: Problem, settings: Any) -> Prediction:
    """Calls the model once or, under leave-one-out, once for each row with a history that lacks it."""
    if problem.history.facts.get("split") != "loo":
        return predict(problem, settings)
    rows = np.arange(len(problem.history.ratings))
    values, fell_back = [], []
    for row in rows:
        history, hidden = problem.history.hide(rows == row)
        prediction = predict(replace(problem, history=history, queries=hidden.pairs()), settings)
        values.append(prediction.values[0])
        fell_back.append(prediction.fell_back is not None and prediction.fell_back[0])
    return Prediction(np.array(values), np.array(fell_back))


def best_unseen(
    history: Dataset, score_users: Callable[[slice], np.ndarray], length: int = LIST_LENGTH
) -> np.ndarray:
    """Each user's best unseen films, from a function that scores a slice of users on every film.

    A score of -inf rules a film out. The function's array is written to.
    """
    lists = np.full((history.n_users, length), NO_FILM, np.int32)
    for users in slices(history.n_users, max(1, 8_000_000 // history.n_movies)):
        scores = score_users(users)
        seen = history.ratings[history.user_starts[users.start] : history.user_starts[users.stop]]
        scores[seen.user - users.start, seen.movie] = -np.inf
        lists[users] = best_columns(scores, length)
    return lists


def best_columns(scores: np.ndarray, length: int) -> np.ndarray:
    """Rows × length: each row's best columns, best first, padded with NO_FILM where -inf or too few."""
    lists = np.full((len(scores), length), NO_FILM, np.int32)
    if length := min(length, scores.shape[1]):
        best = np.sort(np.argpartition(scores, -length, axis=1)[:, -length:], axis=1)
        order = np.argsort(-np.take_along_axis(scores, best, axis=1), axis=1, kind="stable")
        best = np.take_along_axis(best, order, axis=1)
        lists[:, :length] = np.where(np.take_along_axis(scores, best, axis=1) > -np.inf, best, NO_FILM)
    return lists

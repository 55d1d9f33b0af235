"""The five most similar films that the user rated: "you liked Alien more than most people did".

Two films are similar if the same people rate both above, or both below, what is expected of them.
"""

from functools import partial

import numpy as np
from pydantic import Field, PositiveInt

from tastenet.data.ratings import Pairs
from tastenet.data.splits import random_users
from tastenet.models.contract import Prediction, Problem
from tastenet.models.rivals.additive import Matches, predict_by_matches
from tastenet.models.rivals.background import Background
from tastenet.settings import StrictSettings
from tastenet.threads import slices

TASKS = ("preference",)
MAX_USERS = 30_000  # behind the similarities
USERS_AT_ONCE = 2000


class Settings(StrictSettings):
    """Only the `max_films` most rated films have neighbours. `shrinkage` damps rare ones' cosines."""

    neighbours: PositiveInt = 5
    max_films: PositiveInt = 3000
    shrinkage: float = Field(30, gt=0)


def predict(problem: Problem, settings: Settings) -> Prediction:
    return predict_by_matches(problem, [partial(_matches, settings, problem.seed)])


def _matches(settings: Settings, seed: int, background: Background) -> Matches:
    history, size = background.history, settings.neighbours
    films = np.argsort(-history.movie_counts, kind="stable")[: settings.max_films]
    residuals = history.matrix(background.residual)[random_users(history, seed, "similar films")[:MAX_USERS]][
        :, films
    ]
    cosine = np.zeros((len(films) + 1, len(films) + 1), np.float32)  # the last place is every other film's
    for users in slices(residuals.shape[0], USERS_AT_ONCE):
        block = residuals[users].toarray()
        cosine[:-1, :-1] += block.T @ block
    lengths = np.sqrt(cosine.diagonal() + settings.shrinkage)
    cosine = (cosine / np.outer(lengths, lengths)).clip(0)
    place = np.full(history.n_movies, len(films))
    place[films] = np.arange(len(films))

    def matches(pairs: Pairs) -> np.ndarray:
        parts, order = np.zeros((len(pairs), size)), np.argsort(pairs.user, kind="stable")
        for rows in np.split(order, np.flatnonzero(np.diff(pairs.user[order])) + 1):
            own = slice(*history.user_starts[pairs.user[rows[0]] :][:2])
            similar = cosine[place[pairs.movie[rows], None], place[history.ratings.movie[own]]]
            nearest = np.argpartition(-similar, min(size, similar.shape[1] - 1), axis=1)[:, :size]
            weights = np.take_along_axis(similar, nearest, axis=1)
            weights /= weights.sum(axis=1, keepdims=True) + 0.1
            parts[rows, : nearest.shape[1]] = weights * background.residual[own][nearest]
        return parts

    return matches

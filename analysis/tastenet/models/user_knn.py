"""Study B's user-to-user filtering, and its mean-centred variant."""

from typing import Literal

import numba
import numpy as np
from pydantic import Field

from tastenet.compiled import compiled
from tastenet.models.biases import baseline
from tastenet.models.contract import Prediction, Problem
from tastenet.models.pearson import RatingIndex, correlate, empty_sums, forget, index_ratings
from tastenet.progress import progress
from tastenet.settings import StrictSettings

TASKS = ("rating",)
USERS_PER_BATCH = 4096


class Settings(StrictSettings):
    k: int = Field(5, ge=1)
    min_shared: int = Field(2, ge=2)
    shrinkage: float = Field(0, ge=0)
    centred: bool = False
    similarity: Literal["pearson", "cosine"] = "pearson"
    clip: bool = True


def predict(problem: Problem, settings: Settings) -> Prediction:
    """sum(s · r) / sum(s) over the k most similar users who rated the film, with s > 0.

    Ties go to the earlier user. When `centred`, each r is taken from its rater's mean and the user's
    own mean is added. With no such neighbour, the answer is the global baseline.
    """
    history, queries = problem.history, problem.queries
    index = index_ratings(history, settings.similarity == "cosine")
    centres = history.user_means if settings.centred else np.zeros(history.n_users)
    order = np.argsort(queries.user, kind="stable")
    users, starts = np.unique(queries.user[order], return_index=True)
    starts, movie = np.append(starts, len(order)), queries.movie[order]
    rule = (min(settings.k, history.n_users), settings.min_shared, float(settings.shrinkage))
    shift, means = index.anchor - centres, np.empty(len(order))
    for first in progress(range(0, len(users), USERS_PER_BATCH), "Batches of users' neighbours"):
        batch = users[first : first + USERS_PER_BATCH].astype(np.int64)
        _neighbour_means(index, shift, batch, starts[first:], movie, *rule, numba.get_num_threads(), means)
    values = centres[queries.user]
    values[order] += means
    fell_back = np.isnan(values)
    values[fell_back] = baseline(history, queries[fell_back])
    return Prediction(history.scale.clip(values) if settings.clip else values, fell_back)


@compiled(parallel=True)
def _neighbour_means(
    index: RatingIndex,
    shift: np.ndarray,
    users: np.ndarray,
    starts: np.ndarray,
    movie: np.ndarray,
    k: int,
    min_shared: int,
    shrinkage: float,
    threads: int,
    out: np.ndarray,
) -> None:
    """The queries of users[i] are rows starts[i] to starts[i + 1] of `movie` and `out`."""
    for thread in numba.prange(threads):
        sums, similarity = empty_sums(len(shift)), np.full(len(shift), np.nan, np.float32)
        weights, places = np.empty(k, np.float32), np.empty(k, np.uint64)
        for i in range(thread, len(users), threads):
            few = correlate(index, users[i], min_shared, shrinkage, sums, similarity)
            for query in range(starts[i], starts[i + 1]):
                total, weight = 0.0, 0.0
                for rank in range(_nearest_raters(index, movie[query], similarity, weights, places)):
                    place = places[rank]
                    total += weights[rank] * (index.rater_value[place] + shift[index.rater[place]])
                    weight += weights[rank]
                out[query] = total / weight if weight else np.nan
            forget(index, users[i], few, similarity)


@compiled()
def _nearest_raters(
    index: RatingIndex, movie: int, similarity: np.ndarray, weights: np.ndarray, places: np.ndarray
) -> int:
    """Fills in the film's most similar raters, best first, and returns how many there are."""
    found, k, to_beat, rater = 0, len(weights), np.float32(0), index.rater
    for place in range(np.uint64(index.movie_starts[movie]), np.uint64(index.movie_starts[movie + 1])):
        weight = similarity[rater[place]]
        if weight > to_beat:
            found = min(found + 1, k)
            rank = found - 1
            while rank > 0 and weights[rank - 1] < weight:
                weights[rank], places[rank] = weights[rank - 1], places[rank - 1]
                rank -= 1
            weights[rank], places[rank] = weight, place
            if found == k:
                to_beat = weights[k - 1]
    return found

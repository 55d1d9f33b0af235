"""Regresses each film on the others: EASE (Steck 2019), with a penalty that may differ by film.

B = I - P / diag(P), where P is the inverse of XᵀX + diag(penalty); a user's scores are their row × B.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import reduce
from operator import iadd
from typing import TYPE_CHECKING

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.models.contract import LIST_LENGTH, NO_FILM, best_columns
from tastenet.store import Stored
from tastenet.threads import slices

if TYPE_CHECKING:
    from scipy.sparse import csr_array

BATCH_CELLS = 8_000_000
DENSE_SHARE = 0.02  # with more of its cells filled, a matrix multiplies faster as a dense one
FAINT = 1e-6  # the most that popularity adds: it orders the films on which the regression is silent


@dataclass(frozen=True)
class ItemRegression(Stored):
    """`order` is every film, the most rated first, and `weights` is among the first of them."""

    order: np.ndarray
    weights: np.ndarray

    @property
    def films(self) -> np.ndarray:
        return self.order[: len(self.weights)]

    def shortlist(
        self, inputs: np.ndarray, seen: np.ndarray, length: int, allowed: np.ndarray | None = None
    ) -> tuple[np.ndarray, np.ndarray]:
        """Each person's best unseen films as places in `order`, padded with NO_FILM, and their scores.

        `inputs` and `seen` are people × every film. The cost does not grow with the films beyond
        the regression, since they come in order of popularity.
        """
        places = np.arange(len(self.order)) if allowed is None else np.flatnonzero(allowed[self.order])
        places = places[: len(self.weights) + length + np.count_nonzero(seen, axis=1).max(initial=0)]
        inside = places[places < len(self.weights)]
        products = product(inputs.take(self.films, axis=1), self.weights)
        scores = np.zeros((len(seen), len(places)), np.float32)
        scores[:, : len(inside)] = products if allowed is None else products[:, inside]
        np.maximum(scores, 0, out=scores)
        scores += (FAINT / (2 + places)).astype(np.float32)
        np.putmask(scores, seen.take(self.order[places], axis=1), -np.inf)
        best = best_columns(scores, length)
        if not len(places):
            return best, np.zeros(best.shape, np.float32)
        return picked(places, best), np.take_along_axis(scores, best, axis=1).clip(0)

    def lists(self, history: Dataset, inputs: "csr_array", length: int = LIST_LENGTH) -> np.ndarray:
        inputs = inputs.astype(bool)
        places = [
            self.shortlist(inputs[users].toarray(), seen, length)[0] for users, seen in batches(history)
        ]
        return picked(self.order, np.vstack(places))


def picked(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """values[places], but NO_FILM stays."""
    return np.append(values, NO_FILM).astype(np.int32)[places]


def batches(history: Dataset) -> Iterator[tuple[slice, np.ndarray]]:
    """A few users at a time, with the flags of the films that each has rated."""
    seen, size = history.matrix(np.ones(len(history.ratings), bool)), max(1, BATCH_CELLS // history.n_movies)
    for users in slices(max(history.n_users, 1), size):
        yield users, seen[users].toarray()


def product(flags: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """flags @ weights, in the way that suits the number of true flags."""
    if len(flags) == 1:
        return weights[flags[0]].sum(axis=0, keepdims=True)
    if np.count_nonzero(flags) > DENSE_SHARE * flags.size:
        return flags.astype(np.float32) @ weights
    from scipy.sparse import csr_array

    return csr_array(flags) @ weights


def gram_matrix(rows: "csr_array") -> np.ndarray:
    """XᵀX, by dense blocks if rows are long."""
    height, width = rows.shape
    gram, size = np.zeros((width, width), np.float32), max(1, BATCH_CELLS // width)
    if np.square(np.diff(rows.indptr), dtype=float).sum() <= height * (DENSE_SHARE * width) ** 2 * 10:
        from tastenet.models.sparse_gram import add_gram

        add_gram(rows.indptr, rows.indices, rows.data, gram)
        return gram
    for part in slices(height, size):
        block = rows[part].toarray()
        gram += block.T @ block
    return gram


def regression_solver(
    history: Dataset,
    blocks: list["csr_array"],
    max_films: int,
    popularity_power: float = 0,
    rarity_power: float = 0,
) -> Callable[[float], ItemRegression]:
    """Forms XᵀX of all the blocks' rows once, and returns the function from a penalty to the model.

    With n a film's ratings over the mean, its penalty is multiplied by n ^ `popularity_power`, and its
    say in the scores of other films is divided by n ^ `rarity_power`.
    """
    from scipy.linalg import inv

    order = np.argsort(-history.movie_counts, kind="stable").astype(np.int32)
    films = order[:max_films]
    gram = reduce(iadd, (gram_matrix(rows[:, films]) for rows in blocks))
    counts = ((history.movie_counts[films] + 1) / (history.movie_counts[films] + 1).mean()).astype(np.float32)

    def solve(penalty: float) -> ItemRegression:
        weights = gram.copy().T
        weights[np.diag_indices_from(weights)] += penalty * counts**popularity_power
        weights = inv(weights, overwrite_a=True, check_finite=False, assume_a="pos").T
        weights /= -weights.diagonal().copy()
        np.fill_diagonal(weights, 0)
        weights /= counts[:, None] ** rarity_power
        return ItemRegression(order, weights)

    return solve

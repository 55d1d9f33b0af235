"""What the ranking models share: likes as a matrix, and the choice of settings on validation rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Ratings
from tastenet.data.splits import random_rows, random_users
from tastenet.features.labels import Labels
from tastenet.models.lists import list_gains

if TYPE_CHECKING:
    from scipy.sparse import csr_array

VALIDATION_USERS, VALIDATION_RATINGS = 10_000, 250_000  # enough to tell settings apart


def likes(history: Dataset, labels: Labels) -> "csr_array":
    """Users × films, with a one for each like."""
    matrix = history.matrix(labels.liked(history.ratings.rating, history.scale).astype(np.float32)).copy()
    matrix.eliminate_zeros()
    return matrix


@dataclass(frozen=True)
class ListValidation:
    """History less some hidden rows, and a bounded number of its users on whom to try settings.

    They are `rows` of `inner`'s users. In `users`, `hidden` and `liked` they are numbered afresh.
    """

    inner: Dataset
    rows: np.ndarray
    users: Dataset
    hidden: Ratings
    liked: Ratings

    @classmethod
    def of(cls, history: Dataset, labels: Labels, seed: int, share: float) -> "ListValidation":
        inner, hidden = history.hide(random_rows(history, share, seed, "validation", per_user=True))
        chosen = np.zeros(inner.n_users, bool)
        panel = random_users(inner, seed, "list validation")[:VALIDATION_USERS]
        chosen[panel[: 1 + np.searchsorted(inner.user_counts[panel].cumsum(), VALIDATION_RATINGS)]] = True
        hidden = hidden[chosen[hidden.user]]
        hidden = Ratings((np.cumsum(chosen, dtype=np.int32) - 1)[hidden.user], hidden.movie, hidden.rating)
        users = inner.keep(chosen[inner.ratings.user]).compact(keep_films=True)
        return cls(
            inner, np.flatnonzero(chosen), users, hidden, hidden[labels.liked(hidden.rating, inner.scale)]
        )

    def ndcg(self, lists: np.ndarray) -> float:
        return float(list_gains(lists, self.liked)[1].mean()) if len(self.liked) else 0.0


def climb[T](choices: Sequence[T], quality: Callable[[T], float]) -> T:
    """Walks from the middle of an ordered list to its nearest peak, since each trial is a fit."""
    at = cache(lambda place: quality(choices[place]))
    place = len(choices) // 2
    for step in (1, -1):
        while 0 <= place + step < len(choices) and at(place + step) > at(place):
            place += step
    return choices[place]

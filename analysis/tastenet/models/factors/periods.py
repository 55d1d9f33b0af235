"""Groups of ratings that share a random effect because of when they were given."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs
from tastenet.models.factors.priors import Precisions

DAY = 86400
USER_WIDTHS = (1, 40, 240, 1500, DAY, 60 * DAY)  # in seconds: from one page of a form to a season
MOVIE_WIDTHS = (500 * DAY,)
FIRST_PRECISION = 100.0


class PeriodEffects:
    """The sampler's state: one effect for each owner (a user or a film) and period with history.

    Each owner's effects have a precision of their own. One more owner, the last, stands for strangers.
    """

    def __init__(self, history: Dataset, of_user: bool, width: int) -> None:
        self.of_user, self.width = of_user, width
        count = 1 + (history.n_users if of_user else history.n_movies)
        groups, self.keys = pd.factorize(_keys(history.ratings, of_user, width, count))
        self.groups = groups.astype(np.uint32)
        self.owners = (self.keys % count).astype(np.uint32)
        self.periods = np.bincount(self.owners, minlength=count)
        self.values = np.zeros(len(self.keys), np.float32)
        self.precisions = Precisions(count, FIRST_PRECISION, learn_mean=True, shape=3.0)

    def fitted(self, means: np.ndarray, prior_variance: np.ndarray, weights: np.ndarray) -> "FittedPeriods":
        """From the posterior means of the effects and of their prior variance, and each rating's weight."""
        count, sizes = len(self.periods), np.bincount(self.groups)
        variances = 1 / (np.bincount(self.groups, weights) + 1 / prior_variance[self.owners])
        ratings = np.maximum(np.bincount(self.owners, sizes, count), 1)
        usual = np.bincount(self.owners, sizes * means, count) / ratings
        untimed = np.bincount(self.owners, sizes * (means**2 + variances), count) / ratings - usual**2
        order = np.argsort(self.keys)
        return FittedPeriods(
            self.of_user,
            self.width,
            self.keys[order],
            np.c_[means, variances][order].astype(np.float32),
            np.c_[usual, np.where(self.periods > 0, untimed, prior_variance)].astype(np.float32),
            prior_variance.astype(np.float32),
        )


@dataclass(frozen=True)
class FittedPeriods:
    """`seen` has the mean and variance of the effect of each of `keys`. `untimed` has, for each owner,
    those of the effect on a rating whose time is not given. Any other period has the prior."""

    of_user: bool
    width: int
    keys: np.ndarray
    seen: np.ndarray
    untimed: np.ndarray
    prior_variance: np.ndarray

    def moments(self, pairs: Pairs) -> np.ndarray:
        """Pairs × the mean and variance of the effect."""
        owners = pairs.user if self.of_user else pairs.movie
        if pairs.timestamp is None:
            return self.untimed[owners]
        keys = _keys(pairs, self.of_user, self.width, len(self.untimed))
        places = np.minimum(np.searchsorted(self.keys, keys), len(self.keys) - 1)
        prior = np.c_[np.zeros(len(pairs), np.float32), self.prior_variance[owners]]
        return np.where((self.keys[places] == keys)[:, None], self.seen[places], prior)


def period_effects(history: Dataset, sittings: bool) -> list[PeriodEffects]:
    """The effects that the history's times can tell apart: dates alone give none within a day."""
    times = history.ratings.timestamp
    if times is None or not len(times):
        return []
    finest = 1 if sittings and (times % DAY).any() else DAY
    kinds = [(True, width) for width in USER_WIDTHS] + [(False, width) for width in MOVIE_WIDTHS]
    return [PeriodEffects(history, of_user, width) for of_user, width in kinds if width >= finest]


def _keys(pairs: Pairs, of_user: bool, width: int, owners: int) -> np.ndarray:
    assert pairs.timestamp is not None
    return pairs.timestamp // width * owners + (pairs.user if of_user else pairs.movie)

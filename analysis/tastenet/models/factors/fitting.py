"""Runs the sampler, and keeps what later predictions need of its draws."""

from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.models.factors.fitted import FittedFactors, FittedSide
from tastenet.models.factors.settings import FactorSettings
from tastenet.progress import progress

if TYPE_CHECKING:
    from tastenet.models.factors.chain import Chain, Side


def fit_factors(history: Dataset, settings: FactorSettings, seed: int) -> FittedFactors:
    """Samples the posterior of the factor model given `history`."""
    from tastenet.models.factors.chain import Chain  # imports numba, which is slow

    kept = settings.sweeps - settings.burn_in
    runs = np.array_split(np.arange(kept), -(-kept // settings.thinning))
    with ThreadPoolExecutor() as pool:
        chain = Chain(history, settings, seed, pool)
        for _ in progress(range(settings.burn_in), "Factor model, sweeps of burn-in"):
            chain.sweep()
        users = _SideDraws(chain.users, chain.movies, len(runs))
        movies = _SideDraws(chain.movies, chain.users, len(runs))
        means = [np.zeros(values.shape) for values in _averaged(chain)]
        for sample, run in enumerate(progress(runs, "Factor model, samples")):
            for _ in run:
                chain.sweep()
                for side in (users, movies):
                    side.add(sample, 1 / len(run))
                for summed, values in zip(means, _averaged(chain), strict=True):
                    summed += values
            for side in (users, movies):
                side.end_run(sample)
    edges, user_noise, movie_noise, *of_periods = (summed / kept for summed in means)
    periods = []
    if chain.periods:
        weights = 1 / (user_noise[history.ratings.user] * movie_noise[history.ratings.movie])
        moments = zip(chain.periods, of_periods[::2], of_periods[1::2], strict=True)
        periods = [effects.fitted(mean, variance, weights) for effects, mean, variance in moments]
    rated = history.user_counts > 0
    usual_edges = edges[rated].mean(axis=0) if rated.any() else chain.response.edges
    return FittedFactors(
        history.scale,
        chain.response,
        users.fitted(user_noise),
        movies.fitted(movie_noise),
        np.vstack([edges, usual_edges], dtype=np.float32),
        periods,
    )


def _averaged(chain: "Chain") -> list[np.ndarray]:
    """What is kept only as a mean over all sweeps."""
    periods = [part for effects in chain.periods for part in (effects.values, 1 / effects.precisions.values)]
    return [chain.edges.values, 1 / chain.users.noise.values, 1 / chain.movies.noise.values, *periods]


class _SideDraws:
    """The mean of one side's vectors over each run of sweeps, and the variance that this hides.

    A mean over all sweeps would not do: the factors of both sides slowly turn together.
    """

    def __init__(self, side: "Side", other: "Side", samples: int) -> None:
        self._side, self._other = side, other
        rows, size = side.vectors.shape
        self._vectors = np.zeros((rows + 1, samples, side.padded_size), np.float32)
        self._mean = np.zeros((rows, size), np.float32)
        self._variance = np.zeros(rows + 1)

    def add(self, sample: int, share: float) -> None:
        vectors = self._side.vectors
        self._mean += np.float32(share) * vectors
        # The first feature is the constant, and the others are zero for someone of whom nothing is known.
        self._vectors[-1, sample, : vectors.shape[1]] += share * self._side.prior.weights[0]

    def end_run(self, sample: int) -> None:
        """Measures how far the run's last draw lies from its mean, as a typical partner sees it."""
        side, other, samples = self._side, self._other, self._vectors.shape[1]
        self._vectors[:-1, sample, : self._mean.shape[1]] = self._mean
        design = other.vectors.copy()
        design[:, 0] = 1
        second_moment = design.T * other.shares @ design
        # A shift or turn of all rows is undone by the other side, and changes no score.
        gaps, common = side.vectors - self._mean, self._mean.copy()
        common[:, 0] = 1
        weighted = common.T * side.shares
        gaps -= common @ np.linalg.lstsq(weighted @ common, weighted @ gaps, rcond=None)[0]
        self._variance[:-1] += np.vecdot(gaps @ second_moment, gaps) / samples
        # The chain holds rows with no ratings at their prior mean.
        unrated = np.append(side.counts == 0, True)
        self._variance[unrated] += np.trace(np.linalg.solve(side.prior.precision, second_moment)) / samples
        self._mean[:] = 0

    def fitted(self, noise: np.ndarray) -> FittedSide:
        noise = np.append(noise, 1 / self._side.noise.mean).astype(np.float32)
        shares = np.append(self._side.shares, np.float32(0))
        return FittedSide(self._vectors, self._variance.astype(np.float32), noise, shares)

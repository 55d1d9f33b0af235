"""Runs the sampler and averages what it says of each query, so that no sample need be stored."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs
from tastenet.models.factors.fitting import fit_factors
from tastenet.models.factors.fold_in import FactorModel
from tastenet.models.factors.settings import FactorSettings

if TYPE_CHECKING:
    from tastenet.models.factors.chain import Chain, Side

MAX_HABITS = 128


@dataclass(frozen=True)
class Posterior:
    mean: np.ndarray
    model: FactorModel | None = None


def fit(
    history: Dataset, queries: Pairs, settings: FactorSettings, seed: int, keep_samples: int = 0
) -> Posterior:
    """Learns from `history` alone. With `keep_samples`, also returns a model that folds in new users."""
    from tastenet.models.factors.chain import Chain

    mean = fit_factors(history, settings, seed).predict(queries).mean
    if not keep_samples:
        return Posterior(mean)
    kept = settings.sweeps - settings.burn_in
    windows = [_Average() for _ in range(min(keep_samples, kept))]
    with ThreadPoolExecutor() as pool:
        chain = Chain(history, settings.model_copy(update={"time": False}), seed, pool)
        for sweep in range(-settings.burn_in, kept):
            chain.sweep()
            if sweep >= 0:
                windows[sweep * len(windows) // kept].add(_film_side(chain))
    return Posterior(mean, _model(chain, history, windows, chain.edges.values))


class _Average:
    """Running means of named arrays."""

    def __init__(self) -> None:
        self.sums: dict[str, np.ndarray] = {}
        self.count = 0

    def add(self, sample: dict[str, np.ndarray]) -> None:
        for name, values in sample.items():
            if self.count:
                self.sums[name] += values
            else:
                self.sums[name] = np.array(values, np.float64)
        self.count += 1

    def __getitem__(self, name: str) -> np.ndarray:
        return self.sums[name] / self.count


def _centre(side: "Side") -> np.ndarray:
    """The vector of the average rating's user or film."""
    return (side.counts / max(side.starts[-1], 1)).astype(np.float32) @ side.vectors


def _film_side(chain: "Chain") -> dict[str, np.ndarray]:
    users, movies = chain.users, chain.movies
    implicit = chain.directions.shape[1]
    return {
        "vectors": movies.vectors,
        "movie_variance": 1 / movies.noise.values,
        "weights": users.prior.weights[: 2 + implicit if implicit else 1],
        "covariance": np.linalg.inv(users.prior.precision),
        "user_centre": _centre(users),
        "movie_centre": _centre(movies),
        "gammas": np.array([users.noise.shape, users.noise.mean, users.prior.tightness.shape]),
    }


def _model(chain: "Chain", history: Dataset, windows: list[_Average], edges: np.ndarray) -> FactorModel:
    samples = {name: np.array([window[name] for window in windows], np.float32) for name in windows[0].sums}
    habits = chain.response.edges[None]
    if chain.response.ordinal:
        rated = edges[history.user_counts > 0]
        habits = rated[:: -(-len(rated) // MAX_HABITS)]
    return FactorModel(
        chain.response, history.scale, chain.directions, history.user_counts, habits, 0.0, **samples
    )

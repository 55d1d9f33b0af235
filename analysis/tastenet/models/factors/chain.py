"""The state of the Gibbs sampler, and one sweep of it."""

from collections.abc import Callable
from concurrent.futures import Executor
from itertools import pairwise
from typing import Any

import numpy as np
from numba import get_num_threads

from tastenet.data.dataset import Dataset
from tastenet.models.factors import kernels, ordinal_kernels
from tastenet.models.factors.edges import UserEdges
from tastenet.models.factors.periods import period_effects
from tastenet.models.factors.priors import Precisions, VectorPrior
from tastenet.models.factors.response import Response
from tastenet.models.factors.settings import FactorSettings
from tastenet.models.factors.side_features import SideFeatures, side_features
from tastenet.models.lanes import WIDTH, aligned_zeros

RELAXATION = 0.7  # how far a draw overshoots its conditional mean; 0 is plain Gibbs sampling
COLD_SWEEPS = 3  # these fit the vectors alone, while the residuals still say little about noise
FIRST_DEVIATION = 0.1
ROW_COST = 100  # a row's solve takes about as long as this many ratings
MIN_SHARED_RATINGS = 200_000  # with fewer, handing work to a thread costs more than it saves


class Side:
    """The users or the films. Column 0 of `vectors` is the bias, and the rest are the factors.

    Row r's ratings are `starts[r]` to `starts[r + 1]` in this side's order. For each of them,
    `partners` holds its row on the other side, and `places` its position in the other side's order.
    """

    def __init__(
        self,
        counts: np.ndarray,
        partners: np.ndarray,
        places: np.ndarray,
        features: SideFeatures,
        rank: int,
        noise: Precisions,
    ) -> None:
        self.counts, self.places, self.noise = counts, places, noise
        self.partners = partners.astype(np.int32, copy=False).view(np.uint32)
        self.starts = np.r_[0, counts.cumsum()]
        self.cost = self.starts + ROW_COST * np.arange(len(self.starts), dtype=float)
        self.prior = VectorPrior(features, counts > 0, rank)
        self.vectors = np.zeros((len(counts), rank + 1), np.float32)
        self.residuals = np.empty(len(partners), np.float32)
        self.shares = (counts / max(len(partners), 1)).astype(np.float32)
        self.padded_size = -(-(rank + 1) // WIDTH) * WIDTH
        self._blocks = aligned_zeros(self.padded_size // WIDTH, len(counts), WIDTH)

    def blocks(self, first_column: float) -> np.ndarray:
        """The vectors as blocks × rows × 16, with the bias replaced. Valid until the next call."""
        for block, values in enumerate(self._blocks):
            part = self.vectors[:, block * WIDTH : (block + 1) * WIDTH]
            values[:, : part.shape[1]] = part
        self._blocks[0, :, 0] = first_column
        return self._blocks


class Chain:
    """latent = user bias + film bias + user factors · film factors + period effects + residual.

    Between sweeps the residuals are those of `users`, in the order of the history's rows.
    """

    def __init__(self, history: Dataset, settings: FactorSettings, seed: int, pool: Executor) -> None:
        rows, rank = history.ratings, settings.rank
        self._pool, self._threads = pool, get_num_threads() if len(rows) >= MIN_SHARED_RATINGS else 1
        self._rng, self._sweeps = np.random.default_rng(seed), 0
        self._own_noise = settings.own_noise
        self.periods = period_effects(history, settings.sittings) if settings.time else []
        of_users, of_movies = side_features(history, settings, self._rng)
        positions = np.arange(len(rows), dtype=np.uint32)
        by_movie, places = history.matrix(positions).tocsc(), np.empty_like(positions)
        places[by_movie.data] = positions
        noise = Precisions(history.n_users, 2.0, learn_mean=True)
        self.users = Side(history.user_counts, rows.movie, places, of_users, rank, noise)
        noise = Precisions(history.n_movies, 1.0, learn_mean=False)
        self.movies = Side(history.movie_counts, by_movie.indices, by_movie.data, of_movies, rank, noise)
        rated = history.movie_counts > 0
        self.movies.vectors[rated, 1:] = self._rng.normal(0, FIRST_DEVIATION, (rated.sum(), rank))
        self.response = Response.of(history, settings.likelihood == "ordinal")
        self.edges = UserEdges(self.response.edges, history.user_counts > 0)
        self._level = self.response.level_of(rows.rating) if self.response.ordinal else None
        self._latent = self.response.latent(rows.rating).astype(np.float32)
        self.users.residuals[:] = self._latent

    def sweep(self) -> None:
        if not len(self._latent):
            return
        warm = self._sweeps >= COLD_SWEEPS
        relaxation = RELAXATION if warm else 0.0
        move = (1 + relaxation, (1 - relaxation**2) ** 0.5)
        if self.response.ordinal and warm:
            self._draw_ordinal()
        for side, other in ((self.users, self.movies), (self.movies, self.users)):
            self._draw_vectors(side, other, move)
            side.prior.draw(side.vectors, self._rng, warm)
            unrated = side.counts == 0
            side.vectors[unrated] = side.prior.means[unrated]
            if warm:
                self._draw_noise(side, other)
            self.share(kernels.gather, len(other.places), side.residuals, other.places, other.residuals)
        if self.periods:
            self._draw_periods(move, warm)
        self._sweeps += 1

    def share(self, kernel: Callable[..., None], work: Side | int, *arguments: Any) -> None:
        """Runs a kernel over a side's rows, or over a range, in a part of equal work for each thread."""
        shares = np.linspace(0, 1, self._threads + 1)
        if isinstance(work, Side):
            bounds = np.searchsorted(work.cost, shares * work.cost[-1])
        else:
            bounds = (shares * work).astype(np.int64)
        own, *others = pairwise(bounds)
        running = [self._pool.submit(kernel, *part, *arguments) for part in others]
        kernel(*own, *arguments)
        for task in running:
            task.result()

    def _key(self) -> int:
        return int(self._rng.integers(2**63))

    def _draw_vectors(self, side: Side, other: Side, move: tuple[float, float]) -> None:
        design, size = other.blocks(first_column=1), side.vectors.shape[1]
        padded = np.eye(len(design) * WIDTH, dtype=np.float32)
        padded[:size, :size] = side.prior.precision
        ratings = (side.starts, side.partners, side.residuals, other.noise.values, side.noise.values)
        rows = (side.vectors, side.prior.means, side.prior.precision_scale.values)
        for offset, block in zip(range(0, size, WIDTH), design, strict=True):
            columns = (offset, block, padded[:, offset : offset + WIDTH].copy())
            self.share(kernels.draw_block, side, *ratings, *rows, *columns, *move, self._key())

    def _draw_noise(self, side: Side, other: Side) -> None:
        squares = np.empty(len(side.counts))
        ratings = (side.starts, side.partners, side.residuals, other.noise.values)
        self.share(kernels.squared_errors, side, *ratings, squares)
        if self._own_noise:
            side.noise.draw(side.counts, squares, self._rng)
        elif side is self.users:
            side.noise.draw_shared(side.counts.sum(), squares.sum(), self._rng)

    def _draw_ordinal(self) -> None:
        users, edges = self.users, self.edges
        ratings = (users.starts, users.partners, self._level, self._latent, users.residuals)
        noise = (users.noise.values, self.movies.noise.values)
        lines = (edges.values, edges.mean, edges.precision, self._sweeps % 2)
        self.share(ordinal_kernels.draw_ordinal, users, *ratings, *noise, *lines, self._key(), self._key())
        edges.draw_prior(self._rng)

    def _draw_periods(self, move: tuple[float, float], warm: bool) -> None:
        users = self.users
        weights = np.repeat(users.noise.values, users.counts)
        weights *= self.movies.noise.values[users.partners]
        for effects in self.periods:
            squares = np.zeros(len(effects.periods))
            groups = (effects.values, effects.owners, effects.precisions.values, squares)
            kernels.draw_effects(effects.groups, weights, users.residuals, *groups, *move, self._key())
            if warm:
                effects.precisions.draw(effects.periods, squares, self._rng)

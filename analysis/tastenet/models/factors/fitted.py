"""A fitted factor model: predicts any pair, and is stored as plain arrays."""

from dataclasses import dataclass, replace

import numpy as np

from tastenet.data.ratings import Pairs, Scale
from tastenet.errors import InputError
from tastenet.models.factors.periods import FittedPeriods
from tastenet.models.factors.response import Response
from tastenet.models.factors.side_features import leading_directions
from tastenet.store import Stored

STRANGER = -1  # the row number of a user or film that the model has never heard of


@dataclass(frozen=True)
class FittedSide:
    """The users or the films, and one last row for a stranger.

    `vectors` is rows × samples × (the bias, the factors, zeros up to a multiple of 16). `variance` is
    the uncertainty in a row's scores that the samples do not show. A rating's noise variance is the
    product of its user's and its film's `noise`. `shares` is each row's share of all ratings.
    """

    vectors: np.ndarray
    variance: np.ndarray
    noise: np.ndarray
    shares: np.ndarray

    def rows(self, numbers: np.ndarray) -> np.ndarray:
        count = len(self.noise) - 1
        if len(numbers) and not STRANGER <= numbers.min() <= numbers.max() < count:
            raise InputError(f"row numbers must be from 0 to {count - 1}, or {STRANGER} for a stranger")
        return np.where(numbers == STRANGER, count, numbers).astype(np.intp)


@dataclass(frozen=True)
class RatingDistribution:
    """For each pair, the expected rating and the chance of each of `levels`, on the data's scale."""

    mean: np.ndarray
    levels: np.ndarray
    probabilities: np.ndarray


@dataclass(frozen=True)
class PointEstimate:
    """A rating is about a constant + user_bias + movie_bias + user_factors · movie_factors, in stars.

    All are measured from the average rating's user and film. The factors are the leading singular
    vectors of the posterior mean of that product, strongest first.
    """

    user_bias: np.ndarray
    movie_bias: np.ndarray
    user_factors: np.ndarray
    movie_factors: np.ndarray


@dataclass(frozen=True)
class FittedFactors(Stored):
    """`edges` holds where each user, and last a stranger, draws the lines between rating levels."""

    scale: Scale
    response: Response
    users: FittedSide
    movies: FittedSide
    edges: np.ndarray
    periods: list[FittedPeriods]

    def predict(self, pairs: Pairs) -> RatingDistribution:
        """Pairs are row numbers, or STRANGER. With no times, each is taken to be at a usual time."""
        from tastenet.models.factors.kernels import pair_moments

        users, movies = self.users, self.movies
        pairs = replace(pairs, user=users.rows(pairs.user), movie=movies.rows(pairs.movie))
        moments = np.empty((len(pairs), 2))
        pair_moments(pairs.user, pairs.movie, users.vectors, movies.vectors, moments)
        for effects in self.periods:
            moments += effects.moments(pairs)
        score, variance = moments.T
        variance += users.variance[pairs.user] + movies.variance[pairs.movie]
        variance += users.noise[pairs.user] * movies.noise[pairs.movie]
        probabilities = self.response.probabilities(score, variance, self.edges[pairs.user])
        mean = self.scale.clip(self.response.expected(score, probabilities)).astype(np.float32)
        return RatingDistribution(mean, self.response.levels, probabilities)

    def point_estimate(self, rank: int | None = None) -> PointEstimate:
        """One bias and one vector for each user and film (strangers left out), for other models to use."""
        from scipy.sparse.linalg import aslinearoperator

        sides = (self.users, self.movies)
        samples, size = self.users.vectors.shape[1:]
        centres = [np.tensordot(side.shares, side.vectors, 1) for side in sides]
        biases, factors = [], []
        for side, centre, other, of_user in zip(sides, centres, centres[::-1], (True, False), strict=True):
            centred = side.vectors[:-1] - centre
            factors.append(centred[..., 1:].reshape(len(centred), -1))
            bias = centred[..., 0].mean(axis=1) + factors[-1] @ other[:, 1:].ravel() / samples
            usual = sum(part.untimed[:, 0] for part in self.periods if part.of_user == of_user)
            usual = usual + np.zeros_like(side.shares)
            biases.append(bias + usual[:-1] - side.shares @ usual)
        product = aslinearoperator(factors[0]) @ aslinearoperator(factors[1].T)
        right = leading_directions(product, rank or size - 1, np.random.default_rng(0))
        stars = np.float32(np.median(self.response.units(self.edges)) / self.scale.star)
        left = product @ right * (stars / samples)
        balance = np.sqrt(np.linalg.norm(left, axis=0) * np.sqrt(len(right) / len(left), dtype=np.float32))
        left /= np.maximum(balance, np.finfo(np.float32).tiny)
        return PointEstimate(biases[0] * stars, biases[1] * stars, left, right * balance)

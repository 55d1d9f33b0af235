"""The normal posterior of people's weights, given their ratings. For a few people it needs NumPy alone.

A rating, in stars above the overall mean, is weights · the film's features + noise.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from tastenet.models.traits.model import Prior
from tastenet.threads import in_threads, slices

# Imagined typical ratings, which steady what a short list says of...
WATCHING_ROWS = 20  # ...what the person watches
NOISE_ROWS = 8  # ...how much their ratings scatter
FEW_PEOPLE = 16  # are done sooner than numba is imported
PEOPLE_AT_ONCE = 512
BY_ROW = ("watched", "weights", "noise", "variances", "draws", "squares")


@dataclass(frozen=True)
class Rated:
    """Person p rated the next `counts[p]` of `films`."""

    films: np.ndarray
    counts: np.ndarray

    @cached_property
    def starts(self) -> np.ndarray:
        return np.append(0, self.counts.cumsum())

    @cached_property
    def person(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.counts)), self.counts)

    def rows_of(self, people: slice) -> slice:
        return slice(self.starts[people.start], self.starts[people.stop])


class Design:
    """The linear algebra of each person's regression on their films' features, in double precision.

    `reliability` lacks the last row of `features`, that of an UNKNOWN film.
    """

    def __init__(self, features: np.ndarray, reliability: np.ndarray) -> None:
        self.features, self.reliability = features, np.append(reliability, 1)

    def summed(self, rated: Rated, values: np.ndarray) -> np.ndarray:
        """People × features: Xᵀv, for a value for each rating."""
        sums = [values[rows] @ own for rows, own in self._each(rated)]
        return np.reshape(sums, (-1, self.features.shape[1]))  # there may be no people

    def scores(self, rated: Rated, weights: np.ndarray) -> np.ndarray:
        """For each rating, its person's weights · its film's features."""
        return np.vecdot(self.features[rated.films], weights[rated.person])

    def solved(
        self, rated: Rated, precision: np.ndarray, sides: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """With C = (Xᵀ reliability X + precision)⁻¹ for each person: C × each of their `sides` (people ×
        sides × features), the diagonal of each C, and the sum of every C."""
        grams = [own.T * self.reliability[rated.films[rows]] @ own for rows, own in self._each(rated)]
        inverses = np.linalg.inv(np.reshape(grams, (-1, *precision.shape)) + precision)
        return sides @ inverses, inverses.diagonal(0, 1, 2), inverses.sum(axis=0)

    def _each(self, rated: Rated) -> Iterator[tuple[slice, np.ndarray]]:
        return ((slice(*ends), self.features[rated.films[slice(*ends)]]) for ends in pairwise(rated.starts))


@dataclass(frozen=True)
class Posterior:
    """A row for each person. `watched` is how their films' features differ from the usual.

    `variances`, and `covariance`, which is summed over people, are in units of a person's `noise`.
    If asked for, `draws` holds a draw of (weights − their mean), and `squares` each rating's squared
    error under it, over the variance that is expected of that rating.
    """

    watched: np.ndarray
    weights: np.ndarray
    noise: np.ndarray
    variances: np.ndarray
    draws: np.ndarray
    squares: np.ndarray
    covariance: np.ndarray


def posterior(
    features: np.ndarray,
    reliability: np.ndarray,
    prior: Prior,
    rated: Rated,
    above_mean: np.ndarray,
    rng: np.random.Generator | None = None,
) -> Posterior:
    """With `rng`, a draw is made as well."""
    if len(rated.counts) <= FEW_PEOPLE:
        return _posterior(Design(features, reliability), prior, rated, above_mean, rng)
    from tastenet.models.traits.kernels import CompiledDesign

    design, groups = CompiledDesign(features, reliability), slices(len(rated.counts), PEOPLE_AT_ONCE)
    generators = rng.spawn(len(groups)) if rng else None

    def of_group(place: int) -> Posterior:
        rows = rated.rows_of(groups[place])
        own = Rated(rated.films[rows], rated.counts[groups[place]])
        return _posterior(design, prior, own, above_mean[rows], generators[place] if generators else None)

    parts = in_threads(of_group, range(len(groups)))
    by_row = {name: np.concatenate([vars(part)[name] for part in parts]) for name in BY_ROW}
    return Posterior(**by_row, covariance=np.sum([part.covariance for part in parts], axis=0))


def _posterior(
    design: Design, prior: Prior, rated: Rated, above_mean: np.ndarray, rng: np.random.Generator | None
) -> Posterior:
    counts, trust = rated.counts[:, None], design.reliability[rated.films]
    watched = (design.summed(rated, np.ones(len(trust))) - counts * prior.usual) / (counts + WATCHING_ROWS)
    expected = prior.weights + watched @ prior.watching
    error = above_mean - design.scores(rated, expected)
    sides = [design.summed(rated, trust * error)]
    if rng:
        # Noise whose covariance is the posterior's precision gives a draw with no further factorisation.
        kick = design.summed(rated, np.sqrt(trust) * rng.standard_normal(len(trust)))
        sides.append(kick + rng.standard_normal(kick.shape) @ prior.taste_map.precision_root)
    solutions, variances, covariance = design.solved(rated, prior.taste_map.precision, np.stack(sides, 1))
    residual = error - design.scores(rated, solutions[:, 0])
    scatter = np.bincount(rated.person, trust * error * residual, len(counts))
    noise = (scatter + NOISE_ROWS * prior.noise) / (rated.counts + NOISE_ROWS)
    draws = squares = np.empty(0)
    if rng:
        squares = trust * (residual**2 / noise[rated.person] + design.scores(rated, solutions[:, 1]) ** 2)
        draws = solutions[:, 1] * np.sqrt(noise)[:, None]
    return Posterior(watched, expected + solutions[:, 0], noise, variances, draws, squares, covariance)

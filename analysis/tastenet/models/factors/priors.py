"""The priors, which are drawn along with everything else."""

import numpy as np
from scipy.linalg import eigh, solve_triangular
from scipy.special import gammaln

from tastenet.models.factors.side_features import SideFeatures

# First guesses on the latent scale. They count for about as many rows as a vector has coordinates.
BIAS_VARIANCE = 0.1
TASTE_DEVIATION = 0.3  # of the product of a user's and a film's factors, whatever the rank
WEIGHT_SHARE = 0.5
EXTRA_ROWS = 10
SHAPES = np.geomspace(2, 500, 120)
MIN_VARIANCE = 1e-4  # keeps precisions finite when every rating is the same


class Precisions:
    """One precision a row, from Gamma(shape, shape / mean).

    The shape is learned on a grid, and so is the mean unless something else sets the scale.
    """

    def __init__(self, rows: int, mean: float, *, learn_mean: bool, shape: float = 10.0) -> None:
        self.values = np.full(rows, mean, np.float32)
        self.shape, self.mean, self._guess, self._learn_mean = shape, mean, mean, learn_mean

    def draw(self, counts: np.ndarray, squares: np.ndarray, rng: np.random.Generator) -> None:
        """Given the number and the sum of squares of the normal values that each precision governs."""
        known = counts > 0
        rates = self.shape / self.mean + (squares[known] + MIN_VARIANCE * counts[known]) / 2
        drawn = rng.standard_gamma(self.shape + counts[known] / 2) / rates
        if self._learn_mean:
            self.mean = (2 * self._guess + self.shape * drawn.sum()) / rng.gamma(3 + self.shape * len(drawn))
        evidence = (np.log(drawn / self.mean) - drawn / self.mean).sum()
        log_chances = len(drawn) * (SHAPES * np.log(SHAPES) - gammaln(SHAPES)) + SHAPES * evidence
        self.shape = SHAPES[np.argmax(log_chances + rng.gumbel(size=len(SHAPES)))]
        self.values[known], self.values[~known] = drawn, self.mean

    def draw_shared(self, count: int, square: float, rng: np.random.Generator) -> None:
        """One precision for all rows."""
        self.mean = rng.standard_gamma(1 + count / 2) / (
            1 / self._guess + (square + MIN_VARIANCE * count) / 2
        )
        self.values[:] = self.mean


class VectorPrior:
    """vector ~ N(B' features, (scale × Λ)⁻¹), and row f of B ~ N(0, (λ[group of f] Ω)⁻¹).

    Λ and Ω have Wishart priors, and each λ and each row's scale a gamma prior. Rows with no
    ratings take no part.
    """

    def __init__(self, features: SideFeatures, rated: np.ndarray, rank: int) -> None:
        self._features, self._rated = features, rated
        self._guess = np.r_[BIAS_VARIANCE, np.full(rank, TASTE_DEVIATION / np.sqrt(rank))]
        self._weight_precision = np.diag(1 / self._guess)
        self._group_precision = np.ones(features.groups.max() + 1)
        self.precision = np.diag(1 / self._guess)
        self.precision_scale = Precisions(len(rated), 1.0, learn_mean=False)
        self.weights = np.zeros((len(features.groups), rank + 1), np.float32)
        self.means = np.zeros((len(rated), rank + 1), np.float32)

    def draw(self, vectors: np.ndarray, rng: np.random.Generator, warm: bool) -> None:
        features, groups, size = self._features.values, self._features.groups, len(self._guess)
        # With the root on both sides, each product is symmetric, and BLAS forms half of it.
        root = np.sqrt(self.precision_scale.values * self._rated)[:, None]
        scaled = features * root
        self.weights = self._draw_weights(scaled.T @ scaled, scaled.T @ (vectors * root), rng)
        self.means = features @ self.weights
        gaps = vectors - self.means
        scaled = gaps * root
        self.precision = draw_wishart(scaled.T @ scaled, self._rated.sum(), self._guess, rng)
        if warm:
            squares = np.vecdot(gaps @ self.precision.astype(np.float32), gaps)
            self.precision_scale.draw(self._rated * size, squares, rng)
        scatter = self.weights.T * self._group_precision[groups] @ self.weights
        self._weight_precision = draw_wishart(scatter, len(groups), WEIGHT_SHARE * self._guess, rng)
        squares = np.bincount(groups, np.vecdot(self.weights @ self._weight_precision, self.weights))
        self._group_precision = rng.gamma(1 + np.bincount(groups) * size / 2, 1 / (1 + squares / 2))

    def _draw_weights(self, gram: np.ndarray, cross: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        """In bases that make F'F, Λ and Ω diagonal, the entries of B are independent."""
        spread = self._group_precision[self._features.groups] ** -0.5
        strengths, left = np.linalg.eigh(gram * np.outer(spread, spread))
        left *= spread[:, None]
        ratios, right = eigh(self._weight_precision, self.precision)
        precision = np.maximum(strengths, 0)[:, None] + ratios
        mean = left.T @ cross @ (self.precision @ right) / precision
        drawn = mean + rng.standard_normal(mean.shape) / np.sqrt(precision)
        return (left @ drawn @ right.T).astype(np.float32)


def draw_wishart(scatter: np.ndarray, rows: int, guess: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A precision matrix, given the scatter of some rows and a guess at their variances (Bartlett)."""
    size = len(guess)
    strength = size + EXTRA_ROWS
    root = np.linalg.cholesky(scatter + np.diag(guess * strength))
    bartlett = np.tril(rng.standard_normal((size, size)), -1)
    bartlett += np.diag(np.sqrt(rng.chisquare(rows + size + strength - np.arange(size))))
    factor = solve_triangular(root, bartlett, lower=True, trans="T")
    return factor @ factor.T

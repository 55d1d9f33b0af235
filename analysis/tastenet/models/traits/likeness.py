"""Which films are alike, by who rated them and how. This helps to learn traits, and never to predict."""

from dataclasses import dataclass

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.models.factors.side_features import leading_directions

AUDIENCE_DIRECTIONS = 32
TASTE_SPREAD = 0.35  # in stars: about how far taste moves a rating


@dataclass(frozen=True)
class Likeness:
    """A row for each film. `audience` has unit rows; a product of two rows of `taste` is in stars squared.

    Unless `of_ratings`, the audience stands in for taste.
    """

    audience: np.ndarray
    taste: np.ndarray
    of_ratings: bool


def film_likeness(history: Dataset, seed: int, *, factors: bool) -> Likeness:
    """With `factors`, taste comes from the factor model."""
    rows, counts = history.ratings, history.movie_counts
    weights = ((counts[rows.movie] + 10.0) * history.user_counts[rows.user]) ** -0.5
    rated = history.matrix(weights.astype(np.float32))
    directions = leading_directions(rated, AUDIENCE_DIRECTIONS + 1, np.random.default_rng(seed))
    directions = rated.T @ (rated @ directions[:, 1:])  # the first is popularity
    audience = unit_rows(directions / np.linalg.norm(directions, axis=0).clip(1e-9))
    taste = _factors(history, seed) if factors else unit_rows(directions) * TASTE_SPREAD
    return Likeness(audience, taste - np.average(taste, axis=0, weights=counts), factors)


def unit_rows(rows: np.ndarray) -> np.ndarray:
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(1e-9)


def _factors(history: Dataset, seed: int) -> np.ndarray:
    from tastenet.models.factors.fitting import fit_factors
    from tastenet.models.factors.settings import FactorSettings

    settings = FactorSettings(sweeps=50, burn_in=10, likelihood="gaussian", time=False, demographics=False)
    point = fit_factors(history, settings, seed).point_estimate()
    return point.movie_factors * point.user_factors[history.user_counts > 0].std(axis=0)

"""What is known of a user or film apart from the values of its ratings, as dense columns."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from tastenet.data.dataset import Dataset
from tastenet.models.factors.settings import FactorSettings

POWER_STEPS = 2
AGE_BANDS = (18, 25, 35, 45, 55)
MAX_CATEGORIES = 30
DAMPING = 0.35  # a rated film counts for its popularity to the minus this power, and likewise a user


@dataclass(frozen=True)
class SideFeatures:
    """Columns, of which the first is constant. Those in one group share a learned precision."""

    values: np.ndarray
    groups: np.ndarray

    @classmethod
    def joined(cls, rows: int, parts: list[np.ndarray]) -> "SideFeatures":
        parts = [np.ones((rows, 1)), *(part for part in parts if part.shape[1])]
        groups = np.repeat(np.arange(len(parts)), [part.shape[1] for part in parts])
        return cls(np.hstack(parts, dtype=np.float32), groups)


def side_features(
    history: Dataset, settings: FactorSettings, rng: np.random.Generator
) -> tuple[SideFeatures, SideFeatures]:
    """The users' features and the films'."""
    users: list[np.ndarray] = []
    movies: list[np.ndarray] = []
    if settings.implicit and len(history.ratings):
        rated = history.matrix(np.ones(len(history.ratings), np.float32))
        users = _implicit(rated, history.user_counts, history.movie_counts, settings.components, rng)
        movies = _implicit(rated.T, history.movie_counts, history.user_counts, settings.components, rng)
    if settings.demographics:
        users.append(demographics(history.users))
    if settings.characteristics:
        movies += _described(history.characteristics.relevance, settings.components, rng)
        movies.append(_release_years(history.movies["year"].to_numpy(float)))
    joined = SideFeatures.joined
    return joined(history.n_users, users), joined(history.n_movies, movies)


def _activity(counts: np.ndarray) -> np.ndarray:
    """The centred logarithm of the number of ratings.

    Having no ratings is taken to mean new, not obscure, so it counts as average.
    """
    logs = np.log1p(counts) - np.log1p(counts[counts > 0]).mean()
    return (logs * (counts > 0))[:, None] / 2


def _implicit(
    rated: Any, counts: np.ndarray, other: np.ndarray, components: int, rng: np.random.Generator
) -> list[np.ndarray]:
    """Who rated what: each row's activity, and its partners' leading singular vectors, summed."""
    from scipy.sparse import diags_array

    normalised = diags_array(np.maximum(counts, 1).astype(np.float32) ** -0.5) @ rated
    weight = ((other + 10.0) ** -DAMPING).astype(np.float32)
    directions = leading_directions(normalised @ diags_array(weight), components, rng) * weight[:, None]
    size = _typical_length((normalised @ directions)[counts > 0])
    # Centred, so that a history of usual films scores zero however short it is.
    directions -= (other / other.sum()).astype(np.float32) @ directions
    directions /= size
    return [_activity(counts), *_octaves(normalised @ directions)]


def _described(relevance: np.ndarray, components: int, rng: np.random.Generator) -> list[np.ndarray]:
    """Principal components of the characteristics, and a flag for the films that have any."""
    covered = relevance.any(axis=1)
    if not covered.any():
        return []
    centred = relevance[covered]
    centred -= centred.mean(axis=0)
    known = centred @ leading_directions(centred, components, rng)
    scores = np.zeros((len(relevance), known.shape[1]), np.float32)
    scores[covered] = known / _typical_length(known)
    return [(covered - covered.mean())[:, None], *_octaves(scores)]


def _release_years(years: np.ndarray) -> np.ndarray:
    """Smooth steps at quantiles of the year, so that near years share a prior mean."""
    known = np.isfinite(years)
    if not known.any():
        return np.zeros((len(years), 0))
    knots = np.unique(np.quantile(years[known], np.linspace(0.05, 0.95, 8)))
    steps = np.tanh((years[:, None] - knots) / 4) / 4
    return np.nan_to_num(steps - steps[known].mean(axis=0))


def demographics(users: pd.DataFrame) -> np.ndarray:
    """Centred flags, so that zeros describe a user of whom nothing is known."""
    columns = [np.zeros((len(users), 0))]
    for name in users.columns.intersection(["gender", "age", "occupation"]):
        known = users[name].notna().to_numpy()
        if not known.any():
            continue
        if name == "age":
            flags = users[name].to_numpy(float, na_value=np.nan)[:, None] >= AGE_BANDS
        else:
            codes = pd.factorize(users[name], sort=True)[0]
            flags = codes[:, None] == np.argsort(-np.bincount(codes[known]), kind="stable")[:MAX_CATEGORIES]
        columns.append((flags - flags[known].mean(axis=0)) * known[:, None])
    return np.hstack(columns)


def leading_directions(matrix: Any, count: int, rng: np.random.Generator) -> np.ndarray:
    """Close to the leading right singular vectors, by randomised subspace iteration."""
    basis = rng.standard_normal((matrix.shape[1], min(count, *matrix.shape)), np.float32)
    for _ in range(POWER_STEPS):
        basis = np.linalg.qr(matrix.T @ (matrix @ basis))[0]
    scores = (matrix @ basis).astype(np.float64)
    return basis @ np.linalg.eigh(scores.T @ scores)[1][:, ::-1].astype(np.float32)


def _octaves(scores: np.ndarray) -> list[np.ndarray]:
    """Components in groups of doubling size, since leading ones may deserve another precision."""
    return np.split(scores, 4 * 2 ** np.arange(10), axis=1)


def _typical_length(rows: np.ndarray) -> float:
    return float(np.sqrt(np.square(rows).sum(dtype=np.float64) / len(rows))) or 1.0

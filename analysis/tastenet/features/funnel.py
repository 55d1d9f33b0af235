"""Study A's funnel, from every characteristic to a few ranked candidates."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from pydantic import Field

from tastenet.compiled import compiled
from tastenet.data.characteristics import Characteristics
from tastenet.data.dataset import Dataset
from tastenet.data.splits import random_rows, random_users
from tastenet.features.discretise import tertiles
from tastenet.features.labels import UNLABELLED, Labels
from tastenet.features.merging import correlations, group_labels, label_agreement, merge
from tastenet.features.profiles import Profiles
from tastenet.settings import StrictSettings

CORRELATION_ROWS = 20_000  # enough to know a correlation or a tertile to about 0.01


class FunnelSettings(StrictSettings):
    merge_similarity: float = 0.7
    merge_correlation: float = 0.7
    together: list[list[str]] = Field(default_factory=list)
    apart: list[list[str]] = Field(default_factory=list)
    present_from: float = Field(0.25, gt=0, le=1)
    min_coverage: float = Field(0.01, ge=0, le=1)
    variation_share: float = Field(0.75, gt=0, le=1)
    max_correlation: float = Field(0.9, gt=0, le=1)
    candidates: int = Field(15, gt=0)
    screening_rows: int = Field(1_000_000, gt=0)


@dataclass(frozen=True)
class Funnel:
    """`candidates` are in order of `information` with the label, in nats."""

    candidates: Characteristics
    information: np.ndarray
    survivors: dict[str, int]
    merges: dict[str, list[str]]


def run_funnel(
    history: Dataset, vectors: Mapping[str, np.ndarray], labels: Labels, seed: int, settings: FunnelSettings
) -> Funnel:
    films = history.characteristics
    survivors = {"all": len(films.names)}
    similarity, correlation = label_agreement(films, vectors)
    # Opposites such as "good acting" and "bad acting" embed close together, but do not correlate.
    mergeable = (similarity >= settings.merge_similarity) & (correlation >= settings.merge_correlation)
    films, merges = merge(
        films, group_labels(films.names, similarity, mergeable, settings.together, settings.apart)
    )
    survivors["merged"] = len(films.names)

    present = (films.relevance >= settings.present_from).sum(axis=0)
    films = films.columns(np.flatnonzero(present >= max(1, settings.min_coverage * films.covered().sum())))
    survivors["coverage"] = len(films.names)

    sample = _some_users(history, settings.screening_rows, seed)
    profiles = Profiles.of(sample, films.relevance)
    # Unweighted, the rarest characteristics would vary most, by chance alone.
    weighted = profiles.preference * np.sqrt(profiles.evidence)
    variation = weighted.std(axis=0) if sample.n_users else np.zeros(len(films.names))
    varied = np.argsort(-variation, kind="stable")[: int(np.ceil(settings.variation_share * len(variation)))]
    survivors["variation"] = len(varied)

    preference, relevance = (
        matrix.take(varied, axis=1) for matrix in (profiles.preference, profiles.relevance)
    )
    few = sample.ratings[
        random_rows(sample, CORRELATION_ROWS / max(1, len(sample.ratings)), seed, "screening")
    ]
    features = preference[few.user] * relevance[few.movie]
    label = labels.of("preference", sample, sample.ratings)
    rows = sample.ratings[label != UNLABELLED]
    counts = _count_levels(
        preference, relevance, rows.user, rows.movie, label[label != UNLABELLED], tertiles(features)
    )
    information = mutual_information(counts.T)
    kept = _uncorrelated(
        np.argsort(-information, kind="stable"), correlations(features), settings.max_correlation
    )
    survivors["correlation"] = len(kept)

    kept = kept[: settings.candidates]
    survivors["information"] = len(kept)
    return Funnel(films.columns(varied[kept]), information[kept], survivors, merges)


def mutual_information(counts: np.ndarray) -> np.ndarray:
    """In nats, between the last two axes of a table of counts."""
    joint = counts / counts.sum(axis=(-2, -1), keepdims=True).clip(1e-300)
    independent = joint.sum(axis=-1, keepdims=True) * joint.sum(axis=-2, keepdims=True)
    ratio = np.divide(joint, independent, out=np.ones_like(joint), where=joint > 0)
    return (joint * np.log(ratio)).sum(axis=(-2, -1))


def _some_users(history: Dataset, rows: int, seed: int) -> Dataset:
    """Whole users, at random, up to about this many rows: the screens' cost then stops growing."""
    if len(history.ratings) <= rows and history.user_counts.all():
        return history
    users = random_users(history, seed, "screening")
    counts = history.user_counts[users]
    chosen = np.zeros(history.n_users, bool)
    chosen[users[counts.cumsum() - counts < rows]] = True
    return history.keep(chosen[history.ratings.user]).compact(keep_films=True)


def _uncorrelated(best_first: np.ndarray, correlation: np.ndarray, limit: float) -> list[int]:
    """Of two correlated features, the less informative is dropped."""
    kept, blocked = [], np.zeros(len(best_first), bool)
    for column in best_first:
        if not blocked[column]:
            kept.append(int(column))
            blocked |= np.abs(correlation[column]) > limit
    return kept


@compiled()
def _count_levels(
    preference: np.ndarray,
    relevance: np.ndarray,
    user: np.ndarray,
    movie: np.ndarray,
    label: np.ndarray,
    thresholds: np.ndarray,
) -> np.ndarray:
    """Rows by label, level and feature, without ever holding a rows × features matrix."""
    counts = np.zeros((2, 3, preference.shape[1]), np.int32)
    lower, upper = thresholds[0], thresholds[1]
    for row in range(len(user)):
        likes, has = preference[user[row]], relevance[movie[row]]
        low, medium, high = counts[label[row], 0], counts[label[row], 1], counts[label[row], 2]
        for column in range(len(likes)):
            value = likes[column] * has[column]
            below, above = np.int32(value < lower[column]), np.int32(value > upper[column])
            low[column] += below
            medium[column] += 1 - below - above
            high[column] += above
    return counts

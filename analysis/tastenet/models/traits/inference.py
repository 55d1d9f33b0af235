"""Checks users' tags against like films, and infers the moods that nobody tagged.

A kernel ridge regression gives each film the rate at which films like it carry each label. A film that
is in the regression gets its leave-one-out rate, so that no tag can vouch for itself.
"""

from dataclasses import replace

import numpy as np

from tastenet.data.characteristics import genre_flags
from tastenet.data.dataset import Dataset
from tastenet.models.traits.likeness import Likeness, unit_rows
from tastenet.models.traits.vocabulary import Vocabulary

MAX_FILMS = 2500  # the most tagged ones; the regression costs their number cubed
HALF_TAGGED = 10  # a film with this many tags is taken to have half of those that would suit it
PENALTY = 1.5
LEAST_AUC = 0.8  # like films must find a label this well before it is inferred or, if unlisted, used
LEAST_FILMS = 8
LEAST_RATINGS = 20  # with fewer, a film's likeness to others is mostly noise
INFERRED_LIFT, TAGGED_LIFT = 3.0, 1.5  # how far above its usual rate a label's rate must be
UNDISPUTED = 0.85  # a tag that is nearly the film's commonest needs no support from like films


def checked_and_inferred(
    labels: Vocabulary, history: Dataset, likeness: Likeness, least_rate: float | None
) -> Vocabulary:
    """Drops the tags that like films do not support. With `least_rate`, adds moods that they often have."""
    tags = np.count_nonzero(history.characteristics.relevance, axis=1) * (history.movie_counts > 0)
    known = np.argsort(-tags, kind="stable")[: min(MAX_FILMS, np.count_nonzero(tags))]
    if len(known) < 2 * LEAST_FILMS:
        return labels
    given, exposure = labels.relevance > 0, tags[known] / (tags[known] + HALF_TAGGED)
    usual = given[known].sum(axis=0) / exposure.sum()
    rate = (
        _rates(_positions(history, likeness), known, given[known] / exposure[:, None] - usual, exposure)
        + usual
    )
    findable = (_auc(rate[known], given[known]) >= LEAST_AUC) & (given[known].sum(axis=0) >= LEAST_FILMS)

    listed = labels.sorts != "unlisted"
    supported = (rate >= TAGGED_LIFT * usual) & (listed | findable) & (labels.sorts != "names")
    kept = given & (~labels.tagged | supported | ((labels.relevance >= UNDISPUTED) & (listed | findable)))
    relevance = np.where(labels.tagged, 0.7 + 0.3 * labels.relevance, labels.relevance) * kept
    inferred = np.zeros_like(given)
    if least_rate is not None:
        inferred = ~given & (rate >= np.maximum(least_rate, INFERRED_LIFT * usual))
        inferred &= findable & (labels.sorts == "moods") & (history.movie_counts >= LEAST_RATINGS)[:, None]
        relevance[inferred] = 0.8 * np.minimum(rate[inferred], 1) ** 0.25
    return replace(labels, relevance=relevance, tagged=labels.tagged & kept, inferred=inferred)


def _positions(history: Dataset, likeness: Likeness) -> np.ndarray:
    genres = genre_flags(history.movies).to_numpy(np.float32)
    return unit_rows(
        np.hstack([likeness.audience, unit_rows(likeness.taste), unit_rows(genres)], dtype=np.float32)
    )


def _rates(positions: np.ndarray, known: np.ndarray, target: np.ndarray, weight: np.ndarray) -> np.ndarray:
    from scipy.linalg import inv

    def kernel(rows: np.ndarray) -> np.ndarray:
        return np.exp(2 * (rows @ positions[known].T - 1))

    inverse = inv(kernel(positions[known]) + np.diag(PENALTY / weight), assume_a="pos", check_finite=False)
    dual = (inverse @ target).astype(np.float32)
    rates = np.vstack([kernel(rows) @ dual for rows in np.array_split(positions, -(-len(positions) // 4000))])
    rates[known] = target - dual / inverse.diagonal()[:, None]
    return rates


def _auc(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Of each column."""
    ranks, positives = scores.argsort(axis=0).argsort(axis=0), truth.sum(axis=0)
    wins = (ranks * truth).sum(axis=0) - positives * (positives - 1) / 2
    return wins / (positives * (len(truth) - positives)).clip(1)

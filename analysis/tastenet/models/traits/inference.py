"""Checks users' tags against the rest of what is known of a film, and infers the moods that nobody tagged.

A logistic regression for each label predicts it from the film's audience, factors, genres and other
tags, allowing for how much the film was tagged at all. A film that is in the regression gets its
leave-one-out chance, so that no tag can vouch for itself.
"""

from dataclasses import replace

import numpy as np

from tastenet.data.characteristics import genre_flags
from tastenet.data.dataset import Dataset
from tastenet.models.traits.lexicon import INFERABLE
from tastenet.models.traits.likeness import Likeness
from tastenet.models.traits.people import sigmoid
from tastenet.models.traits.settings import TraitSettings
from tastenet.models.traits.vocabulary import Vocabulary
from tastenet.threads import in_threads

MAX_FILMS = 3000  # in a regression: the most tagged ones
WELL_TAGGED = 20  # a label's rate is its chance of being among this many tags of the film
TAG_DIRECTIONS = 24
PENALTY = 2.0
SETTLED = 0.5  # in log odds: Newton's next step would be about a tenth of this
LEAST_AUC = 0.8  # a label must be found this well before it is inferred or, if unlisted, used
LEAST_FILMS, LEAST_TO_INFER = 8, 25  # tagged films that a label needs to be checked, and to be inferred
THEME_FACTOR = 3.5  # how many times a mood's least rate a theme needs
LEAST_RATINGS = 20  # with fewer, a film's likeness to others is mostly noise
# A tag stands if (its relevance, its rate over the label's mean rate) reach both numbers of a pair.
# People tag facts in jest and by mistake ("time travel" on Titanic), so those need more.
SUPPORT_OF_MOODS = ((0.0, 1.0), (0.85, 0.4))
SUPPORT_OF_FACTS = ((0.0, 5.0), (0.45, 2.0), (0.85, 0.4))
SUPPORT_OF_NAMES = ((0.7, 0.4),)


def checked_and_inferred(
    labels: Vocabulary, history: Dataset, likeness: Likeness, settings: TraitSettings
) -> Vocabulary:
    """Drops the tags that nothing supports, and adds the moods that films like this one often have."""
    tags = np.count_nonzero(history.characteristics.relevance, axis=1) * (history.movie_counts > 0)
    known = np.argsort(-tags, kind="stable")[: min(MAX_FILMS, np.count_nonzero(tags))]
    given, listed = labels.relevance > 0, labels.sorts != "unlisted"
    # A rare label cannot be checked. Where there are few tags in all, that is every label.
    checked = np.flatnonzero(labels.tagged.any(axis=0) & (given[known].sum(axis=0) >= LEAST_FILMS))
    rate, usual = np.zeros(given.shape, np.float32), np.zeros(len(listed), np.float32)
    findable = np.zeros(len(listed), bool)
    if len(checked):
        rate[:, checked] = _rates(given, checked, tags, known, _film_features(history, likeness))
        own = rate[np.ix_(known, checked)]
        usual[checked] = own.mean(axis=0)
        findable[checked] = _auc(own, given[np.ix_(known, checked)]) >= LEAST_AUC

    def supported(pairs: tuple[tuple[float, float], ...]) -> np.ndarray:
        return np.any([(labels.relevance >= least) & (rate >= lift * usual) for least, lift in pairs], axis=0)

    inferable = np.isin(labels.sorts, INFERABLE)
    of_facts = np.where(labels.sorts == "names", supported(SUPPORT_OF_NAMES), supported(SUPPORT_OF_FACTS))
    stands = np.where(inferable, supported(SUPPORT_OF_MOODS), of_facts) & (listed | findable)
    kept = given & (stands | ~labels.tagged)
    relevance = np.where(labels.tagged, 0.7 + 0.3 * labels.relevance, labels.relevance) * kept
    least_rate = settings.least_rate * np.where(labels.sorts == "themes", THEME_FACTOR, 1)
    # The more tags a film has, the more it means that this one is not among them.
    rate /= np.sqrt(np.maximum(tags / WELL_TAGGED, 1), dtype=np.float32)[:, None]
    inferred = ~given & (rate >= np.maximum(least_rate, settings.least_lift * usual)) & settings.infer
    findable &= given[known].sum(axis=0) >= LEAST_TO_INFER
    inferred &= findable & inferable & (history.movie_counts >= LEAST_RATINGS)[:, None]
    relevance[inferred] = 0.8 * rate[inferred] ** 0.25
    return replace(labels, relevance=relevance, tagged=labels.tagged & kept, inferred=inferred)


def _film_features(history: Dataset, likeness: Likeness) -> np.ndarray:
    length = (
        np.sqrt(np.average((likeness.taste**2).sum(axis=1), weights=np.sqrt(history.movie_counts))) + 1e-9
    )
    parts = [likeness.audience, 2.5 * likeness.taste / length, genre_flags(history.movies).to_numpy(float)]
    return np.hstack(parts, dtype=np.float32)


def _rates(
    given: np.ndarray, columns: np.ndarray, tags: np.ndarray, known: np.ndarray, features: np.ndarray
) -> np.ndarray:
    """Films × these columns of `given`."""
    others = given * (3 * np.outer(tags + 3.0, given.sum(axis=0) + 10.0) ** -0.2).astype(np.float32)
    centred = others[known] - others[known].mean(axis=0)
    directions = np.linalg.eigh(centred.T @ centred)[1][:, -TAG_DIRECTIONS:]
    design = np.hstack(
        [np.ones((len(tags), 1)), np.zeros((len(tags), 1)), features, others @ directions], dtype=np.float32
    )
    of_tags = slice(-directions.shape[1], None)

    def rate(column: int) -> np.ndarray:
        own, label = design[known], given[known, column]
        own[:, 1] = 2 * np.log((1 + tags[known] - label) / (1 + WELL_TAGGED))
        own[:, of_tags] -= np.outer(others[known, column], directions[column])
        weights, left_out = _logistic(own, label)
        odds = design @ weights - others[:, column] * (directions[column] @ weights[of_tags])
        odds[known] = left_out - own[:, 1] * weights[1]
        return sigmoid(odds)

    return np.column_stack(in_threads(rate, columns))


def _logistic(design: np.ndarray, label: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Ridge logistic regression by Newton's method, and each row's approximate leave-one-out log odds."""
    penalty = np.diag(np.r_[1e-3, np.full(design.shape[1] - 1, PENALTY)])
    weights, scaled = np.zeros(design.shape[1], np.float32), np.empty_like(design)
    weights[0] = np.log(label.mean())
    odds = design @ weights
    for _ in range(6):
        chance = sigmoid(odds)
        np.multiply(design, np.sqrt(chance * (1 - chance))[:, None], out=scaled)
        information = scaled.T @ scaled + penalty
        step = np.linalg.solve(information, (label - chance) @ design - penalty @ weights).astype(np.float32)
        move = design @ step
        share = 1 / max(1, np.abs(move).max() / 5)
        weights += share * step
        odds += share * move
        if np.abs(move).max() < SETTLED:
            break
    leverage = np.vecdot(np.matmul(design, np.linalg.inv(information).astype(np.float32), out=scaled), design)
    return weights, odds - leverage * (label - sigmoid(odds)) / (1 - leverage * chance * (1 - chance))


def _auc(scores: np.ndarray, truth: np.ndarray) -> np.ndarray:
    """Of each column."""
    ranks, positives = scores.argsort(axis=0).argsort(axis=0), truth.sum(axis=0)
    wins = (ranks * truth).sum(axis=0) - positives * (positives - 1) / 2
    return wins / (positives * (len(truth) - positives)).clip(1)

"""Each user's mean residual rating on the films that have each label."""

import numpy as np

from tastenet.models.rivals.background import Background
from tastenet.models.traits.vocabulary import given_labels

SHRINKAGE = 8


def common_labels(background: Background, count: int) -> np.ndarray:
    """Films × labels: the relevance of the given labels that vary most over the ratings."""
    history = background.history
    relevance, shares = given_labels(history).relevance, history.movie_counts / len(history.ratings)
    variance = shares @ relevance**2 - (shares @ relevance) ** 2
    return np.ascontiguousarray(relevance[:, np.argsort(-variance, kind="stable")[:count]])


def label_profiles(background: Background, relevance: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Users × labels: the shrunk mean, and the number of films behind it."""
    history = background.history
    films = history.matrix(np.ones(len(history.ratings), np.float32)) @ relevance
    return history.matrix(background.residual) @ relevance / (films + SHRINKAGE), films

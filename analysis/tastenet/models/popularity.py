"""The same list for everyone: the films with the most likes, less those that the user has rated."""

import numpy as np

from tastenet.models.contract import NO_FILM, Prediction, Problem
from tastenet.settings import StrictSettings

TASKS = ("ranking",)


def predict(problem: Problem, settings: StrictSettings | None = None) -> Prediction:
    history = problem.history
    likes = np.bincount(history.ratings.movie, problem.history_labels(), history.n_movies)
    order, length = np.argsort(-likes, kind="stable"), problem.list_length
    place = np.argsort(order)[history.ratings.movie]
    # Each film that a user has rated moves the places from its own onward down by one.
    user, place = (part[np.lexsort((place, history.ratings.user))] for part in (history.ratings.user, place))
    unseen_before = place - (np.arange(len(place)) - history.user_starts[user])
    skipped = np.zeros((history.n_users, length + 1), np.int32)
    np.add.at(skipped, (user, np.minimum(unseen_before, length)), 1)
    places = np.arange(length) + skipped[:, :length].cumsum(axis=1)
    return Prediction(np.append(order, NO_FILM).astype(np.int32)[np.minimum(places, len(order))])

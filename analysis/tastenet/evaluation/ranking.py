"""Scores of ranked lists, for users with a liked film in the holdout."""

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs
from tastenet.evaluation.bootstrap import Bootstrap, ratio, recentred
from tastenet.models.contract import LIST_LENGTH, NO_FILM
from tastenet.models.lists import list_gains


def ranking_metrics(
    history: Dataset, liked: Pairs, lists: np.ndarray, bootstrap: Bootstrap, cutoff: int = LIST_LENGTH
) -> dict[str, np.ndarray]:
    """The scores of the first ten places, and of the first `cutoff`."""
    metrics = {}
    for length in dict.fromkeys([LIST_LENGTH, cutoff]):
        for name, draws in _list_metrics(history, liked, lists[:, :length], bootstrap).items():
            bare = length == LIST_LENGTH and name in ("coverage", "novelty")
            metrics[name if bare else f"{name}@{length}"] = draws
    return metrics


def _list_metrics(
    history: Dataset, liked: Pairs, lists: np.ndarray, bootstrap: Bootstrap
) -> dict[str, np.ndarray]:
    """nDCG and recall; coverage, the share of films on any list; novelty, -log2 of a film's reach."""
    from scipy.sparse import csc_array

    users, ndcg, recall = list_gains(lists, liked)
    lists = lists[users]
    filled = lists != NO_FILM
    information = -np.log2((history.movie_counts + 1) / (history.n_users + 1))[lists] * filled
    sums = bootstrap.over_users(np.column_stack([ndcg, recall, information.sum(axis=1), filled.sum(axis=1)]))
    # By column, so that the product reads the users' weights in order.
    listed = csc_array(
        (np.ones(filled.sum(), np.float32), (lists[filled], np.nonzero(filled)[0])),
        shape=(history.n_movies, len(users)),
    )
    return {
        "ndcg": sums[0] / len(users),
        "recall": sums[1] / len(users),
        "coverage": recentred((listed @ bootstrap.weights > 0).mean(axis=0)),
        "novelty": ratio(sums[2], sums[3]),
    }

"""The gain of ranked lists. Models use it on validation rows, and the evaluator on the holdout."""

import numpy as np

from tastenet.data.ratings import Pairs


def list_gains(lists: np.ndarray, liked: Pairs) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The users who have a liked pair, and the nDCG and recall of each one's list."""
    keys = np.sort(liked.keys())
    counts = np.bincount(liked.user)
    users, relevant, length = np.flatnonzero(counts), counts[counts > 0], lists.shape[1]
    listed = Pairs(np.repeat(users, length), lists[users].ravel()).keys()
    hits = (keys.take(np.searchsorted(keys, listed), mode="clip") == listed).reshape(-1, length)
    discount = 1 / np.log2(np.arange(length) + 2)
    ideal = discount.cumsum()[np.minimum(relevant, length) - 1]
    return users, hits @ discount / ideal, hits.sum(axis=1) / relevant

"""The map of taste: a sparse Gaussian Bayesian network, in which each taste depends on a few others."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class TasteMap:
    """taste[k] = Σ links[k, j] × taste[j] + noise with variance `variances[k]`. Most links are zero."""

    links: np.ndarray
    variances: np.ndarray

    @cached_property
    def precision_root(self) -> np.ndarray:
        return (np.eye(len(self.links)) - self.links) / np.sqrt(self.variances)[:, None]

    @cached_property
    def precision(self) -> np.ndarray:
        return self.precision_root.T @ self.precision_root

    @cached_property
    def covariance(self) -> np.ndarray:
        return np.linalg.inv(self.precision)

    @classmethod
    def fit(cls, covariance: np.ndarray, parents: int) -> "TasteMap":
        """Tastes that say most of the others come first. Each takes its parents among the earlier ones."""
        links, variances = np.zeros_like(covariance), np.empty(len(covariance))
        order = _most_telling_first(covariance)
        for place, child in enumerate(order):
            chosen = _best_predictors(covariance, child, order[:place], min(parents, place))
            weights = np.linalg.solve(covariance[np.ix_(chosen, chosen)], covariance[chosen, child])
            links[child, chosen] = weights
            variances[child] = covariance[child, child] - weights @ covariance[chosen, child]
        return cls(links, variances)


def _best_predictors(covariance: np.ndarray, child: int, candidates: list[int], count: int) -> list[int]:
    """Forward selection. Row k of `explained` is what the k-th choice adds to a Cholesky factor."""
    explained, free, chosen = np.zeros((count, len(covariance))), np.array(candidates, np.intp), list[int]()
    with_child, variance = covariance[child].copy(), covariance.diagonal().copy()
    for step in range(count):
        best = free[np.argmax(with_child[free] ** 2 / variance[free])]
        explained[step] = (covariance[best] - explained[:, best] @ explained) / np.sqrt(variance[best])
        with_child -= explained[step, child] * explained[step]
        variance -= explained[step] ** 2
        free = free[free != best]
        chosen.append(int(best))
    return chosen


def _most_telling_first(covariance: np.ndarray) -> list[int]:
    partial = covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    order, rest = [], list(range(len(covariance)))
    while rest:
        explained = (partial[np.ix_(rest, rest)] ** 2).sum(axis=1) / partial[rest, rest]
        order.append(rest.pop(np.argmax(explained)))
        known = partial[order[-1]]
        partial = partial - np.outer(known, known) / known[order[-1]]
    return order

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
    def precision(self) -> np.ndarray:
        residual = np.eye(len(self.links)) - self.links
        return residual.T / self.variances @ residual

    @cached_property
    def covariance(self) -> np.ndarray:
        return np.linalg.inv(self.precision)

    @classmethod
    def fit(cls, covariance: np.ndarray, parents: int) -> "TasteMap":
        """Tastes that say most of the others come first. Each takes its parents among the earlier ones."""
        links, variances = np.zeros_like(covariance), np.empty(len(covariance))
        order = _most_telling_first(covariance)
        for place, child in enumerate(order):
            partial, chosen, earlier = covariance.copy(), list[int](), order[:place]
            for _ in range(min(parents, place)):
                chosen.append(
                    earlier.pop(np.argmax(partial[child, earlier] ** 2 / partial[earlier, earlier]))
                )
                partial = _given(partial, chosen[-1])
            links[child, chosen] = np.linalg.solve(
                covariance[np.ix_(chosen, chosen)], covariance[chosen, child]
            )
            variances[child] = partial[child, child]
        return cls(links, variances)


def _most_telling_first(covariance: np.ndarray) -> list[int]:
    partial = covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    order, rest = [], list(range(len(covariance)))
    while rest:
        explained = (partial[np.ix_(rest, rest)] ** 2).sum(axis=1) / partial[rest, rest]
        order.append(rest.pop(np.argmax(explained)))
        partial = _given(partial, order[-1])
    return order


def _given(covariance: np.ndarray, known: int) -> np.ndarray:
    return covariance - np.outer(covariance[known], covariance[known]) / covariance[known, known]

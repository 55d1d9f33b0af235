"""Chooses the catalogue's traits among the labels, and each film's among its candidates."""

import numpy as np

RIDGE = 0.002  # a label on fewer than about this share of the ratings is worth little
OVERLAP = 0.5  # a film has room for only a few labels, so one that overlaps another is still of some use
MAX_STRENGTH = 3.0
MIN_STRENGTH = 0.1  # a fainter trait is not worth saying


def telling_labels(relevance: np.ndarray, taste: np.ndarray, shares: np.ndarray, count: int) -> np.ndarray:
    """Forward selection of the columns of `relevance` that explain most of the variance in `taste`.

    Both have a row for each film, and `shares` holds each film's share of the ratings.
    """
    weighted = (relevance - (shares @ relevance).astype(np.float32)) * np.sqrt(shares, dtype=np.float32)[
        :, None
    ]
    gram = (weighted.T @ weighted).astype(float)
    cross = (weighted.T @ (taste * np.sqrt(shares)[:, None]).astype(np.float32)).astype(float)
    variance, free = gram.diagonal().copy(), gram.diagonal() > 1e-9
    chosen = []
    for _ in range(min(count, free.sum())):
        best = int(np.argmax(np.where(free, (cross**2).sum(axis=1) / (gram.diagonal() + RIDGE), -1)))
        slopes = gram[best] / (gram[best, best] + RIDGE + OVERLAP * variance[best])
        cross -= np.outer(slopes, cross[best])
        gram -= np.outer(slopes, gram[best])
        free[best] = False
        chosen.append(best)
    return np.array(chosen, np.intp)


def sparse_strengths(gram: np.ndarray, target: np.ndarray, allowed: np.ndarray, keep: int) -> np.ndarray:
    """For each film, minimises x'Gx / 2 - t'x. Column 0, the quality, is free; the rest are strengths.

    At most `keep` of the `allowed` strengths are positive. Backward elimination removes, one at a time,
    the strength whose loss costs least.
    """
    active = np.column_stack([np.ones(len(target), bool), allowed])
    values = _descend(gram, target, active, np.zeros_like(target))
    for most in range(allowed.shape[1] - 1, keep - 1, -1):
        active[:, 1:] &= values[:, 1:] > 0
        films = np.flatnonzero(active[:, 1:].sum(axis=1) > most)
        used = active[films]
        system = np.where(used[:, :, None] & used[:, None], gram[films], np.eye(gram.shape[1]))
        cost = np.where(used, values[films] ** 2 / np.linalg.inv(system).diagonal(0, 1, 2), np.inf)
        active[films, 1 + cost[:, 1:].argmin(axis=1)] = False
        values[films] = _descend(gram[films], target[films], active[films], values[films])
    values[:, 1:] *= values[:, 1:] >= MIN_STRENGTH
    return values


def _descend(gram: np.ndarray, target: np.ndarray, active: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Coordinate descent within the bounds on a strength."""
    from tastenet.models.traits.kernels import descend

    values = values * active
    descend(gram, target, active * MAX_STRENGTH, values)
    return values

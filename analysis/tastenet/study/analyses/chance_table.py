"""The chance of a like for every setting of study A's parents, some of which may be unknown."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tastenet.evaluation.bootstrap import Estimate
from tastenet.features.discretise import LEVELS
from tastenet.models.networks.estimation import bdeu_posterior

UNKNOWN = len(LEVELS)
Z95 = 1.959964  # standard deviations that hold 95% of a normal distribution


@dataclass(frozen=True)
class ChanceTable:
    """`counts` has an axis for each parent and a last one for dislikes and likes.

    An unknown parent is averaged over as it occurs in history. Treating the parents as independent, as the
    network's graph does, would give most weight to combinations that hardly occur.
    """

    parents: list[str]
    counts: np.ndarray
    equivalent_sample_size: float

    @cached_property
    def rows(self) -> np.ndarray:
        """History rows in each setting. Each axis has a place for each level, and then UNKNOWN."""
        return _with_unknown(self.counts).sum(axis=-1)

    @cached_property
    def chance(self) -> np.ndarray:
        posterior = _with_unknown(bdeu_posterior(self.counts, self.equivalent_sample_size))
        return posterior[..., 1] / posterior.sum(axis=-1)

    @cached_property
    def interval(self) -> tuple[np.ndarray, np.ndarray]:
        """Wilson's, from the counts. The prior is so weak in a cell that its credible interval would call
        one dislike proof."""
        likes, rows = _with_unknown(self.counts)[..., 1], self.rows
        centre = (likes + Z95**2 / 2) / (rows + Z95**2)
        reach = Z95 * np.sqrt(likes * (rows - likes) / rows.clip(1) + Z95**2 / 4) / (rows + Z95**2)
        low, high = (centre - reach).clip(0), (centre + reach).clip(max=1)
        return np.minimum(low, self.chance), np.maximum(high, self.chance)

    def at(self, levels: Mapping[int, int]) -> Estimate:
        """With the parents in these places at these levels, and the rest unknown."""
        cell = tuple(levels.get(place, UNKNOWN) for place in range(len(self.parents)))
        return Estimate(*(float(part[cell]) for part in (self.chance, *self.interval)))

    def full_settings(self) -> pd.DataFrame:
        """The network's own table: a row for each combination of levels."""
        known = (slice(UNKNOWN),) * len(self.parents)
        levels = np.array(LEVELS)[np.indices(self.counts.shape[:-1]).reshape(len(self.parents), -1).T]
        columns = zip(("rows", "value", "low", "high"), (self.rows, self.chance, *self.interval), strict=True)
        return pd.DataFrame(
            {"levels": [" ".join(row) for row in levels]}
            | {name: part[known].ravel() for name, part in columns}
        )


def _with_unknown(table: np.ndarray) -> np.ndarray:
    for axis in range(table.ndim - 1):
        table = np.concatenate([table, table.sum(axis=axis, keepdims=True)], axis=axis)
    return table

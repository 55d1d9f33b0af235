"""What a network says for every setting of its nodes, with intervals and the counts behind it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from tastenet.features.discretise import UNOBSERVED
from tastenet.models.networks.network import Network

PER_UNIT = 10_000  # the page holds chances as whole numbers of this


@dataclass(frozen=True)
class Reading:
    """`draws` holds the chance of a like under each draw of the label's table, shaped like `count`:
    an axis for each input, whose last place is "unknown"."""

    network: Network
    draws: np.ndarray
    count: np.ndarray

    @classmethod
    def of(cls, network: Network, tables: Sequence[np.ndarray], rows: np.ndarray) -> "Reading":
        """`rows` counts training rows by each input's state. An extra last place holds those without one."""
        others, target = network.nodes[:-1], network.target
        variants = (replace(network, nodes=(*others, replace(target, table=table))) for table in tables)
        for axis, node in enumerate(others[: network.n_inputs]):
            stated = rows.take(range(len(node.states)), axis=axis)
            rows = np.concatenate([stated, rows.sum(axis=axis, keepdims=True)], axis=axis)
        return cls(
            network, np.array([variant.posteriors[..., -1].astype(np.float32) for variant in variants]), rows
        )

    def at(self, states: dict[int, int]) -> dict[str, float]:
        """With these inputs set and the rest unknown."""
        cell = self._cell(states)
        low, high = np.quantile(self._draws_at(states), [0.025, 0.975])
        return {
            "value": self.network.posteriors[(*cell, -1)],
            "low": low,
            "high": high,
            "count": self.count[cell],
        }

    def effects(self) -> pd.DataFrame:
        """The chance in each state of each input, with the rest unknown."""
        return pd.DataFrame(
            {"node": node.name, "state": name, **self.at({place: state})}
            for place, node in enumerate(self.network.nodes[: self.network.n_inputs])
            for state, name in enumerate(node.states)
        )

    def spans(self) -> pd.DataFrame:
        """For each input, the chance in its highest state less that in its lowest."""
        rows = []
        for place, node in enumerate(self.network.nodes[: self.network.n_inputs]):
            ends = [{place: 0}, {place: len(node.states) - 1}]
            bottom, top = (self._draws_at(end) for end in ends)
            low, high = np.quantile(top - bottom, [0.025, 0.975])
            start, end = (self.at(end)["value"] for end in ends)
            rows.append(
                {"node": node.name, "from": start, "to": end, "value": end - start, "low": low, "high": high}
            )
        return pd.DataFrame(rows)

    def lookup(self) -> dict[str, Any]:
        """Everything, flattened, for the page in which a reader sets the nodes."""
        low, high = np.quantile(self.draws, [0.025, 0.975], axis=0)
        chances = {"chance": self.network.posteriors[..., -1], "low": low, "high": high}
        nodes = self.network.nodes[: self.network.n_inputs]
        return {
            "nodes": [{"name": node.name, "states": node.states} for node in nodes],
            "count": self.count.round().astype(int).ravel().tolist(),
            **{
                name: (values * PER_UNIT).round().astype(int).ravel().tolist()
                for name, values in chances.items()
            },
        }

    def _draws_at(self, states: dict[int, int]) -> np.ndarray:
        return np.moveaxis(self.draws, 0, -1)[self._cell(states)]

    def _cell(self, states: dict[int, int]) -> tuple[int, ...]:
        return tuple(states.get(place, UNOBSERVED) for place in range(self.network.n_inputs))

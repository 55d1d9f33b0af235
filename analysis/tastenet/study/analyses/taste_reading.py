"""Reads the taste network's tables, with intervals from refitting on resamples of users."""

import json
from dataclasses import replace

import numpy as np
from pydantic import Field

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Bootstrap
from tastenet.models.networks.network import Network, Node
from tastenet.models.taste.design import TasteNetwork
from tastenet.models.taste.signals import STEP, training_rows
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.study.analyses.readings import Reading
from tastenet.study.analyses.trial import Trial

NEEDS = (STEP, "preference/taste_network", "preference/named_network")


class Settings(StrictSettings):
    resamples: int = Field(100, ge=2, le=500)


def run(trial: Trial, settings: Settings) -> Result:
    stored = trial.needs["preference/taste_network"].required()
    model, rows = TasteNetwork.from_facts(stored.facts), training_rows(trial.needs, "preference")
    if rows.empty:
        raise LeftOut("no row of history is a like or a dislike")
    states, label = model.states(rows), rows["label"].to_numpy()
    bootstrap = Bootstrap(rows["user"].to_numpy(), trial.seed)
    weights = (bootstrap.weights[:, 1 + draw][bootstrap.user] for draw in range(settings.resamples))
    tables = [model.refitted(model.counts(states, label, each)).network.target.table for each in weights]
    counts = stored.arrays["counts"].sum(axis=-1)
    reading, from_appeal = (
        Reading.of(model.network, tables, counts),
        _from_appeal(model.network, tables, counts),
    )
    named = Network.from_facts(trial.needs["preference/named_network"].facts["network"])
    texts = {"taste_network.bif": model.network.to_bif(), "named_network.bif": named.to_bif()}
    texts["lookup.json"] = json.dumps({**reading.lookup(), "hidden": from_appeal.lookup()})
    facts = {"rows": len(rows), "resamples": settings.resamples, "base": reading.at({})}
    facts["largest_table"] = max(node.rows for node in model.network.nodes)
    return Result(facts, {"effects": reading.effects(), "spans": reading.spans()}, texts=texts)


def _from_appeal(network: Network, tables: list[np.ndarray], counts: np.ndarray) -> Reading:
    """The network below appeal. A row counts towards each state of appeal by that state's chance."""
    *inputs, appeal, target = network.nodes
    table, above = appeal.table, len(appeal.parents)
    for axis in range(above):
        table = np.concatenate([table, np.average(table, axis, inputs[axis].table, keepdims=True)], axis)
    nodes = (Node(appeal.name, appeal.states, (), table[(-1,) * above]), *inputs[above:])
    lower = Network((*nodes, replace(target, parents=tuple(range(len(nodes))))), len(nodes))
    return Reading.of(lower, tables, np.tensordot(table, counts, (range(above), range(above))))

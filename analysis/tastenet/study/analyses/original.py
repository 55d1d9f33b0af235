"""Reads study A's network, measures how its training score is flattered, and writes its outputs."""

import json

import numpy as np
import pandas as pd
from pydantic import Field

from tastenet.data.ratings import Ratings
from tastenet.evaluation.bootstrap import Bootstrap, Estimate
from tastenet.features.discretise import LEVELS, three_levels
from tastenet.features.labels import UNLABELLED
from tastenet.features.profiles import Profiles
from tastenet.models.networks.estimation import bdeu_posterior, class_names, estimate, labelled_counts
from tastenet.models.networks.network import TARGET, Network
from tastenet.settings import StrictSettings
from tastenet.store import Result, to_json
from tastenet.study.analyses.readings import Reading
from tastenet.study.analyses.trial import Trial

NETWORKS = ("network", "network_reported", "network_learned")
NEEDS = ("features/compatibility", *(f"preference/{name}" for name in NETWORKS))


class Settings(StrictSettings):
    """The strongest and weakest `combinations` are sought among those with `min_count` rows."""

    combinations: int = Field(4, gt=0)
    min_count: int = Field(30, gt=0)
    draws: int = Field(300, gt=1)


def run(trial: Trial, settings: Settings) -> Result:
    features, model = trial.needs["features/compatibility"], trial.needs["preference/network"].required()
    network, counts = Network.from_facts(model.facts["network"]), model.arrays["counts"]
    candidates = features.tables["candidates"][: network.n_inputs]
    states = {part: features.arrays[f"{part}_states"][: network.n_inputs] for part in ("history", "query")}
    history_label, holdout_label = (
        trial.labels.of("preference", trial.history, rows) for rows in (trial.history.ratings, trial.holdout)
    )
    sample_size = model.facts["settings"]["equivalent_sample_size"]
    posterior = bdeu_posterior(counts, sample_size)
    likes = np.random.default_rng(trial.seed).beta(
        posterior[..., 1], posterior[..., 0], (settings.draws, *counts.shape[:-1])
    )
    draws, rows = list(np.stack([1 - likes, likes], axis=-1)), counts.sum(axis=-1)
    # The network takes its features for independent, and so averages over combinations that hardly occur.
    # With each feature a parent of all later ones, the same table is averaged as history has it.
    linked = estimate(network.inputs, [range(node) for node in range(counts.ndim)], counts, sample_size)
    reading, as_in_history = Reading.of(network, draws, rows), Reading.of(linked, draws, rows)
    tables = {
        "effects": as_in_history.effects(),
        "spans": as_in_history.spans(),
        "combinations": _combinations(
            posterior, counts, labelled_counts(states["query"], holdout_label, 2), settings
        ),
        "history": _binary_table(trial, network, trial.history.ratings, states["history"], history_label),
        "holdout": _binary_table(trial, network, trial.holdout, states["query"], holdout_label),
    }
    preprocessing = {
        "labels": trial.labels.model_dump(),
        **features.facts,
        "features": candidates.to_dict("records"),
    }
    del preprocessing["cost"]
    networks = {name: trial.needs[f"preference/{name}"] for name in NETWORKS}
    fitted = {
        name: Network.from_facts(result.facts["network"]) for name, result in networks.items() if result
    }
    texts = {f"{name}.bif": each.to_bif() for name, each in fitted.items()}
    texts |= {"preprocessing.json": to_json(preprocessing), "lookup.json": json.dumps(reading.lookup())}
    summary = {name: _summary(each) for name, each in fitted.items()}
    facts = {
        "networks": summary,
        "empty_rows": int((rows == 0).sum()),
        "min_count": settings.min_count,
    }
    facts |= _flattery(trial, network, features, states["history"], history_label)
    return Result(facts, tables, texts=texts | {"model-summary.json": to_json(summary)})


def _summary(network: Network) -> dict:
    edges = [[network.nodes[parent].name, node.name] for node in network.nodes for parent in node.parents]
    return {"features": network.inputs, "edges": edges, "parameters": network.parameters}


def _flattery(
    trial: Trial, network: Network, features: Result, states: np.ndarray, label: np.ndarray
) -> dict:
    """Training accuracy as it is, and with each row's own rating taken out of its profile."""
    rows = np.flatnonzero(label != UNLABELLED)
    profiles = Profiles(*(features.arrays[name] for name in ("relevance", "preference", "evidence")))
    thresholds = features.tables["candidates"][["lower", "upper"]].to_numpy()
    honest = [
        three_levels(profiles.compatibility_without_own(trial.history, rows, column), thresholds[column])
        for column in range(network.n_inputs)
    ]
    bootstrap = Bootstrap(trial.history.ratings.user[rows], trial.seed)
    as_is, without = (
        bootstrap.mean(network.posterior(each).argmax(axis=1) == label[rows])
        for each in (states[:, rows], np.array(honest))
    )
    parts = {"training": as_is, "training_without_own": without, "flattery": as_is - without}
    return {name: Estimate.from_draws(draws) for name, draws in parts.items()}


def _combinations(
    posterior: np.ndarray, counts: np.ndarray, holdout: np.ndarray, settings: Settings
) -> pd.DataFrame:
    """The likeliest and least likely cells, with exact credible intervals and what the holdout shows."""
    from scipy.special import betaincinv

    against, likes = posterior.reshape(-1, 2).T
    table = pd.DataFrame({"value": likes / (likes + against), "count": counts.sum(axis=-1).ravel()})
    table["low"], table["high"] = (betaincinv(likes, against, tail) for tail in (0.025, 0.975))
    table["holdout_count"], table["holdout_likes"] = holdout.sum(axis=-1).ravel(), holdout[..., 1].ravel()
    table["levels"] = np.array(LEVELS)[np.indices(counts.shape[:-1]).reshape(counts.ndim - 1, -1).T].tolist()
    table = table[table["count"] >= settings.min_count].sort_values("value", ascending=False, kind="stable")
    place = np.arange(len(table))
    return table[(place < settings.combinations) | (place >= len(table) - settings.combinations)]


def _binary_table(
    trial: Trial, network: Network, rows: Ratings, states: np.ndarray, label: np.ndarray
) -> pd.DataFrame:
    kept = label != UNLABELLED
    columns = {
        "user_id": (rows.user, trial.history.users["user_id"]),
        "movie_id": (rows.movie, trial.history.movies["movie_id"]),
    }
    columns |= {f"{name} level": (state, LEVELS) for name, state in zip(network.inputs, states, strict=True)}
    columns[TARGET] = (label, class_names(2))
    return pd.DataFrame(
        {name: pd.Categorical.from_codes(codes[kept], names) for name, (codes, names) in columns.items()}
    )

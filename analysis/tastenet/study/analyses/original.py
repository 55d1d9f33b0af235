"""Reads study A's network, measures how its training score is flattered, and writes its outputs."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from tastenet.data.ratings import Ratings
from tastenet.evaluation.bootstrap import Bootstrap, Estimate
from tastenet.features.compatibility import Features, ReportedTags
from tastenet.features.discretise import LEVELS, three_levels
from tastenet.features.labels import UNLABELLED
from tastenet.models.network import FittedOriginal
from tastenet.models.networks.estimation import class_names, labelled_counts
from tastenet.models.networks.network import TARGET, Network
from tastenet.settings import StrictSettings
from tastenet.store import File, Flat, Stored, to_json
from tastenet.study.analyses.chance_table import ChanceTable
from tastenet.study.analyses.trial import Trial

NETWORKS = ("network", "network_reported", "network_learned")
NEEDS = ("features/compatibility", *(f"preference/{name}" for name in NETWORKS))


class Settings(StrictSettings):
    """The strongest and weakest `combinations` are sought among those with `min_count` rows."""

    combinations: int = Field(4, gt=0)
    min_count: int = Field(30, gt=0)


@dataclass(frozen=True)
class Original(Stored):
    """`training` is the accuracy on history, and `flattery` the part of it that is lost when each row's own
    rating is taken out of its profile."""

    chances: ChanceTable
    combinations: pd.DataFrame
    min_count: int
    training: Estimate
    flattery: Estimate
    learned_edges: list[tuple[str, str]] | None


@dataclass(frozen=True)
class Outputs(Stored):
    """The files that study A itself delivers. The paper loads `Original` alone from the same folder."""

    original: Annotated[Original, Flat]
    history: pd.DataFrame
    holdout: pd.DataFrame
    preprocessing: Annotated[str, File("preprocessing.json")]
    summary: Annotated[str, File("model-summary.json")]
    network_bif: Annotated[str, File("network.bif")]
    reported_bif: Annotated[str | None, File("network_reported.bif")]
    learned_bif: Annotated[str | None, File("network_learned.bif")]


def run(trial: Trial, settings: Settings) -> Outputs:
    features = Features.from_result(trial.needs["features/compatibility"])
    model = FittedOriginal.from_result(trial.needs["preference/network"])
    network, screening = model.network, features.screening
    states = {"history": features.history_states[: model.k], "query": features.query_states[: model.k]}
    history_label, holdout_label = (
        trial.labels.of("preference", trial.history, rows) for rows in (trial.history.ratings, trial.holdout)
    )
    chances = ChanceTable(model.features, model.counts, model.equivalent_sample_size)
    reported = ReportedTags.from_result(trial.needs["features/compatibility"])
    preprocessing = {
        "labels": trial.labels,
        "survivors": screening.survivors,
        "merges": screening.merges,
        "settings": screening.settings,
        "reported": reported.reported,
        "reported_thresholds": reported.reported_thresholds,
        "features": screening.candidates[: model.k].to_dict("records"),
    }
    networks = {name: trial.needs[f"preference/{name}"] for name in NETWORKS}
    fitted = {name: FittedOriginal.from_result(result).network for name, result in networks.items() if result}
    bif = {name: each.to_bif() for name, each in fitted.items()}
    training, flattery = _flattery(trial, network, features, states["history"], history_label)
    original = Original(
        chances=chances,
        combinations=_combinations(chances, labelled_counts(states["query"], holdout_label, 2), settings),
        min_count=settings.min_count,
        training=training,
        flattery=flattery,
        learned_edges=_edges(fitted["network_learned"]) if "network_learned" in fitted else None,
    )
    summary = {
        name: {"features": each.inputs, "edges": _edges(each), "parameters": each.parameters}
        for name, each in fitted.items()
    }
    return Outputs(
        original=original,
        history=_binary_table(trial, network, trial.history.ratings, states["history"], history_label),
        holdout=_binary_table(trial, network, trial.holdout, states["query"], holdout_label),
        preprocessing=to_json(preprocessing),
        summary=to_json(summary),
        network_bif=bif["network"],
        reported_bif=bif.get("network_reported"),
        learned_bif=bif.get("network_learned"),
    )


def _edges(network: Network) -> list[tuple[str, str]]:
    return [(network.nodes[parent].name, node.name) for node in network.nodes for parent in node.parents]


def _flattery(
    trial: Trial, network: Network, features: Features, states: np.ndarray, label: np.ndarray
) -> tuple[Estimate, Estimate]:
    """Training accuracy, and how far it falls with each row's own rating taken out of its profile."""
    rows = np.flatnonzero(label != UNLABELLED)
    profiles, thresholds = features.profiles, features.screening.candidates[["lower", "upper"]].to_numpy()
    honest = [
        three_levels(profiles.compatibility_without_own(trial.history, rows, column), thresholds[column])
        for column in range(network.n_inputs)
    ]
    bootstrap = Bootstrap(trial.history.ratings.user[rows], trial.seed)
    as_is, without = (
        bootstrap.mean(network.posterior(each).argmax(axis=1) == label[rows])
        for each in (states[:, rows], np.array(honest))
    )
    return Estimate.from_draws(as_is), Estimate.from_draws(as_is - without)


def _combinations(chances: ChanceTable, holdout: np.ndarray, settings: Settings) -> pd.DataFrame:
    """The likeliest and least likely cells, with what the holdout shows in each."""
    table = chances.full_settings()
    table["holdout_rows"], table["holdout_likes"] = holdout.sum(axis=-1).ravel(), holdout[..., 1].ravel()
    table = table[table["rows"] >= settings.min_count].sort_values("value", ascending=False, kind="stable")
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

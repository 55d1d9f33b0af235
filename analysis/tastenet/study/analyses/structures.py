"""Other structure searches and scores on study A's features, and how stable their edges are."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd
from pydantic import Field

from tastenet.evaluation.bootstrap import Bootstrap
from tastenet.features.compatibility import Features
from tastenet.models.contract import Prediction
from tastenet.models.network import FittedOriginal
from tastenet.models.networks.estimation import estimate, labelled_counts
from tastenet.models.networks.network import TARGET
from tastenet.models.networks.structure import Score, Search, learn_structure
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.trial import Trial
from tastenet.study.analyses.variants import Variant, compared_with_original

NEEDS = ("features/compatibility", "preference/network")
METHODS: dict[str, tuple[Search, Score]] = {
    "Hill climbing, BIC": ("hill_climbing", "bic"),
    "Hill climbing, BDeu": ("hill_climbing", "bdeu"),
    "Hill climbing, K2": ("hill_climbing", "k2"),
    "Tree-augmented network": ("tree_augmented", "bic"),
    "PC algorithm": ("pc", "bic"),
}


class Settings(StrictSettings):
    resamples: int = Field(50, ge=1, le=500)


@dataclass(frozen=True)
class Structures(Stored):
    """`edges` has the share of resamples in which each method joins two nodes, in either direction."""

    variants: list[Variant]
    resamples: int
    edges: pd.DataFrame


def run(trial: Trial, settings: Settings) -> Structures:
    features = Features.from_result(trial.needs["features/compatibility"])
    original = FittedOriginal.from_result(trial.needs["preference/network"])
    history, queries = features.history_states[: original.k], features.query_states[: original.k]
    names, counts, sample_size = original.features, original.counts, original.equivalent_sample_size
    label = trial.problem("preference").history_labels()
    bootstrap = Bootstrap(trial.history.ratings.user, trial.seed)
    resampled = [
        labelled_counts(history, label, 2, bootstrap.weights[:, 1 + draw][bootstrap.user])
        for draw in range(settings.resamples)
    ]
    nodes, predictions, edges = [*names, TARGET], {}, []
    for method, (search, score) in METHODS.items():
        parents = learn_structure(counts, search, score, sample_size)
        network = estimate(names, parents, counts, sample_size)
        predictions[method] = Prediction(network.posterior(queries)[:, 1])
        # Directions are not counted: several of them fit the data equally well.
        found = Counter(
            (min(parent, child), max(parent, child))
            for each in resampled
            for child, family in enumerate(learn_structure(each, search, score, sample_size))
            for parent in family
        )
        edges += [
            (method, nodes[first], nodes[second], times / settings.resamples)
            for (first, second), times in sorted(found.items())
        ]
    table = pd.DataFrame(edges, columns=["method", "first", "second", "share"])
    return Structures(compared_with_original(trial, predictions), settings.resamples, table)

"""Other structure searches and scores on study A's features, and how stable their edges are."""

from collections import Counter
from dataclasses import dataclass

import pandas as pd
from pydantic import Field

from tastenet.evaluation.bootstrap import Bootstrap
from tastenet.models.contract import Prediction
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
    features, original = trial.needs["features/compatibility"], trial.needs["preference/network"].required()
    names, counts = original.facts["features"], original.arrays["counts"]
    sample_size = original.facts["settings"]["equivalent_sample_size"]
    history, queries = (features.arrays[f"{part}_states"][: len(names)] for part in ("history", "query"))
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

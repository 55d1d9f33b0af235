"""Our side of each stage. Each run starts from a fresh Dataset, so that nothing cached is reused."""

import importlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import stages
from benchmarks.worker import Timed
from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs
from tastenet.data.splits import Protocol, partition
from tastenet.features.labels import Labels, Task
from tastenet.models.contract import Problem
from tastenet.store import Result


def read(folder: Path) -> Timed:
    from tastenet.data.movielens import read_ratings

    def work() -> Any:
        with (folder / "ml-1m/ratings.dat").open("rb") as stream:
            return read_ratings(stream, "::")

    return Timed(work)


def study_a(folder: Path) -> Timed:
    """The evaluator also resamples users for its intervals, which the peer is spared."""
    from tastenet.evaluation.evaluator import evaluate
    from tastenet.features import compatibility
    from tastenet.models import network

    data, given = Dataset.from_result(Result.load(folder / "data")), Result.load(folder / "given")
    facts, needs = given.facts, {"features/synonyms": given}
    seed, labels = facts["seed"], Labels(**facts["labels"])

    def work() -> np.ndarray:
        history, holdout = partition(replace(data), Protocol(**facts["protocol"]), seed)
        settings = compatibility.Settings(**facts["features"])
        features = compatibility.build(history, holdout.pairs(), labels, seed, needs, settings)
        problem = Problem(
            "preference", history, holdout.pairs(), seed, labels, {"features/compatibility": features}
        )
        prediction = network.predict(problem, network.Settings(**facts["network"]))
        evaluate(problem, holdout, {"network": prediction})
        return prediction.values

    return Timed(work)


def inference(folder: Path) -> Timed:
    """A new Network each time, so that making its table of posteriors is counted."""
    from tastenet.models.networks.network import Network

    given = Result.load(folder / "given")
    network, states = Network.from_facts(given.facts), given.arrays["states"]
    return Timed(lambda: replace(network).posterior(states), lambda chances: chances[:, 1])


def rules(folder: Path) -> Timed:
    from tastenet.models.rules import Baskets, RuleSettings, pair_rules

    given = Result.load(folder / "given")
    liked = given.arrays["liked"]
    baskets = Baskets(np.arange(liked.shape[1]), liked, len(liked))
    return Timed(lambda: pair_rules(baskets, RuleSettings(**given.facts))[1])


def user_knn(folder: Path) -> Timed:
    return model_stage(
        folder, "rating", "user_knn", {"k": stages.NEIGHBOURS, "centred": True, "similarity": "cosine"}
    )


def biases(folder: Path) -> Timed:
    return model_stage(folder, "rating", "biases", {"fit": "joint", "penalties": [stages.BIAS_PENALTY]})


def factors(folder: Path) -> Timed:
    return model_stage(folder, "rating", "bayesian_factors", stages.FACTORS)


def factors_quick(folder: Path) -> Timed:
    return model_stage(folder, "rating", "bayesian_factors", stages.FACTORS_QUICK)


def model_stage(folder: Path, task: Task, name: str, values: dict[str, Any]) -> Timed:
    """Fits and predicts, as a job of the workflow does."""
    model, given = importlib.import_module(f"tastenet.models.{name}"), Result.load(folder / "given")
    history, settings = Dataset.from_result(Result.load(folder / "data")), model.Settings(**values)
    queries, seed = Pairs.from_table(given.tables["queries"]), given.facts["seed"]
    return Timed(lambda: model.predict(Problem(task, replace(history), queries, seed), settings).values)

"""The paper's own findings, worked out once for the abstract, the text and the conclusion."""

from typing import Any

import numpy as np

from tastenet.evaluation.bootstrap import Estimate
from tastenet.evaluation.scores import Scores
from tastenet.models.networks.network import Network
from tastenet.models.taste.nodes import MEANINGS
from tastenet.study.names import name_of
from tastenet.study.paper.markup import counted, interval, listing, number, points, verdict
from tastenet.study.results import Results, TrialResults

# Each step adds one source of accuracy to the network before it.
GAINS = {
    "film quality": ("quality_only", "majority"),
    "the band": ("quality_and_habits", "quality_only"),
    "named characteristics": ("named", "quality_and_habits"),
    "latent factors": ("taste_network", "named"),
}
MAIN_METRIC = {"rating": "rmse", "like": "accuracy", "ranking": "ndcg@10"}
OTHER_TASKS = {
    "rating": ("global_mean", "baseline", "biases", "user_knn", "user_knn_centred", "bayesian_factors"),
    "like": ("logistic", "decision_tree", "random_forest", "bayesian_factors"),
    "ranking": ("popularity", "hybrid", "ease", "recommender"),
}


def gains(trial: TrialResults) -> dict[str, Estimate]:
    scores = Scores(trial.analysis("taste_nodes"))
    return {source: scores.difference(*pair, "accuracy") for source, pair in GAINS.items()}


def gains_in_words(trial: TrialResults) -> str:
    return listing(
        f"{number(100 * gain.value, 1, True)} from {source}" for source, gain in gains(trial).items()
    )


def across(trials: list[TrialResults], model: str, rival: str, words: str, digits: int = 1) -> str:
    """ "beats boosting on A (...) and B (...), and loses to it on C (...)"; empty if the two never met."""
    by_verdict: dict[str, list[str]] = {}
    for trial in trials:
        scores = trial.scores("preference")
        if model in scores and rival in scores:
            where, unit = f"on {trial.label} " * (len(trials) > 1), "" if by_verdict else " points"
            gap = points(scores.difference(model, rival, "accuracy"), digits, unit)
            by_verdict.setdefault(verdict(scores, model, rival, "accuracy"), []).append(f"{where}({gap})")
    return ", and ".join(
        f"{outcome} {'it' if place else words} {listing(gaps)}"
        for place, (outcome, gaps) in enumerate(by_verdict.items())
    )


def shown(results: Results, task: str, models: list[str]) -> list[str]:
    """These models, and those that the user added."""
    added = (path.split("/") for path in results.plan["extra_models"])
    return [*models, *(name for its_task, name in added if its_task == task)]


def comparison(trials: list[TrialResults], task: str, models: list[str], metric: str) -> list[list[str]]:
    """A row for each model that any of the trials scored, with a cell for each trial."""
    everyone = [trial.scores(task) for trial in trials]
    return [
        [
            name_of(model),
            *(interval(scores.get(model, metric)) if model in scores else "–" for scores in everyone),
        ]
        for model in models
        if any(model in scores for scores in everyone)
    ]


def other_tasks(results: Results) -> list[dict[str, Any]]:
    """In each trial where our model ran: its score, and its paired difference from its best rival."""
    found = []
    for task, (*rivals, ours) in OTHER_TASKS.items():
        for trial in results.having(f"{task}/{ours}", f"scores/{task}"):
            scores, metric = trial.scores(task), MAIN_METRIC[task]
            models = [model for model in shown(results, task, rivals) if model in scores]
            rival = scores.best(metric, models) if models else None
            found.append(
                {
                    "task": task,
                    "trial": trial,
                    "metric": metric,
                    "ours": ours,
                    "rival": rival,
                    "models": models,
                }
            )
    return found


def node_rows(trial: TrialResults) -> list[list[Any]]:
    nodes = trial.model("preference", "taste_network").facts["network"]["nodes"][:-1]
    return [[name_of(node["name"]), len(node["states"]), MEANINGS[node["name"]]] for node in nodes]


def largest_price(trials: list[TrialResults], rival: str) -> float:
    """The most accuracy that any interval allows the rival to have over the taste network."""
    scored = [trial.scores("preference") for trial in trials]
    gaps = [each.difference(rival, "taste_network", "accuracy").high for each in scored if rival in each]
    return max([0, *gaps])


def reported_by_study_a(results: Results, metrics: list[str]) -> list[list[str]]:
    reported: dict[str, dict[str, float]] = {"network": {}, "network_learned": {}}
    for claim in results.plan["reported"]["studies"]["A"]["claims"]:
        _, models, its_metrics = claim.get("scores", (None, [None], []))
        if models[0] in reported:
            reported[models[0]] |= dict(zip(its_metrics, np.atleast_1d(claim["reported"]), strict=True))
    return [
        [f"Reported: {name_of(model).lower()}", *(number(values[metric]) for metric in metrics)]
        for model, values in reported.items()
    ]


def learned_the_same(trial: TrialResults) -> bool:
    learned = Network.from_facts(trial.model("preference", "network_learned").facts["network"])
    return len(learned.target.parents) == learned.n_inputs


def size(model: dict[str, Any]) -> str:
    """From a model's facts."""
    if "trees" in model:
        return counted(model["trees"], "tree")
    parameters = (
        Network.from_facts(model["network"]).parameters if "network" in model else model.get("parameters")
    )
    return "–" if parameters is None else counted(parameters, "parameter")

"""Our figure for each reported claim that is not a plain score. config/reported.yaml names the functions.

Each takes the trial and the claim's `given` values. It returns estimates or a title, and raises LeftOut
if the data lacks what the claim is about.
"""

from collections.abc import Iterable

import numpy as np

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.results import TrialResults


def exact(value: float) -> Estimate:
    return Estimate(value, value, value)


def parents(trial: TrialResults) -> list[Estimate]:
    return [exact(trial.model("preference", "network").facts["k"])]


def named_parents(trial: TrialResults, *tags: str) -> list[Estimate]:
    return [exact(len(set(tags) & set(trial.model("preference", "network").facts["features"])))]


def worked_answer(trial: TrialResults, user: str, film: str) -> list[Estimate]:
    unseen = trial.analysis("survey").tables["unseen"]
    found = unseen.loc[(unseen["user"] == user) & (unseen["film"] == film), "baseline"]
    if found.empty:
        raise LeftOut("the ratings are not those of the survey")
    return [exact(found.iloc[0])]


def leading_film(trial: TrialResults, ranking: str) -> str:
    films = trial.analysis("overview").tables[ranking]["film"]
    if films.empty:
        raise LeftOut("no film has enough ratings to be called the best rated")
    return films.iloc[0]


def overlap(trial: TrialResults) -> list[Estimate]:
    leading_film(trial, "best_rated")
    return [exact(trial.analysis("overview").facts["overlap"])]


def chosen_k(trial: TrialResults) -> list[Estimate]:
    facts = trial.analysis("clusters").facts
    return [_spanning([facts["elbow"], facts["best_k"]])]


def silhouette(trial: TrialResults) -> list[Estimate]:
    return [_spanning(trial.analysis("clusters").tables["starts"]["silhouette"])]


def cluster_sizes(trial: TrialResults) -> list[Estimate]:
    return [_spanning(sizes) for sizes in np.stack(trial.analysis("clusters").tables["starts"]["sizes"]).T]


def followed_clusters(trial: TrialResults) -> list[Estimate]:
    clusters = trial.analysis("clusters")
    if not clusters.facts["followed"] or clusters.facts["follow"] != "Star Wars":
        raise LeftOut("no Star Wars film was among those clustered")
    return [_spanning(clusters.tables["starts"]["followed_clusters"])]


def mined(trial: TrialResults, what: str) -> list[Estimate]:
    return [exact(trial.analysis("rules").facts[what])]


def confidences(trial: TrialResults, *rules: list[str]) -> list[Estimate]:
    return _of_rules(trial, rules, "confidence")


def lifts(trial: TrialResults, *rules: list[str]) -> list[Estimate]:
    return _of_rules(trial, rules, "lift")


def accuracy_gap(trial: TrialResults, model: str, other: str) -> list[Estimate]:
    return [trial.scores("like").difference(model, other, "accuracy")]


def listed_films(trial: TrialResults, *named: list[str]) -> list[Estimate]:
    if trial.dataset != "ml-1m":
        raise LeftOut("the four users are those of MovieLens 1M")
    lists = trial.analysis("hybrid_lists").facts["lists"]
    if any(user not in lists for user, *_ in named):
        raise LeftOut("the lists of other users were asked for")
    return [exact(sum(len(set(films) & set(lists[user])) for user, *films in named))]


def mean_rating(trial: TrialResults) -> list[Estimate]:
    return [exact(trial.analysis("residuals").facts["mean"])]


def _spanning(values: Iterable[float]) -> Estimate:
    """The first value, with the range of them all as its interval."""
    first, *_ = listed = list(values)
    return Estimate(first, min(listed), max(listed))


def _of_rules(trial: TrialResults, rules: Iterable[list[str]], column: str) -> list[Estimate]:
    """NaN for a rule that was not mined."""
    table = trial.analysis("rules").tables["rules"]
    found = dict(zip(zip(table["antecedent"], table["consequent"], strict=True), table[column], strict=True))
    return [exact(found.get((antecedent, consequent), np.nan)) for antecedent, consequent in rules]

"""Our figure for each reported claim that is not a plain score. config/reported.yaml names the functions.

Each takes the trial and the claim's `given` values. It returns estimates or a title, and raises LeftOut
if the data lacks what the claim is about.
"""

import re
from collections.abc import Iterable

import numpy as np

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.analyses.clusters import Clusters
from tastenet.study.analyses.hybrid_lists import HybridLists
from tastenet.study.analyses.overview import Overview
from tastenet.study.analyses.residuals import Residuals
from tastenet.study.analyses.rules import Rules
from tastenet.study.analyses.survey import Survey
from tastenet.study.results import TrialResults

SEQUEL_MARKS = re.compile(r"^(the|an?) |(,? (part )?(\d{1,2}|[ivx]{1,4}))?(: .*)?( \(\d{4}\))?$")


def exact(value: float) -> Estimate:
    return Estimate(value, value, value)


def parents(trial: TrialResults) -> list[Estimate]:
    return [exact(trial.model("preference", "network").facts["k"])]


def named_parents(trial: TrialResults, *tags: str) -> list[Estimate]:
    return [exact(len(set(tags) & set(trial.model("preference", "network").facts["features"])))]


def worked_answer(trial: TrialResults, user: str, film: str) -> list[Estimate]:
    unseen = trial.found(Survey).unseen
    found = unseen.loc[(unseen["user"] == user) & (unseen["film"] == film), "baseline"]
    if found.empty:
        raise LeftOut("the ratings are not those of the survey")
    return [exact(found.iloc[0])]


def leading_film(trial: TrialResults, ranking: str) -> str:
    found = trial.found(Overview)
    films = (found.most_rated if ranking == "most_rated" else found.best_rated)["film"]
    if films.empty:
        raise LeftOut("no film has enough ratings to be called the best rated")
    return films.iloc[0]


def overlap(trial: TrialResults) -> list[Estimate]:
    leading_film(trial, "best_rated")
    return [exact(trial.found(Overview).overlap)]


def chosen_k(trial: TrialResults) -> list[Estimate]:
    clusters = trial.found(Clusters)
    return [_spanning([clusters.elbow, clusters.best_k])]


def silhouette(trial: TrialResults) -> list[Estimate]:
    return [_spanning(trial.found(Clusters).starts["silhouette"])]


def cluster_sizes(trial: TrialResults) -> list[Estimate]:
    return [_spanning(sizes) for sizes in np.stack(trial.found(Clusters).starts["sizes"]).T]


def followed_clusters(trial: TrialResults) -> list[Estimate]:
    clusters = trial.found(Clusters)
    if not clusters.followed or clusters.follow != "Star Wars":
        raise LeftOut("no Star Wars film was among those clustered")
    return [_spanning(clusters.starts["followed_clusters"])]


def mined(trial: TrialResults) -> list[Estimate]:
    found = trial.found(Rules)
    return [exact(found.itemsets), exact(len(found.rules))]


def within_franchises(trial: TrialResults, strongest: int) -> list[Estimate]:
    """How many of the pairs of films with the highest lift are of one series."""
    rules = trial.found(Rules).rules
    pairs = [*dict.fromkeys(tuple(sorted(pair)) for pair in rules[["antecedent", "consequent"]].to_numpy())]
    if len(pairs) < strongest:
        raise LeftOut(f"the rules join fewer than {strongest} pairs of films")
    return [exact(sum(same_series(*pair) for pair in pairs[:strongest]))]


def same_series(title: str, other: str) -> bool:
    """Whether two titles are the same without their articles, years, subtitles and sequel numbers."""
    stem, other_stem = (SEQUEL_MARKS.sub("", name.casefold()) for name in (title, other))
    return stem == other_stem != ""


def confidences(trial: TrialResults, *rules: list[str]) -> list[Estimate]:
    return _of_rules(trial, rules, "confidence")


def lifts(trial: TrialResults, *rules: list[str]) -> list[Estimate]:
    return _of_rules(trial, rules, "lift")


def accuracy_gap(trial: TrialResults, model: str, other: str) -> list[Estimate]:
    return [trial.scores("like").difference(model, other, "accuracy")]


def listed_films(trial: TrialResults, *named: list[str]) -> list[Estimate]:
    if trial.dataset != "ml-1m":
        raise LeftOut("the four users are those of MovieLens 1M")
    lists = trial.found(HybridLists).lists
    if any(user not in lists for user, *_ in named):
        raise LeftOut("the lists of other users were asked for")
    return [exact(sum(len(set(films) & set(lists[user])) for user, *films in named))]


def mean_rating(trial: TrialResults) -> list[Estimate]:
    return [exact(trial.found(Residuals).mean)]


def _spanning(values: Iterable[float]) -> Estimate:
    """The first value, with the range of them all as its interval."""
    first, *_ = listed = list(values)
    return Estimate(first, min(listed), max(listed))


def _of_rules(trial: TrialResults, rules: Iterable[list[str]], column: str) -> list[Estimate]:
    """NaN for a rule that was not mined."""
    table = trial.found(Rules).rules
    found = dict(zip(zip(table["antecedent"], table["consequent"], strict=True), table[column], strict=True))
    return [exact(found.get((antecedent, consequent), np.nan)) for antecedent, consequent in rules]

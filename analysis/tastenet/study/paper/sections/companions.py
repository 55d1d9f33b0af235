"""The appendix on studies B to E."""

from collections.abc import Iterable

import pandas as pd

from tastenet.study.analyses.bias_terms import BiasTerms
from tastenet.study.analyses.clusters import Clusters
from tastenet.study.analyses.hybrid_lists import HybridLists
from tastenet.study.analyses.overview import Overview
from tastenet.study.analyses.personalising import Personalising
from tastenet.study.analyses.residuals import Residuals
from tastenet.study.analyses.rules import Rules
from tastenet.study.analyses.sentinels import Sentinels
from tastenet.study.analyses.survey import Survey
from tastenet.study.names import name_of
from tastenet.study.paper import wording
from tastenet.study.paper.markup import count, counted, interval, listing, number
from tastenet.study.paper.replication import entry
from tastenet.study.paper.sections.scoring import by_metric, by_trial, scored
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results

CLASSIFIERS = ("logistic", "decision_tree", "random_forest", "plain_factors")
LISTS = ("popularity", "hybrid", "hybrid_no_forest", "hybrid_no_neighbours", "hybrid_no_rules")


class SmallTable:
    def __init__(self, results: Results) -> None:
        self.trial, self.found = results.first_found(Survey)
        scores = self.trial.scores("rating")
        self.k = self.trial.model("rating", "user_knn").facts["settings"]["k"]
        self.neighbours, self.baseline = (
            number(scores.get(model, "rmse").value) for model in ("user_knn", "baseline")
        )
        self.verdict = wording.by_sign(
            scores.difference("user_knn", "baseline", "rmse"),
            "The neighbours are clearly worse.",
            "The neighbours are clearly better.",
            "With so few ratings, neither is clearly better.",
        )
        self.similarity = pd.DataFrame(self.found.similarity, self.found.users, self.found.users).reset_index(
            names="user"
        )


class Neighbours:
    def __init__(self, results: Results) -> None:
        trial, _ = results.first_found(Personalising)
        found = results.all_found(Personalising)
        trials = [trial for trial, _ in found]
        self.settings = trial.model("rating", "user_knn_centred").facts["settings"]
        self.scores = by_trial(
            "neighbours", trials, "rating", ("baseline", "user_knn", "user_knn_centred"), "rmse"
        )
        self.recipe, self.repaired = (
            wording.by_place(
                (
                    wording.error_against(
                        each.scores("rating").difference(model, "baseline", "rmse"), "the baseline predictor"
                    ),
                    each.label,
                )
                for each in trials
            )
            for model in ("user_knn", "user_knn_centred")
        )
        self.pays = wording.by_place((self.pays_from(each), trial.label) for trial, each in found)

    @staticmethod
    def pays_from(found: Personalising) -> str:
        size = found.pays_from["user_knn_centred"]["movie_mean"]
        if size is None:
            return f"is not clearly ahead by {found.caps[-1]} ratings"
        return f"stays clearly ahead from {counted(size, 'rating')}"


class Exploring:
    def __init__(self, results: Results) -> None:
        self.trial, self.found = results.first_found(Overview)
        lists = {"most rated": self.found.most_rated, "best rated": self.found.best_rated}
        self.leaders = pd.concat(lists, names=["list"]).reset_index("list")
        self.most_rated = self.found.most_rated["film"].iloc[0]
        self.best_rated = best_rated(self.found.best_rated["film"], self.found.min_ratings)
        self.high = results.plan["labels"]["like"]


def best_rated(films: Iterable[str], least_ratings: int) -> str:
    if (film := next(iter(films), None)) is None:
        return ""
    return f"Among films with at least {least_ratings} ratings (assumed), the best rated is {film}."


class Clustering:
    def __init__(self, results: Results) -> None:
        _, self.found = results.first_found(Clusters)
        silhouettes = self.found.starts["silhouette"]
        self.silhouette, self.range = number(silhouettes.iloc[0], 2), wording.span(silhouettes, 2)
        self.starts, self.first_starts = len(silhouettes), int((~self.found.starts["further"]).sum())
        self.best_k = chosen_among(self.found.best_k, self.found.by_k["k"])
        self.names = "; ".join(
            f"({place}) {row['name']}, {counted(row['films'], 'film')}"
            for place, row in enumerate(self.found.clusters.to_dict("records"), 1)
        )


def chosen_among(best: int, tried: Iterable[int]) -> str:
    return f"{best}, the most that we tried" if best == max(tried) else str(best)


class Mining:
    def __init__(self, results: Results) -> None:
        _, self.found = results.first_found(Rules)
        self.high, self.strongest = results.plan["labels"]["like"], strongest_rule(self.found.rules)
        self.longer = ""
        if longer := self.found.longer:
            self.longer = f"With itemsets of up to {longer.longest} films, there are {count(longer.rules)}."


def strongest_rule(rules: pd.DataFrame) -> str:
    if rules.empty:
        return ""
    rule = rules.iloc[0]
    return (
        f"By the rule with the highest lift, those who rate {rule['antecedent']} highly are "
        f"{number(rule['lift'], 1)} times as likely as the average user "
        f"to rate {rule['consequent']} highly too."
    )


class Classifying:
    def __init__(self, results: Results) -> None:
        variants = ("random_forest_leaky", "random_forest_no_user", "random_forest_untuned")
        trial, scores = scored(results, "like", "random_forest", *variants)
        self.settings = trial.model("like", "random_forest").facts["settings"]
        self.high = results.plan["labels"]["like"]
        self.scores = by_metric(
            "classifiers", scores, CLASSIFIERS, ("accuracy", "f1_like", "f1_dislike"), results.nouns
        )
        self.leak = wording.effect_on_accuracy(scores.difference(variants[0], "random_forest", "accuracy"))
        self.user_features, self.tuning = (
            wording.effect_on_accuracy(scores.difference("random_forest", variant, "accuracy"))
            for variant in variants[1:]
        )


class Listing:
    def __init__(self, results: Results) -> None:
        trial, scores = scored(results, "ranking", *LISTS)
        self.settings = trial.model("ranking", "hybrid").facts["settings"]
        self.metric = results.list_metric
        self.scores = by_metric("hybrid", scores, LISTS, (self.metric, "coverage", "novelty"), results.nouns)
        self.removals = listing(
            f"removing the {part} "
            + wording.effect_on(scores.difference(f"hybrid_no_{part}", "hybrid", self.metric), "the score")
            for part in ("forest", "neighbours", "rules")
        )
        lists = found.lists if (found := trial.find(HybridLists)) else {}
        self.lists = pd.DataFrame(
            [(user, rank, film) for user, films in lists.items() for rank, film in enumerate(films, 1)],
            columns=["user", "rank", "film"],
        )


class Biases:
    def __init__(self, results: Results) -> None:
        self.trial, self.found = results.first_found(BiasTerms)
        self.has_penalties = self.found.penalties is not None
        self.steps = Table(
            "biases",
            ["Model", "Fitted in turn", "Fitted jointly"],
            [
                [name_of(name), interval(step.in_turn, 4), interval(step.joint, 4)]
                for name, step in self.found.steps.items()
            ],
        )
        scores = self.trial.scores("rating")
        self.genre, self.penalty = (
            wording.effect_on(scores.difference(model, "biases_movie_user", "rmse"), "RMSE")
            for model in ("biases_movie_user_genre", "biases")
        )


class Baselines:
    def __init__(self, results: Results) -> None:
        self.trial, self.found = results.first_found(Residuals)
        scores = self.trial.scores("rating")
        self.mean, self.baseline = (
            number(scores.get(model, "rmse").value) for model in ("global_mean", "baseline")
        )
        self.reported = listing(
            number(entry(results, "E", scores=("rating", [model], ["rmse"])).values[0], 2)
            for model in ("global_mean", "baseline")
        )
        self.sentinels = (
            "The second panel shows the error when some ratings are replaced by −1 on purpose, spread over "
            "all users or over some." * (self.trial.find(Sentinels) is not None)
        )

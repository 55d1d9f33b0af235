"""The appendix on studies B to E."""

import pandas as pd

from tastenet.errors import LeftOut
from tastenet.evaluation.scores import Scores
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
from tastenet.study.paper.markup import counted, interval, listing, number
from tastenet.study.paper.sections.scoring import added_models, by_metric, by_trial
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results, TrialResults

CLASSIFIERS = ("logistic", "decision_tree", "random_forest", "plain_factors")
LISTS = ("popularity", "hybrid", "hybrid_no_forest", "hybrid_no_neighbours", "hybrid_no_rules")


def _scored(results: Results, task: str, *models: str) -> tuple[TrialResults, Scores]:
    steps = [f"{task}/{model}" for model in models]
    if (trial := results.first(*steps, f"scores/{task}")) is None:
        raise LeftOut(next(filter(None, map(results.why_not, steps)), "its models were not scored together"))
    return trial, trial.scores(task)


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
        self.best_rated = next(iter(self.found.best_rated["film"]), "")


class Clustering:
    def __init__(self, results: Results) -> None:
        _, self.found = results.first_found(Clusters)
        silhouettes = self.found.starts["silhouette"]
        self.silhouette, self.range = number(silhouettes.iloc[0], 2), wording.span(silhouettes, 2)
        self.starts = len(silhouettes)
        self.names = "; ".join(
            f"({place}) {row['name']}, {counted(row['films'], 'film')}"
            for place, row in enumerate(self.found.clusters.to_dict("records"), 1)
        )


class Mining:
    def __init__(self, results: Results) -> None:
        _, self.found = results.first_found(Rules)
        self.strongest = next(iter(self.found.rules.to_dict("records")), None)


class Classifying:
    def __init__(self, results: Results) -> None:
        variants = ("random_forest_leaky", "random_forest_no_user", "random_forest_untuned")
        trial, scores = _scored(results, "like", "random_forest", *variants)
        self.settings = trial.model("like", "random_forest").facts["settings"]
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
        trial, scores = _scored(results, "ranking", *LISTS)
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
        self.has_sentinels = self.trial.find(Sentinels) is not None


class OtherTasks:
    """Our factor model and recommender beside the best of the five studies' recipes."""

    def __init__(self, results: Results) -> None:
        tasks = {
            "rating": ("bayesian_factors", "rmse"),
            "like": ("bayesian_factors", "accuracy"),
            "ranking": ("recommender", results.list_metric),
        }
        rows = []
        for task, (ours, metric) in tasks.items():
            for trial in results.having(f"{task}/{ours}", f"scores/{task}"):
                scores = trial.scores(task)
                if rivals := [model for model in scores.models if is_rival(model)]:
                    rival = scores.best(metric, rivals)
                    estimates = (scores.get(ours, metric), scores.get(rival, metric))
                    gap = interval(scores.difference(ours, rival, metric), sign=True)
                    values = [number(estimate.value) for estimate in estimates]
                    rows.append(
                        [f"{name_of(metric)}, {trial.heading}", values[0], name_of(rival), values[1], gap]
                    )
        if not rows:
            raise LeftOut("no other task was run")
        self.scores = Table(
            "other-tasks", ["Score and data", "Ours", "Strongest rival", "Its score", "Difference"], rows
        )


class ShippedLists:
    def __init__(self, results: Results) -> None:
        trial, scores = _scored(results, "ranking", "taste_list", "recommender")
        self.label, metrics = trial.label, (results.list_metric, "coverage", "novelty")
        models = (
            "popularity",
            "item_knn",
            "als",
            "ease",
            "recommender",
            "taste_list",
            *added_models(results, "ranking"),
        )
        against = (
            scores.difference("taste_list", "popularity", metrics[0]) if "popularity" in scores else None
        )
        self.default = against and wording.by_sign(against, "above", "below", "level with")
        self.scores = by_metric("lists", scores, models, metrics, results.nouns)


def is_rival(model: str) -> bool:
    """Not one of our own models, nor an audit that has seen the holdout."""
    return not (
        model.startswith(("bayesian_factors", "plain_factors", "recommender", "taste_"))
        or model.endswith("_leaky")
    )

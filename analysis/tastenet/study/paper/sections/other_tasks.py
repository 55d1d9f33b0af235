"""Our factor model and our lists on the tasks of studies B to E."""

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.names import name_of
from tastenet.study.paper import wording
from tastenet.study.paper.markup import interval, number
from tastenet.study.paper.sections.scoring import added_models, by_metric, scored
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results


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
        self.high = results.plan["labels"]["like"]
        self.scores = Table(
            "other-tasks", ["Score and data", "Ours", "Best simple rival", "Its score", "Difference"], rows
        )


class ShippedLists:
    def __init__(self, results: Results) -> None:
        trial, scores = scored(results, "ranking", "taste_list", "recommender")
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
        self.default = against_popularity(against, "the default list")
        self.scores = by_metric("lists", scores, models, metrics, results.nouns)


def against_popularity(difference: Estimate | None, ours: str) -> str:
    if difference is None:
        return ""
    place = wording.by_sign(difference, "above", "below", "not clearly above or below")
    return f"By that score, {ours} is {place} plain popularity."


def is_rival(model: str) -> bool:
    """Not one of our own models, nor an audit that has seen the holdout."""
    return not (
        model.startswith(("bayesian_factors", "plain_factors", "recommender", "taste_"))
        or model.endswith("_leaky")
    )

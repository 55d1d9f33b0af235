"""EASE on liked films, with its penalty chosen on validation rows."""

from pydantic import Field, PositiveFloat

from tastenet.models.contract import Prediction, Problem
from tastenet.models.item_regression import regression_solver
from tastenet.models.list_tuning import ListValidation, climb, likes
from tastenet.settings import StrictSettings
from tastenet.store import Result

TASKS = ("ranking",)


class Settings(StrictSettings):
    """Only the `max_films` most rated films enter the regression, whose cost is their number cubed."""

    penalties: list[PositiveFloat] = Field(default=[10, 30, 100, 250, 500, 1000, 2000, 5000], min_length=1)
    max_films: int = Field(3000, gt=0)
    validation: float = Field(0.2, gt=0, lt=1)


def predict(problem: Problem, settings: Settings) -> Prediction:
    history, labels = problem.history, problem.labels
    penalty = settings.penalties[0] if len(settings.penalties) == 1 else _best_penalty(problem, settings)
    inputs = likes(history, labels)
    model = regression_solver(history, [inputs], settings.max_films)(penalty)
    return Prediction(model.lists(history, inputs, problem.list_length), details=Result({"penalty": penalty}))


def _best_penalty(problem: Problem, settings: Settings) -> float:
    trial = ListValidation.of(problem.history, problem.labels, problem.seed, settings.validation)
    solve = regression_solver(trial.inner, [likes(trial.inner, problem.labels)], settings.max_films)
    inputs = likes(trial.users, problem.labels)
    return climb(settings.penalties, lambda penalty: trial.ndcg(solve(penalty).lists(trial.users, inputs)))

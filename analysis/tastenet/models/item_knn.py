"""Item neighbours (Deshpande and Karypis 2004): films liked by the same people as the user's likes."""

import numpy as np
from pydantic import Field, PositiveInt

from tastenet.data.dataset import Dataset
from tastenet.models.contract import LIST_LENGTH, Prediction, Problem
from tastenet.models.list_tuning import ListValidation, climb, likes
from tastenet.models.sparse_top import as_matrix, top_products
from tastenet.settings import StrictSettings
from tastenet.store import Result

TASKS = ("ranking",)


class Settings(StrictSettings):
    """The number of neighbours is chosen on validation rows. `shrinkage` is added to each film's likes."""

    neighbours: list[PositiveInt] = Field(default=[5, 10, 20, 40, 80, 160], min_length=1)
    shrinkage: float = Field(10, gt=0)
    validation: float = Field(0.2, gt=0, lt=1)


def predict(problem: Problem, settings: Settings) -> Prediction:
    """A film's score is its summed cosine with the user's likes that have it among their neighbours.

    A user whose likes have too few neighbours gets a short list.
    """
    from scipy.sparse import diags_array, eye_array

    def nearest(data: Dataset, k: int) -> tuple[np.ndarray, np.ndarray]:
        liked = likes(data, problem.labels)
        unit = (liked @ diags_array((liked.sum(axis=0) + settings.shrinkage) ** -0.5)).tocsr()
        return top_products(unit.T.tocsr(), unit, eye_array(data.n_movies, format="csr"), k)

    def lists(data: Dataset, films: np.ndarray, cosines: np.ndarray, length: int = LIST_LENGTH) -> np.ndarray:
        links, seen = as_matrix(films, cosines, data.n_movies), data.matrix(data.ratings.rating)
        return top_products(likes(data, problem.labels), links, seen, length)[0]

    history = problem.history
    trial = ListValidation.of(history, problem.labels, problem.seed, settings.validation)
    films, cosines = nearest(trial.inner, max(settings.neighbours))
    k = climb(settings.neighbours, lambda k: trial.ndcg(lists(trial.users, films[:, :k], cosines[:, :k])))
    return Prediction(
        lists(history, *nearest(history, k), problem.list_length), details=Result({"neighbours": k})
    )

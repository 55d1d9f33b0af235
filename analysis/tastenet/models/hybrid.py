"""Study C's recommender: candidates from neighbours and rules, ordered by the forest and the neighbours."""

import numpy as np
from pydantic import Field

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs
from tastenet.features.like_table import LikeTable
from tastenet.models.classifier import fit, recipe_of
from tastenet.models.contract import LIST_LENGTH, NO_FILM, Prediction, Problem
from tastenet.models.list_tuning import likes
from tastenet.models.rules import Baskets, RuleSettings, pair_rules
from tastenet.models.sparse_top import as_matrix, top_products
from tastenet.settings import StrictSettings
from tastenet.store import Result

TASKS = ("ranking",)
NEEDS = ("like/random_forest",)


class Settings(StrictSettings):
    forest_weight: float = Field(0.6, ge=0, le=1)
    neighbours: int = Field(30, ge=1)
    candidates: int = Field(50, ge=LIST_LENGTH)
    rules: RuleSettings = RuleSettings()


def predict(problem: Problem, settings: Settings) -> Prediction:
    """score = w · the forest's chance of a like + (1 - w) · the neighbours' signal.

    The details hold the lists that result when each part is removed, since they share all the work.
    A user with no candidates gets an empty list, as the original gives no fallback.
    """
    history, length = problem.history, problem.list_length
    count = max(settings.candidates, length)
    by_rules = _rule_candidates(problem, settings.rules, count)
    by_neighbours, signal = _neighbour_candidates(history, settings, by_rules)
    films = np.hstack([by_neighbours, by_rules])
    recipe = recipe_of(problem.needs["like/random_forest"])
    forest = fit(problem, recipe, LikeTable.of(history, recipe.genre_corrections, recipe.user_statistics))
    chance, present = np.zeros(films.shape), films != NO_FILM
    chance[present] = forest(Pairs(np.nonzero(present)[0], films[present]))
    score = settings.forest_weight * chance + (1 - settings.forest_weight) * signal
    ablations = {
        "without_forest": _best(films, signal, length),
        "without_neighbours": _best(by_rules, chance[:, count:], length),
        "without_rules": _best(by_neighbours, score[:, :count], length),
    }
    return Prediction(_best(films, score, length), details=Result(arrays=ablations))


def _rule_candidates(problem: Problem, settings: RuleSettings, count: int) -> np.ndarray:
    """A film's score is the summed confidence of the rules that lead to it from the user's likes."""
    from scipy.sparse import csr_array

    history = problem.history
    _, rules = pair_rules(Baskets.of(history, problem.labels, settings.films), settings)
    cells = (rules["confidence"].to_numpy(), (rules["antecedent"].to_numpy(), rules["consequent"].to_numpy()))
    confidence = csr_array(cells, (history.n_movies, history.n_movies))
    return top_products(
        likes(history, problem.labels), confidence, history.matrix(history.ratings.rating), count
    )[0]


def _neighbour_candidates(
    history: Dataset, settings: Settings, by_rules: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The neighbours' candidates, and the signal of those and of the rules' side by side.

    The signal is sum(cosine · stars) over the neighbours who rated the film, as a share of the highest
    such sum among the user's candidates.
    """
    from scipy.sparse import eye_array

    rows, k = history.ratings, min(settings.neighbours, history.n_users)
    stars = history.scale.to_stars(rows.rating).astype(np.float32)
    norms = np.sqrt(np.bincount(rows.user, stars**2, history.n_users)).clip(1e-9).astype(np.float32)
    unit = history.matrix(stars / norms[rows.user])
    nearest = top_products(unit, unit.T.tocsr(), eye_array(history.n_users, format="csr"), k)
    ratings = history.matrix(stars)
    own, signal = top_products(
        as_matrix(*nearest, history.n_users), ratings, ratings, by_rules.shape[1], by_rules
    )
    return own, signal / signal.max(axis=1, keepdims=True).clip(1e-9)


def _best(films: np.ndarray, score: np.ndarray, length: int) -> np.ndarray:
    """Each row's best distinct films; a tie goes to the earlier film."""
    order = np.argsort(films, axis=1, kind="stable")
    films, score = np.take_along_axis(films, order, axis=1), np.take_along_axis(score, order, axis=1)
    usable = np.diff(films, axis=1, prepend=NO_FILM) != 0
    best = np.argsort(np.where(usable, -score, np.inf), axis=1, kind="stable")[:, :length]
    return np.take_along_axis(np.where(usable, films, NO_FILM), best, axis=1)

"""What a user would watch, whether or not they would like it.

It is EASE on who rated what, with four changes. A user counts by the inverse root of their number of
ratings; the penalty grows with a film's popularity; a rarely rated film says more of its viewer; and
where there are timestamps, each run of films that a user rated in a row is one more user, since people
come upon related films together.

The best films by that regression are then scored again, by a softmax over the few terms of `_terms`
whose coefficients are learned on validation rows.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np
from pydantic import Field, NonNegativeFloat, PositiveFloat

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs
from tastenet.features.labels import Labels
from tastenet.models.contract import NO_FILM, Prediction, Problem, best_columns
from tastenet.models.item_regression import ItemRegression, batches, picked, regression_solver
from tastenet.models.list_tuning import ListValidation, climb
from tastenet.settings import StrictSettings
from tastenet.store import Result, Stored

if TYPE_CHECKING:
    from scipy.sparse import csr_array

TASKS = ("ranking",)
POPULARITY_POWER = 0.3
RARITY_POWER = 0.2
RUN_LENGTH = 30
RUN_OFFSETS = (0, 10, 20)  # runs overlap, so that near neighbours are seldom cut apart
SCORE_ALONE = (1.0, 0.0, 0.0, 0.0, 0.0)  # the coefficients that keep the regression's order
PRIOR_PRECISION = 25.0  # holds the coefficients near those where validation rows are few
NEWTON_STEPS = 6
LEAST_SCORE = 1e-3

type Chance = Callable[[np.ndarray], np.ndarray]


class WatchSettings(StrictSettings):
    """Only the `max_films` most rated films enter the regression, whose cost is their number cubed.

    Each person's best `candidates` are scored again, and that score is multiplied by their chance of a
    like to the `power`. With no `validation` share, the middle penalty and the regression's order stand.
    """

    penalties: list[PositiveFloat] = Field(default=[30, 100, 250, 500, 1000, 2000, 5000, 12000], min_length=1)
    max_films: int = Field(2000, gt=0)
    validation: float = Field(0.2, ge=0, lt=1)
    candidates: int = Field(50, ge=1)
    power: NonNegativeFloat = 1


Settings = WatchSettings


@dataclass(frozen=True)
class WatchModel(Stored):
    """Holds no one's ratings. `log_popularity` is centred, and in the regression's order of films."""

    regression: ItemRegression
    log_popularity: np.ndarray
    coefficients: np.ndarray
    penalty: float
    candidates: int
    power: float

    def rank(
        self, seen: np.ndarray, chance: Chance | None, n: int, allowed: np.ndarray | None = None
    ) -> np.ndarray:
        """People × `n` unseen films, best first, padded with NO_FILM. `seen` is people × every film.

        `chance` gives the chances of a like for an array of people × films to be judged.
        """
        places, scores = self.regression.shortlist(seen, seen, max(n, self.candidates), allowed)
        films = picked(self.regression.order, places)
        if tuple(self.coefficients) == SCORE_ALONE:
            merit = np.log(scores.clip(np.finfo(np.float32).tiny))
        else:
            merit = self._terms(seen, places, scores) @ self.coefficients
        if chance is not None and self.power:
            merit += self.power * np.log(chance(films.clip(0)).clip(1e-9))
        best = best_columns(np.where(films == NO_FILM, -np.inf, merit), n)
        return np.where(best == NO_FILM, NO_FILM, np.take_along_axis(films, best, axis=1))

    def lists(
        self, history: Dataset, n: int, chance: Callable[[slice, np.ndarray], np.ndarray] | None = None
    ) -> np.ndarray:
        """`rank` for every user, among the films that anyone has rated. `chance` is told which users."""
        rated = None if history.movie_counts.all() else history.movie_counts > 0
        return np.vstack(
            [self.rank(seen, chance and partial(chance, users), n, rated) for users, seen in batches(history)]
        )

    def _terms(self, seen: np.ndarray, places: np.ndarray, scores: np.ndarray) -> np.ndarray:
        """People × candidates × terms: the log score, the log of the summed squares of its positive parts
        (one strong link says more than many weak ones), and popularity, alone, squared and by activity."""
        weights, strong = self.regression.weights, np.empty(places.shape, np.float32)
        inside = (places >= 0) & (places < len(weights))
        for person, flags in enumerate(seen.take(self.regression.films, axis=1)):
            links = weights.take(flags.nonzero()[0][:, None] * len(weights) + places[person] * inside[person])
            np.maximum(links, 0, out=links)
            strong[person] = np.einsum("ij,ij->j", links, links)
        strong *= inside
        popularity = self.log_popularity[places]
        activity = np.log1p(np.count_nonzero(seen, axis=1, keepdims=True)) - 4
        logs = np.log(scores + LEAST_SCORE), np.log(strong + LEAST_SCORE**2)
        return np.stack([*logs, popularity, popularity**2, popularity * activity], axis=-1)


def predict(problem: Problem, settings: WatchSettings) -> Prediction:
    """The lists with no chance of a like in them."""
    model = fit_watching(problem.history, problem.labels, problem.seed, settings)
    return Prediction(model.lists(problem.history, problem.list_length), details=described(model))


def described(model: WatchModel) -> Result:
    return Result({"penalty": model.penalty, "power": model.power, "coefficients": model.coefficients})


def fit_watching(
    history: Dataset, labels: Labels, seed: int, settings: WatchSettings | None = None
) -> WatchModel:
    """Chooses the penalty and learns the coefficients on validation rows, then fits on all of history."""
    settings = settings or WatchSettings()

    def model(data: Dataset, fitted: ItemRegression, penalty: float, coefficients: np.ndarray) -> WatchModel:
        logs = np.log1p(data.movie_counts[fitted.order])
        logs -= np.average(logs, weights=data.movie_counts[fitted.order] + 1e-9)
        return WatchModel(fitted, logs, coefficients, penalty, settings.candidates, settings.power)

    penalty, coefficients = settings.penalties[len(settings.penalties) // 2], np.array(SCORE_ALONE)
    if settings.validation:
        trial = ListValidation.of(history, labels, seed, settings.validation)
        solve, inputs = cache(_solver(trial.inner, settings.max_films)), _watched(trial.users)
        penalty = climb(settings.penalties, lambda value: trial.ndcg(solve(value).lists(trial.users, inputs)))
        coefficients = _coefficients(model(trial.inner, solve(penalty), penalty, coefficients), trial)
        del solve
    return model(history, _solver(history, settings.max_films)(penalty), penalty, coefficients)


def _coefficients(model: WatchModel, trial: ListValidation) -> np.ndarray:
    """Newton's method for the softmax that picks each user's hidden films from their candidates."""
    parts = []
    for _, seen in batches(trial.users):
        places, scores = model.regression.shortlist(seen, seen, model.candidates)
        parts.append((picked(model.regression.order, places), model._terms(seen, places, scores)))
    films, terms = (np.concatenate(part) for part in zip(*parts, strict=True))
    users = np.repeat(np.arange(len(films)), films.shape[1])
    hits = np.isin(Pairs(users, films.ravel()).keys(), trial.hidden.keys()).reshape(films.shape)
    useful = hits.any(axis=1)
    hits, films, terms = hits[useful], films[useful], terms[useful]
    # As in nDCG, a user with many hidden films counts for less than in proportion.
    weights = hits / np.sqrt(hits.sum(axis=1, keepdims=True))
    coefficients, totals = np.array(SCORE_ALONE), weights.sum(axis=1, keepdims=True)
    for _ in range(NEWTON_STEPS):
        odds = np.exp(terms @ coefficients) * (films != NO_FILM)
        shares = odds / odds.sum(axis=1, keepdims=True)
        gaps = (terms - np.vecmat(shares, terms)[:, None]).reshape(-1, len(coefficients))
        slope = weights.ravel() @ gaps - PRIOR_PRECISION * (coefficients - SCORE_ALONE)
        curvature = gaps.T * (shares * totals).ravel() @ gaps + PRIOR_PRECISION * np.eye(len(coefficients))
        step = np.linalg.solve(curvature, slope)
        coefficients += step / max(1, 2 * np.abs(step).max())  # a long step may overshoot
    return coefficients


def _watched(history: Dataset) -> "csr_array":
    return history.matrix(np.ones(len(history.ratings), np.float32))


def _solver(history: Dataset, max_films: int) -> Callable[[float], ItemRegression]:
    from scipy.sparse import csr_array, vstack

    rows = history.ratings
    weight = history.user_counts[rows.user] ** -0.5
    blocks = [history.matrix(np.sqrt(weight * len(rows) / weight.sum().clip(1), dtype=np.float32))]
    if rows.timestamp is not None and len(rows):
        in_order = rows.movie[np.lexsort((rows.timestamp, rows.user))]
        place = np.arange(len(rows)) - history.user_starts[rows.user]
        values, runs = np.full(len(rows), len(RUN_OFFSETS) ** -0.5, np.float32), []
        for offset in RUN_OFFSETS:
            starts = np.append(np.flatnonzero((place == 0) | (place % RUN_LENGTH == offset)), len(rows))
            shape = (len(starts) - 1, history.n_movies)
            runs.append(csr_array((values, in_order, starts.astype(np.int32)), shape))
        blocks.append(vstack(runs, "csr"))
    return regression_solver(history, blocks, max_films, POPULARITY_POWER, RARITY_POWER)

"""Fits the few numbers that turn stars into chances, on rows that the rest of the model has not seen."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Ratings
from tastenet.data.splits import rank_within_user
from tastenet.features.labels import LIKE, NEUTRAL, UNLABELLED
from tastenet.models.traits.model import Link, TraitModel
from tastenet.models.traits.people import TO_COME, neutral_features, read_people, reasons, sigmoid

MAX_LEVELS = 21
# Where the fit starts, and what it is drawn to when rows are few. The order is that of `People.habits`.
INTERCEPT, SLOPE = (0, 1, 0, 0, 0, 0), (0.7, 0, 0.5, 1, 0, 0)
NEUTRAL_ODDS = (0.8, 1, 0, -0.8)
PRIOR_PRECISION = 10.0
SHORT_LISTS = (0, 1, 2, 3, 5, 10, 20, 40)
NEWCOMER_WEIGHT = 0.3


def first_link(history: Dataset) -> Link:
    """With the use of the scale counted, and the other numbers not yet fitted."""
    stars, user = history.scale.to_stars(history.ratings.rating.astype(float)), history.ratings.user
    levels = np.unique(stars)
    if len(levels) > MAX_LEVELS:
        levels = np.linspace(levels[0], levels[-1], MAX_LEVELS)
    level = np.searchsorted((levels[1:] + levels[:-1]) / 2, stars)
    fractions = (
        np.bincount(user, np.abs(stars - stars.round()) > 0.01, history.n_users) > 0.1 * history.user_counts
    )
    given = np.bincount(fractions[user] * len(levels) + level, minlength=2 * len(levels)).reshape(2, -1)
    usage = given + given.sum(axis=0) / len(stars) + 1e-3
    numbers = (np.array(values, float) for values in (INTERCEPT, SLOPE, NEUTRAL_ODDS))
    return Link(levels, usage / usage.sum(axis=1, keepdims=True), *numbers)


def calibrated(model: TraitModel, history: Dataset, hidden: Ratings, seed: int) -> Link:
    """Each person counts twice: with their whole history, and as a newcomer who gives a part of it."""
    classes = model.labels.of("preference3", history, hidden)
    hidden, classes = hidden[classes != UNLABELLED], classes[classes != UNLABELLED]
    given = np.take(SHORT_LISTS, history.ratings.user % len(SHORT_LISTS))
    parts = []
    for rows, to_come in (
        (history, 0),
        (history.keep(rank_within_user(history, seed, "newcomers") < given), TO_COME),
    ):
        asked = np.bincount(hidden.user, minlength=rows.n_users) > 0
        own, person = rows.ratings[asked[rows.ratings.user]], (asked.cumsum() - 1)[hidden.user]
        stars = model.scale.to_stars(own.rating.astype(float))
        people = read_people(model, own.movie, stars, rows.user_counts[asked], to_come)
        appeal = reasons(model, people, person, hidden.movie).sum(axis=1) / people.slope[person]
        parts.append(
            (people.habits[person], appeal + (model.mean + people.weights[:, 0] - people.centre)[person])
        )
    habits, appeal = (np.concatenate(columns) for columns in zip(*parts, strict=True))
    classes, weight = np.tile(classes, 2), np.repeat([1, NEWCOMER_WEIGHT], len(hidden))

    def like_odds(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        intercept, slope = np.split(numbers, 2)
        scaled = np.exp(habits @ slope) * appeal
        return habits @ intercept + scaled, np.hstack([habits, habits * scaled[:, None]])

    numbers = _fisher_scoring(
        like_odds, np.r_[INTERCEPT, SLOPE], classes == LIKE, weight * (classes != NEUTRAL)
    )
    features = neutral_features(habits, like_odds(numbers)[0])
    neutral = _fisher_scoring(
        lambda numbers: (features @ numbers, features),
        np.array(NEUTRAL_ODDS),
        classes == NEUTRAL,
        weight == 1,
    )
    intercept, slope = np.split(numbers, 2)
    return replace(model.link, intercept=intercept, slope=slope, neutral=neutral)


def _fisher_scoring(
    log_odds: Callable[[np.ndarray], tuple[np.ndarray, np.ndarray]],
    prior: np.ndarray,
    label: np.ndarray,
    weight: np.ndarray,
) -> np.ndarray:
    """Penalised maximum likelihood. `log_odds` also returns their derivatives by the parameters."""
    numbers = prior.astype(float)
    for _ in range(8):
        odds, slopes = log_odds(numbers)
        chance = sigmoid(odds)
        information = slopes.T * (weight * chance * (1 - chance)) @ slopes + PRIOR_PRECISION * np.eye(
            len(prior)
        )
        gradient = (weight * (label - chance)) @ slopes - PRIOR_PRECISION * (numbers - prior)
        step = np.linalg.solve(information, gradient)
        numbers += step / max(1, np.abs(step).max())
    return numbers

"""The strongest black box: gradient-boosted trees that start from the factor model and see everything.

Their inputs are the factor model's log odds, the user's and the film's factors, the film's labels, the
user's match with them, film quality, and the user's habits. They are trained on rows that were hidden
from a second, smaller fit of the factor model.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from pydantic import Field, PositiveInt

from tastenet.data.ratings import Pairs
from tastenet.features.labels import LIKE, NEUTRAL
from tastenet.models.bayesian_factors import like_chance
from tastenet.models.contract import Prediction, Problem
from tastenet.models.factors.fitting import fit_factors
from tastenet.models.factors.settings import FactorSettings
from tastenet.models.regression import fit_logistic
from tastenet.models.rivals.additive import PAIRS_AT_ONCE
from tastenet.models.rivals.background import Background, training_rows
from tastenet.models.rivals.profiles import common_labels, label_profiles
from tastenet.models.traits.people import sigmoid
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.threads import slices

TASKS = ("preference", "preference3")
FACTORS = "preference/bayesian_factors"
NEEDS = (FACTORS,)
LINEAR_INPUTS = 5  # the log odds and the habits
SUREST = 1e-4


class Settings(StrictSettings):
    """The number of trees is chosen on every fifth user. The trees are then fitted again on all rows."""

    leaves: int = Field(15, ge=2)
    learning_rate: float = Field(0.05, gt=0)
    max_trees: PositiveInt = 200
    max_rows: PositiveInt = 400_000
    validation: float = Field(0.2, gt=0, lt=1)
    labels: PositiveInt = 20
    vectors: PositiveInt = 8
    factors: FactorSettings = FactorSettings(sweeps=60, burn_in=15, time=False)


def predict(problem: Problem, settings: Settings) -> Prediction:
    inner, rows, label = training_rows(problem, settings.validation, settings.max_rows)
    factors = fit_factors(inner.history, settings.factors, problem.seed)
    point, forecast = factors.point_estimate(settings.vectors), factors.predict(rows.pairs())
    smaller = replace(problem, task="preference", history=inner.history, queries=rows.pairs())
    whole = Background.of(problem.history, problem.labels)
    relevance = common_labels(whole, 100)

    def features(
        background: Background, profiles: np.ndarray, pairs: Pairs, chance: np.ndarray
    ) -> np.ndarray:
        user, film, chance = pairs.user, pairs.movie, chance.clip(SUREST, 1 - SUREST)
        columns = [
            np.log(chance / (1 - chance)),
            background.user_habits(pairs),
            background.film_quality(pairs),
        ]
        columns += [inner.history.user_counts[user], inner.history.movie_counts[film], point.movie_bias[film]]
        columns += [point.user_factors[user], point.movie_factors[film], relevance[film, : settings.labels]]
        return np.column_stack([*columns, np.vecdot(profiles[user], relevance[film])]).astype(np.float32)

    chance = like_chance(smaller, forecast.levels, forecast.probabilities)
    training, checking = (
        features(inner, label_profiles(inner, relevance)[0], rows, chance),
        rows.user % 5 == 0,
    )
    three = problem.task == "preference3"
    decided = label != NEUTRAL if three else np.ones(len(label), bool)
    liked = label[decided] == (LIKE if three else 1)
    like, trees = _boosted(training[decided], liked, checking[decided], settings, problem.seed)
    neutral = _boosted(training, ~decided, checking, settings, problem.seed)[0] if three else None

    profiles, stored, parts = (
        label_profiles(whole, relevance)[0],
        Prediction.from_result(problem.needs[FACTORS]),
        [],
    )
    for part in slices(len(problem.queries), PAIRS_AT_ONCE):
        inputs = features(whole, profiles, problem.queries[part], stored.values[part])
        up, middle = like(inputs), neutral(inputs) if neutral else None
        parts.append(
            up if middle is None else np.column_stack([(1 - middle) * (1 - up), middle, (1 - middle) * up])
        )
    return Prediction(np.concatenate(parts), details=Result({"trees": trees}))


def _boosted(
    features: np.ndarray, label: np.ndarray, checking: np.ndarray, settings: Settings, seed: int
) -> tuple[Callable[[np.ndarray], np.ndarray], int]:
    """The trees fit one Newton step of the log loss from a logistic regression, so they need not spend
    themselves on copying the factor model's straight line."""
    from sklearn.ensemble import HistGradientBoostingRegressor

    def linear_inputs(rows: np.ndarray) -> np.ndarray:
        return np.column_stack([rows[:, :LINEAR_INPUTS], np.logaddexp(rows[:, 0], 0)]).astype(float)

    linear = fit_logistic(linear_inputs(features), label.astype(int), 2)
    chance = sigmoid(linear.decision_function(linear_inputs(features))).clip(SUREST, 1 - SUREST)
    weight = chance * (1 - chance)
    step = (label - chance) / weight

    def fitted(rows: np.ndarray | slice, trees: int) -> HistGradientBoostingRegressor:
        return HistGradientBoostingRegressor(
            max_leaf_nodes=settings.leaves,
            learning_rate=settings.learning_rate,
            max_iter=trees,
            max_bins=63,
            min_samples_leaf=200,
            l2_regularization=50,
            early_stopping=False,
            random_state=seed,
        ).fit(features[rows], step[rows], sample_weight=weight[rows])

    trees = 1
    if checking.any() and not checking.all():
        stages = fitted(~checking, settings.max_trees).staged_predict(features[checking])
        trees += int(np.argmin([weight[checking] @ (step[checking] - stage) ** 2 for stage in stages]))
    model = fitted(slice(None), trees)
    return lambda rows: sigmoid(linear.decision_function(linear_inputs(rows)) + model.predict(rows)), trees

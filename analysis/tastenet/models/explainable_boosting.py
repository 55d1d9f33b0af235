"""An explainable boosting machine (InterpretML): a learned curve for each input, and a few pairs of them.

Its inputs are the user's habits, film quality, and a compatibility for each of the commonest labels.
"""

import numpy as np
from pydantic import Field, NonNegativeInt, PositiveInt

from tastenet.data.ratings import Pairs
from tastenet.models.contract import Prediction, Problem
from tastenet.models.rivals.additive import from_reasons
from tastenet.models.rivals.background import Background, training_rows
from tastenet.models.rivals.profiles import common_labels, label_profiles
from tastenet.settings import StrictSettings

TASKS = ("preference",)


class Settings(StrictSettings):
    """`bags` and `learning_rate` are InterpretML's `outer_bags` and `learning_rate`, set for speed."""

    labels: PositiveInt = 40
    interactions: NonNegativeInt = 4
    bags: PositiveInt = 1
    learning_rate: float = Field(0.05, gt=0)
    max_rounds: PositiveInt = 400
    max_rows: PositiveInt = 120_000
    validation: float = Field(0.2, gt=0, lt=1)


def predict(problem: Problem, settings: Settings) -> Prediction:
    from interpret.glassbox import ExplainableBoostingClassifier

    inner, rows, label = training_rows(problem, settings.validation, settings.max_rows)
    whole = Background.of(problem.history, problem.labels)
    relevance = common_labels(whole, settings.labels)

    def features(background: Background, profiles: np.ndarray, pairs: Pairs) -> np.ndarray:
        compatibility = profiles[pairs.user] * relevance[pairs.movie]
        return np.column_stack([background.user_habits(pairs), background.film_quality(pairs), compatibility])

    training, n_habits = features(inner, label_profiles(inner, relevance)[0], rows), whole.habits.shape[1]
    machine = ExplainableBoostingClassifier(
        feature_types=["continuous"] * training.shape[1],
        max_bins=64,
        interactions=settings.interactions,
        outer_bags=settings.bags,
        learning_rate=settings.learning_rate,
        max_rounds=settings.max_rounds,
        smoothing_rounds=25,
        interaction_smoothing_rounds=25,
        early_stopping_rounds=20,
        n_jobs=1,
        random_state=problem.seed,
    ).fit(training, label)
    of_user = np.array([max(inputs) < n_habits for inputs in machine.term_features_])
    profiles = label_profiles(whole, relevance)[0]

    def terms_of(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        terms = machine.eval_terms(features(whole, profiles, pairs))
        return machine.intercept_[0] + terms[:, of_user].sum(axis=1), terms[:, ~of_user]

    chances, few = from_reasons(problem.queries, terms_of)
    return Prediction(chances, details=few.to_result())

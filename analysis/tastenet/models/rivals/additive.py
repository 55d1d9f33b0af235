"""Models whose log odds are a base for the user plus a sum of reasons."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tastenet.data.ratings import Pairs
from tastenet.models.contract import Prediction, Problem
from tastenet.models.regression import fit_logistic
from tastenet.models.rivals.background import Background, training_rows
from tastenet.models.traits.people import sigmoid
from tastenet.store import Stored
from tastenet.threads import slices

REASON_COUNTS = (0, 1, 2, 3, 5, 8)
PAIRS_AT_ONCE = 100_000
VALIDATION, TRAINING_ROWS = 0.15, 150_000

Matches = Callable[[Pairs], np.ndarray]  # pairs × reasons, in stars


@dataclass(frozen=True)
class FewReasons(Stored):
    """`liked[q, c]` is the verdict on query q from its REASON_COUNTS[c] largest reasons alone.
    `reasons` is the mean number behind a whole prediction."""

    liked: np.ndarray
    reasons: float


def from_reasons(
    queries: Pairs, terms_of: Callable[[Pairs], tuple[np.ndarray, np.ndarray]]
) -> tuple[np.ndarray, FewReasons]:
    """The chances, from a function that gives pairs' bases and their reasons in log odds."""
    chances, liked, used = np.empty(len(queries)), np.empty((len(queries), len(REASON_COUNTS)), bool), 0
    for rows in slices(len(queries), PAIRS_AT_ONCE):
        base, terms = terms_of(queries[rows])
        largest = np.take_along_axis(terms, np.argsort(-np.abs(terms), axis=1), axis=1)
        sums = np.column_stack([base, largest]).cumsum(axis=1)
        chances[rows], liked[rows] = (
            sigmoid(sums[:, -1]),
            sums[:, np.minimum(REASON_COUNTS, terms.shape[1])] > 0,
        )
        used += int(np.count_nonzero(terms))
    return chances, FewReasons(liked, used / max(1, len(queries)))


def predict_by_matches(problem: Problem, variants: list[Callable[[Background], Matches]]) -> Prediction:
    """Logistic regression weighs the user's habits, film quality and the summed matches, with slopes that
    depend on the habits. The variant that fits the validation rows best is used."""
    inner, rows, label = training_rows(problem, VALIDATION, TRAINING_ROWS)

    def scaled(habits: np.ndarray, values: np.ndarray) -> np.ndarray:
        return np.column_stack([values, habits * values[:, None]])

    def fitted(variant: Callable[[Background], Matches]) -> tuple[float, float, list[np.ndarray]]:
        habits, signals = (
            inner.user_habits(rows),
            (inner.film_quality(rows), variant(inner)(rows).sum(axis=1)),
        )
        features = np.hstack([habits, *(scaled(habits, values) for values in signals)])
        model, size = fit_logistic(features, label, 2), habits.shape[1]
        loss = np.logaddexp(0, (1 - 2 * label) * model.decision_function(features)).mean()
        return loss, model.intercept_[0], np.split(model.coef_[0], [size, 2 * size + 1])

    fits = [fitted(variant) for variant in variants]
    best = int(np.argmin([loss for loss, *_ in fits]))
    _, intercept, (of_habits, of_quality, of_matches) = fits[best]
    whole = Background.of(problem.history, problem.labels)
    matches = variants[best](whole)

    def terms_of(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        habits = whole.user_habits(pairs)
        quality = scaled(habits, whole.film_quality(pairs)) @ of_quality
        slope = scaled(habits, np.ones(len(pairs))) @ of_matches
        return intercept + habits @ of_habits, np.column_stack([quality, slope[:, None] * matches(pairs)])

    chances, few = from_reasons(problem.queries, terms_of)
    return Prediction(chances, details=few.to_result())

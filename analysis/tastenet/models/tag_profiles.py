"""Tag profiles, after Balog, Radlinski and Arakelyan (2019): a user is a few statements about labels.

A label's weight is the user's mean rating of the films that have it, and the statements kept are those
that are strong and cover many of their films. We leave out the original's pairs of tags, and add what
this task rewards: ratings net of film quality, and the user's habits.
"""

from functools import partial

import numpy as np
from pydantic import Field, PositiveInt

from tastenet.data.ratings import Pairs
from tastenet.models.contract import Prediction, Problem
from tastenet.models.rivals.additive import Matches, predict_by_matches
from tastenet.models.rivals.background import Background
from tastenet.models.rivals.profiles import common_labels, label_profiles
from tastenet.settings import StrictSettings

TASKS = ("preference",)


class Settings(StrictSettings):
    """The number of `statements` in a profile is chosen on validation rows."""

    labels: PositiveInt = 100
    statements: list[PositiveInt] = Field(default=[5, 20, 100], min_length=1)


def predict(problem: Problem, settings: Settings) -> Prediction:
    return predict_by_matches(
        problem, [partial(_matches, settings.labels, size) for size in settings.statements]
    )


def _matches(labels: int, statements: int, background: Background) -> Matches:
    relevance = common_labels(background, labels)
    weights, films = label_profiles(background, relevance)
    others = background.history.user_counts[:, None] - films
    utility = np.abs(weights) * np.sqrt(np.minimum(films, others).clip(0))
    np.put_along_axis(weights, np.argsort(-utility, axis=1, kind="stable")[:, statements:], 0, axis=1)
    # Otherwise a much-tagged film would get a large score for that alone.
    relevance /= np.sqrt(relevance.sum(axis=1, keepdims=True).clip(1))

    def matches(pairs: Pairs) -> np.ndarray:
        return weights[pairs.user] * relevance[pairs.movie]

    return matches

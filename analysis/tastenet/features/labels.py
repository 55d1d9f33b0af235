"""What each classification task asks of a rating."""

from typing import Literal, get_args

import numpy as np
from pydantic import Field

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Ratings, Scale
from tastenet.data.splits import LIKE_STARS, ROUNDING, at_least
from tastenet.settings import StrictSettings

Task = Literal["preference", "preference3", "rating", "like", "like_no3", "ranking"]
TASKS: tuple[Task, ...] = get_args(Task)
DISLIKE, NEUTRAL, LIKE = 0, 1, 2
CLASSES = ("dislike", "neutral", "like")
UNLABELLED = -1


class Labels(StrictSettings):
    """Thresholds in MovieLens stars; they are stretched to the data's scale."""

    band: float = Field(0.4, ge=0)
    like: float = LIKE_STARS

    def liked(self, rating: np.ndarray, scale: Scale) -> np.ndarray:
        """Study C's label. Implicit feedback counts as liked."""
        return at_least(rating, self.like, scale)

    def classes(self, centred_stars: np.ndarray) -> np.ndarray:
        """DISLIKE, NEUTRAL or LIKE, from the distance to the user's mean."""
        edge = self.band + ROUNDING
        return (centred_stars >= -edge).astype(np.int8) + (centred_stars > edge)

    def of(self, task: Task, history: Dataset, rows: Ratings) -> np.ndarray:
        """Each row's class: 1 for a like and 0 otherwise, or for `preference3` one of the three.

        Neutral rows of `preference`, and rows of users with no history to centre on, are UNLABELLED.
        """
        if task not in ("preference", "preference3"):
            return self.liked(rows.rating, history.scale).astype(np.int8)
        classes = self.classes(centred(history, rows))
        classes[(history.user_counts == 0)[rows.user]] = UNLABELLED
        return for_task(task, classes)


def for_task(task: Task, three_classes: np.ndarray) -> np.ndarray:
    """Labels of `preference3` as they are, or as those of `preference`."""
    if task == "preference3":
        return three_classes
    return np.array([0, UNLABELLED, 1, UNLABELLED], np.int8)[three_classes]


def n_classes(task: Task) -> int:
    return len(CLASSES) if task == "preference3" else 2


def centred(history: Dataset, rows: Ratings) -> np.ndarray:
    """Ratings less their user's mean over history, in stars."""
    return (rows.rating - history.user_means[rows.user]) / history.scale.star

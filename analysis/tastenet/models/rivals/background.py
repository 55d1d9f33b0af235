"""What every rival is given: each film's quality, and how each user uses the scale."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs, Ratings, group_means
from tastenet.errors import LeftOut
from tastenet.features.labels import UNLABELLED, Labels, centred
from tastenet.models.contract import Problem
from tastenet.models.regression import evenly_spaced
from tastenet.models.traits.calibration import first_link
from tastenet.models.traits.learning import film_means
from tastenet.models.traits.people import class_shares

LEAST_ROWS = 40


@dataclass(frozen=True)
class Background:
    """In stars. `residual` is what each rating of history owes to neither its film nor its user's mean."""

    history: Dataset
    quality: np.ndarray
    usual_quality: np.ndarray
    residual: np.ndarray
    habits: pd.DataFrame

    @classmethod
    def of(cls, history: Dataset, labels: Labels) -> "Background":
        """Lean, neutrality and steadiness are as in the taste network."""
        rows, counts, (quality, noise) = history.ratings, history.user_counts, film_means(history)
        usual = group_means(rows.user, quality[rows.movie], history.n_users)
        residual = centred(history, rows) - quality[rows.movie] + usual[rows.user]
        stars, means = (
            history.scale.to_stars(values.astype(float)) for values in (rows.rating, history.user_means)
        )
        like, dislike = class_shares(
            first_link(history), labels.band, rows.user, stars, counts, means, 0 * means
        )
        variance = noise + group_means(rows.user, residual**2 - noise, history.n_users, 8)
        habits = {"lean": np.log(like / dislike), "neutrality": -np.log(like + dislike)}
        habits |= {"steadiness": -np.log(variance / noise) / 2, "mean": means - means.mean()}
        return cls(history, quality, usual, residual.astype(np.float32), pd.DataFrame(habits))

    def film_quality(self, pairs: Pairs) -> np.ndarray:
        """Above that of the user's usual film."""
        return self.quality[pairs.movie] - self.usual_quality[pairs.user]

    def user_habits(self, pairs: Pairs) -> np.ndarray:
        return self.habits.to_numpy()[pairs.user]


def training_rows(problem: Problem, share: float, at_most: int) -> tuple[Background, Ratings, np.ndarray]:
    """Labelled rows hidden from history, so that they look as new to the rest as the holdout will."""
    inner, hidden = problem.validation(share)
    label = problem.labels.of(problem.task, inner.history, hidden)
    rows = evenly_spaced(label != UNLABELLED, at_most)
    if len(rows) < LEAST_ROWS or np.bincount(label[rows], minlength=2).min() < 5:
        raise LeftOut("the history has too few likes and dislikes to train on")
    return Background.of(inner.history, problem.labels), hidden[rows], label[rows]

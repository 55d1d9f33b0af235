"""Study E: a case small enough to check by hand, and where the baseline misses."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tastenet.data.dataset import Dataset, assemble
from tastenet.data.ratings import Pairs, group_means
from tastenet.evaluation.bootstrap import Estimate
from tastenet.models.biases import BASELINE, BiasModel
from tastenet.models.contract import Prediction
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.describing import film_titles
from tastenet.study.analyses.trial import Trial

NEEDS = ("rating/baseline",)
LARGEST = 10
BINS = 36
# Made up. User 4 and film D have no history, and one prediction falls off the scale.
HAND_HISTORY = [(1, "A", 5), (1, "B", 3), (2, "A", 4), (2, "C", 2), (3, "B", 1)]
HAND_HOLDOUT = [(1, "C", 4), (2, "D", 3), (3, "A", 3), (3, "C", 1), (4, "A", 4)]


@dataclass(frozen=True)
class Residuals(Stored):
    """`cells` counts holdout rows on a grid of predictions (edges `x`) by residuals (edges `y`).

    `clipped` is the RMSE with predictions held to the scale, which the share `off_scale` of them leave.
    `by_hand` is a made-up case with every step shown.
    """

    mean: float
    clipped: Estimate
    off_scale: float
    largest: pd.DataFrame
    trend: pd.DataFrame
    by_hand: pd.DataFrame
    cells: np.ndarray
    x: np.ndarray
    y: np.ndarray


def run(trial: Trial, settings: StrictSettings | None = None) -> Residuals:
    data, holdout = trial.history, trial.holdout
    predicted = trial.stored("rating/baseline").values
    residual = holdout.rating - predicted
    worst = np.argsort(-np.abs(residual), kind="stable")[:LARGEST]
    # No user ids: the paper may be published, and the ratings may not.
    largest = _workings(data, holdout[worst], holdout.rating[worst])
    largest["film"] = film_titles(data, holdout.movie[worst])

    # A grid of counts draws as fast, and reads as well, at a million points as at a thousand.
    cells, x, y = np.histogram2d(predicted, residual, BINS)
    column = np.digitize(predicted, x[1:-1])
    trend = {
        name: group_means(column, values, BINS, empty=np.nan)
        for name, values in {"predicted": predicted, "residual": residual}.items()
    }
    clipped = Prediction(data.scale.clip(predicted))
    return Residuals(
        mean=data.mean,
        clipped=trial.score("rating", {"clipped": clipped}).get("clipped", "rmse"),
        off_scale=float(np.mean(clipped.values != predicted)),
        largest=largest,
        trend=pd.DataFrame(trend).assign(rows=cells.sum(axis=1)),
        by_hand=hand_case(),
        cells=cells,
        x=x,
        y=y,
    )


def hand_case() -> pd.DataFrame:
    rows = pd.DataFrame([*HAND_HISTORY, *HAND_HOLDOUT], columns=["user_id", "movie_id", "rating"])
    data = assemble(rows.assign(given_holdout=rows.index >= len(HAND_HISTORY)))
    history, holdout = data.hide(np.asarray(data.given_holdout))
    table = _workings(history, holdout, holdout.rating)
    table["user"] = data.users["user_id"].to_numpy()[holdout.user]
    table["film"] = film_titles(data, holdout.movie)
    return table


def _workings(history: Dataset, pairs: Pairs, rating: np.ndarray) -> pd.DataFrame:
    model = BiasModel(history)
    biases = model.fit(BASELINE, 0)
    predicted = model.predict(biases, pairs, clip=False)
    return pd.DataFrame(
        {
            "user_bias": biases["user"][pairs.user],
            "film_bias": biases["movie"][pairs.movie],
            "predicted": predicted,
            "rating": rating.astype(float),
            "residual": rating - predicted,
        }
    )

"""What study E's RMSEs become when a code of -1 for "no rating" is taken for a rating."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Ratings
from tastenet.data.splits import random_users
from tastenet.evaluation.evaluator import evaluate
from tastenet.models.biases import baseline
from tastenet.models.contract import Prediction
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.trial import Trial

SENTINEL_STARS = -1


class Settings(StrictSettings):
    """`users` is the share of users who hold all the sentinels when these are concentrated."""

    shares: tuple[Annotated[float, Field(ge=0, lt=1)], ...] = Field(
        (0, 0.05, 0.1, 0.15, 0.2, 0.25), min_length=1
    )
    users: float = Field(0.3, gt=0, le=1)


@dataclass(frozen=True)
class Sentinels(Stored):
    """Each model's RMSE by the `share` of ratings that are replaced, and by their `pattern` among users."""

    users: float
    scores: pd.DataFrame


def run(trial: Trial, settings: Settings) -> Sentinels:
    history, holdout = trial.history, trial.holdout
    rng = np.random.default_rng(trial.seed)
    draws = [rng.random(len(rows), np.float32) for rows in (history.ratings, holdout)]
    order = random_users(history, trial.seed, "sentinels")
    holders = np.isin(np.arange(history.n_users), order[: max(1, round(settings.users * len(order)))])
    # Each user's chance of a sentinel, as a multiple of the overall share.
    patterns = {
        "spread": np.ones(history.n_users),
        "concentrated": holders / holders[history.ratings.user].mean(),
    }
    sentinel = np.float32(history.scale.from_stars(SENTINEL_STARS))
    lines = []
    for pattern, proneness in patterns.items():
        for share in sorted({0, *settings.shares}):
            known, answers = (
                replace(rows, rating=np.where(draw < (share * proneness)[rows.user], sentinel, rows.rating))
                for rows, draw in zip((history.ratings, holdout), draws, strict=True)
            )
            spoiled = replace(history, ratings=known)
            line = {"pattern": pattern, "share": np.mean(known.rating == sentinel) if share else 0.0}
            lines += [line | {"mean": spoiled.mean} | score for score in _scores(trial, spoiled, answers)]
    return Sentinels(settings.users, pd.DataFrame(lines))


def _scores(trial: Trial, history: Dataset, answers: Ratings) -> list[dict]:
    predictions = {
        "global_mean": Prediction(np.full(len(answers), history.mean)),
        "baseline": Prediction(baseline(history, answers)),
    }
    scores = evaluate(trial.problem("rating"), answers, predictions)
    return [{"model": model, **vars(scores.get(model, "rmse"))} for model in predictions]

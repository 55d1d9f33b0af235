"""From how many ratings personalising pays.

Light and heavy raters differ in more than their number of ratings, so the same users are scored on the
same holdout rows while their histories are cut to each size in turn.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from tastenet.data.splits import MIN_SCORED_USERS, random_users, rank_within_user
from tastenet.errors import LeftOut
from tastenet.evaluation.evaluator import evaluate
from tastenet.models import biases, user_knn
from tastenet.models.contract import Problem
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.trial import Trial

NEEDS = ("rating/user_knn", "rating/user_knn_centred")
REFERENCES = {
    "movie_mean": biases.Settings(terms=("movie",), penalties=(0,)),
    "baseline": biases.BASELINE.model_copy(update={"clip": True}),
}
SHARE_OF_USERS = 0.2  # the most whose histories are cut; the rest are there to be neighbours


class Settings(StrictSettings):
    caps: tuple[PositiveInt, ...] = Field((1, 2, 3, 5, 10, 20, 30, 50, 100), min_length=2)
    max_users: int = Field(1000, ge=MIN_SCORED_USERS)


@dataclass(frozen=True)
class Personalising(Stored):
    """`differences` has each model's RMSE less that of a reference (`against`), at each size of history.

    `pays_from[model][reference]` is the size from which the model stays clearly better, if there is one.
    """

    caps: list[int]
    users: int
    pays_from: dict[str, dict[str, int | None]]
    differences: pd.DataFrame


def run(trial: Trial, settings: Settings) -> Personalising:
    history = trial.history
    caps, users = _design(trial, settings)
    cut = np.isin(history.ratings.user, users)
    rank = np.zeros(len(cut), np.int32)
    rank[cut] = rank_within_user(history.keep(cut), trial.seed, "personalising")
    answers = trial.holdout[np.isin(trial.holdout.user, users)]
    neighbours = {
        need.removeprefix("rating/"): trial.needs[need].required().facts["settings"] | {"clip": True}
        for need in NEEDS
    }
    predictions = {}
    for cap in caps:
        problem = Problem("rating", history.keep(rank < cap), answers.pairs(), trial.seed)
        for name, reference in REFERENCES.items():
            predictions[f"{name} {cap}"] = biases.predict(problem, reference)
        for name, values in neighbours.items():
            predictions[f"{name} {cap}"] = user_knn.predict(problem, user_knn.Settings(**values))
    scores = evaluate(problem, answers, predictions)
    table = pd.DataFrame(
        {"model": model, "against": other, "cap": cap}
        | vars(scores.difference(f"{model} {cap}", f"{other} {cap}", "rmse"))
        for model in ["baseline", *neighbours]
        for other in REFERENCES
        if model != other
        for cap in caps
    )
    onward: dict[str, dict[str, int | None]] = {}
    for (model, other), rows in table.groupby(["model", "against"]):
        onward.setdefault(model, {})[other] = pays_from(rows)
    return Personalising(caps, len(users), onward, table)


def pays_from(differences: pd.DataFrame) -> int | None:
    """The smallest cap at which, and above which, every interval is below zero."""
    last_miss = np.max(differences.loc[differences["high"] >= 0, "cap"].to_numpy(), initial=0)
    return min((int(cap) for cap in differences["cap"] if cap > last_miss), default=None)


def _design(trial: Trial, settings: Settings) -> tuple[list[int], np.ndarray]:
    """The caps that enough scored users reach, and a seeded draw of those who reach them all."""
    history = trial.history
    users = random_users(history, trial.seed, "personalising")
    users = users[np.isin(users, trial.holdout.user)]
    counts = history.user_counts[users]
    enough = max(MIN_SCORED_USERS, len(users) // 10)
    caps = [cap for cap in sorted(set(settings.caps)) if (counts >= cap).sum() >= enough]
    if len(caps) < 2:
        raise LeftOut("too few users have a history long enough to be cut short")
    wanted = min(settings.max_users, max(MIN_SCORED_USERS, int(SHARE_OF_USERS * history.n_users)))
    return caps, users[counts >= caps[-1]][:wanted]

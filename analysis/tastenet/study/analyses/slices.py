"""Accuracy by the length of the user's history and by the film's popularity."""

import numpy as np
import pandas as pd

from tastenet.errors import LeftOut
from tastenet.features.labels import UNLABELLED
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.study.analyses.trial import Trial

MODELS = ("taste_network", "named_network", "movie_mean_lean")
NEEDS = tuple(f"preference/{name}" for name in MODELS)
GROUPS = 5


def run(trial: Trial, settings: StrictSettings) -> Result:
    predictions = {name: trial.stored(f"preference/{name}") for name in MODELS}
    scored = trial.labels.of("preference", trial.history, trial.holdout) != UNLABELLED
    if not scored.any():
        raise LeftOut("no holdout row is a like or a dislike")
    sizes = {
        "user": trial.history.user_counts[trial.holdout.user],
        "movie": trial.history.movie_counts[trial.holdout.movie],
    }
    parts = []
    for by, size in sizes.items():
        group = np.searchsorted(np.quantile(size[scored], np.arange(1, GROUPS) / GROUPS), size)
        for each in np.unique(group[scored]):
            rows = scored & (group == each)
            table = trial.score("preference", predictions, rows).table
            parts.append(
                table[table["metric"] == "accuracy"].assign(
                    by=by, least=size[rows].min(), most=size[rows].max()
                )
            )
    return Result(tables={"accuracy": pd.concat(parts)})

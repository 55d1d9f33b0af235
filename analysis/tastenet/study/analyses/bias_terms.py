"""Study D: its look at the data, and each of its steps beside the joint least-squares fit."""

import numpy as np
import pandas as pd

from tastenet.data.characteristics import genre_flags
from tastenet.models import biases
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.study.analyses.describing import genre_table
from tastenet.study.analyses.trial import Trial

STEPS = ("global_mean", "biases_movie", "biases_movie_user", "biases_movie_user_genre", "biases")
NEEDS = tuple(f"rating/{step}" for step in STEPS)
BINS = 24


def run(trial: Trial, settings: StrictSettings | None = None) -> Result:
    predictions = {step: trial.stored(f"rating/{step}") for step in STEPS}
    recipes = {
        step: stored.details.facts["settings"] | {"penalties": [stored.details.facts["penalty"]]}
        for step, stored in predictions.items()
    }
    recipes["biases_genre"] = recipes["biases"] | {"terms": ["movie", "user", "genre"]}
    for step, recipe in recipes.items():
        if step not in predictions:
            predictions[step] = trial.predict("rating", biases.predict, biases.Settings(**recipe))
        joint = biases.Settings(**recipe | {"fit": "joint"})
        predictions[f"{step} joint"] = trial.predict("rating", biases.predict, joint)
    scores = trial.score("rating", predictions)
    steps = [
        {
            "step": step,
            "in_turn": scores.get(step, "rmse"),
            "joint": scores.get(f"{step} joint", "rmse"),
            "difference": scores.difference(f"{step} joint", step, "rmse"),
        }
        for step in recipes
    ]
    data = trial.whole()
    counts = {"film": data.movie_counts, "user": data.user_counts}
    facts = {
        "steps": steps,
        "medians": {name: np.median(count) for name, count in counts.items()},
        "combinations": data.movies.loc[data.movies["genres"] != "", "genres"].nunique(),
    }
    tables = {f"per_{name}": _histogram(count) for name, count in counts.items()}
    return Result(facts, tables | {"genres": genre_table(data, genre_flags(data.movies))})


def _histogram(counts: np.ndarray) -> pd.DataFrame:
    edges = np.unique(np.geomspace(max(1, counts.min()), counts.max() + 1, BINS + 1).round())
    return pd.DataFrame({"from": edges[:-1], "to": edges[1:], "count": np.histogram(counts, edges)[0]})

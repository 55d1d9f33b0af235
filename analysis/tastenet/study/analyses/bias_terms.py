"""Study D: its look at the data, and each of its steps beside the joint least-squares fit."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tastenet.data.characteristics import genre_flags
from tastenet.evaluation.bootstrap import Estimate
from tastenet.models import biases
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.describing import genre_table
from tastenet.study.analyses.trial import Trial

STEPS = ("global_mean", "biases_movie", "biases_movie_user", "biases_movie_user_genre", "biases")
NEEDS = tuple(f"rating/{step}" for step in STEPS)
BINS = 24


@dataclass(frozen=True)
class Step:
    """The holdout RMSE with each term fitted once in turn, and with all of them fitted jointly."""

    in_turn: Estimate
    joint: Estimate


@dataclass(frozen=True)
class BiasTerms(Stored):
    """The histograms have `from`, `to` and `count`. `penalties` has the validation RMSE of each one tried."""

    steps: dict[str, Step]
    penalty: float
    penalties: pd.DataFrame | None
    median_per_film: float
    median_per_user: float
    per_film: pd.DataFrame
    per_user: pd.DataFrame
    genres: pd.DataFrame


def run(trial: Trial, settings: StrictSettings | None = None) -> BiasTerms:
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
    data, regularised = trial.whole(), predictions["biases"].details
    return BiasTerms(
        steps={step: Step(scores.get(step, "rmse"), scores.get(f"{step} joint", "rmse")) for step in recipes},
        penalty=regularised.facts["penalty"],
        penalties=regularised.tables.get("penalties"),
        median_per_film=float(np.median(data.movie_counts)),
        median_per_user=float(np.median(data.user_counts)),
        per_film=_histogram(data.movie_counts),
        per_user=_histogram(data.user_counts),
        genres=genre_table(data, genre_flags(data.movies)),
    )


def _histogram(counts: np.ndarray) -> pd.DataFrame:
    edges = np.unique(np.geomspace(max(1, counts.min()), counts.max() + 1, BINS + 1).round())
    return pd.DataFrame({"from": edges[:-1], "to": edges[1:], "count": np.histogram(counts, edges)[0]})

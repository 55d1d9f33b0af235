"""Study B on a table small enough to read: similarities, best unseen films and the effect of k."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from tastenet.data.ratings import Pairs
from tastenet.evaluation.bootstrap import Estimate
from tastenet.models import user_knn
from tastenet.models.biases import baseline
from tastenet.models.contract import Prediction, Problem
from tastenet.models.pearson import similarities
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.describing import film_titles
from tastenet.study.analyses.trial import Trial

NEEDS = ("rating/baseline", "rating/user_knn")
USERS_SHOWN = 20


class Settings(StrictSettings):
    ks: tuple[PositiveInt, ...] = Field((1, 2, 3, 5, 8, 15), min_length=1)


@dataclass(frozen=True)
class Survey(Stored):
    """`similarity` is between `users`, and NaN where undefined; `defined` counts the pairs that have one.

    `unseen` predicts every film that they did not rate. `by_k` has the neighbours' RMSE less the baseline's.
    """

    mean: float
    users: list[str]
    similarity: np.ndarray
    defined: int
    on_two_films: int
    clipped_baseline: Estimate
    by_k: pd.DataFrame
    unseen: pd.DataFrame
    best_unseen: pd.DataFrame


def run(trial: Trial, settings: Settings) -> Survey:
    data = trial.history
    fitted = user_knn.Settings(**trial.stored("rating/user_knn").details.facts["settings"])
    plain = trial.stored("rating/baseline")
    predictions = {"baseline": plain, "clipped": Prediction(data.scale.clip(plain.values))}
    for k in settings.ks:
        predictions[str(k)] = trial.predict("rating", user_knn.predict, fitted.model_copy(update={"k": k}))
    scores = trial.score("rating", predictions)
    by_k = [{"k": k, **vars(scores.difference(str(k), "baseline", "rmse"))} for k in settings.ks]

    shown = np.arange(min(USERS_SHOWN, data.n_users))
    similarity = similarities(data, shown, fitted.min_shared)[:, shown]
    rated = data.matrix(np.ones(len(data.ratings)))[shown].toarray()
    above = np.triu_indices(len(shown), 1)
    defined = np.isfinite(similarity[above])
    unseen = _unseen(trial, fitted, Pairs(*np.nonzero(rated == 0)))
    best = unseen.sort_values("prediction", ascending=False, kind="stable").drop_duplicates("user")
    return Survey(
        mean=data.mean,
        users=list(data.users["user_id"][shown]),
        similarity=similarity,
        defined=int(defined.sum()),
        on_two_films=int((defined & ((rated @ rated.T)[above] == 2)).sum()),
        clipped_baseline=scores.get("clipped", "rmse"),
        by_k=pd.DataFrame(by_k),
        unseen=unseen,
        best_unseen=best.sort_index(),
    )


def _unseen(trial: Trial, settings: user_knn.Settings, pairs: Pairs) -> pd.DataFrame:
    data = trial.history
    prediction = user_knn.predict(Problem("rating", data, pairs, trial.seed), settings)
    return pd.DataFrame(
        {
            "user": data.users["user_id"].to_numpy()[pairs.user],
            "film": film_titles(data, pairs.movie),
            "prediction": prediction.values,
            "baseline": baseline(data, pairs),
            "fell_back": prediction.fell_back,
        }
    )

"""Study B on a table small enough to read: similarities, best unseen films and the effect of k."""

import numpy as np
import pandas as pd
from pydantic import Field, PositiveInt

from tastenet.data.ratings import Pairs
from tastenet.models import user_knn
from tastenet.models.biases import baseline
from tastenet.models.contract import Prediction, Problem
from tastenet.models.pearson import similarities
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.study.analyses.describing import film_titles
from tastenet.study.analyses.trial import Trial

NEEDS = ("rating/baseline", "rating/user_knn")
USERS_SHOWN = 20


class Settings(StrictSettings):
    ks: tuple[PositiveInt, ...] = Field((1, 2, 3, 5, 8, 15), min_length=1)


def run(trial: Trial, settings: Settings) -> Result:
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
    facts = {
        "mean": data.mean,
        "users": list(data.users["user_id"][shown]),
        "pairs": len(defined),
        "defined": defined.sum(),
        "on_two_films": (defined & ((rated @ rated.T)[above] == 2)).sum(),
        "clipped_baseline": scores.get("clipped", "rmse"),
    }
    best = unseen.sort_values("prediction", ascending=False, kind="stable").drop_duplicates("user")
    tables = {"by_k": pd.DataFrame(by_k), "unseen": unseen, "best_unseen": best.sort_index()}
    return Result(facts, tables, {"similarity": similarity})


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

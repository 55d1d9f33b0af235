"""Does study A's network gain from a separate table for each segment of users?"""

import numpy as np

from tastenet.features.discretise import LEVELS, tertiles, three_levels
from tastenet.models.contract import Prediction
from tastenet.models.networks.estimation import labelled_counts
from tastenet.models.networks.network import Network, cells
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.study.analyses.trial import Trial

NEEDS = ("features/compatibility", "preference/network")
IMAGINED_ROWS = 20  # each segment's cell starts from the pooled table with this weight


def run(trial: Trial, settings: StrictSettings) -> Result:
    features, original = trial.needs["features/compatibility"], trial.needs["preference/network"].required()
    pooled = Network.from_facts(original.facts["network"])
    history, queries = (features.arrays[f"{part}_states"][: pooled.n_inputs] for part in ("history", "query"))
    label = trial.problem("preference").history_labels()
    predictions = {"network": trial.stored("preference/network")}
    for name, segment in _segmentations(trial, features.arrays["preference"]).items():
        counts = labelled_counts(np.vstack([segment[trial.history.ratings.user], history]), label, 2)
        counts = counts + IMAGINED_ROWS * pooled.target.table
        chance = counts[..., 1] / counts.sum(axis=-1)
        predictions[name] = Prediction(
            chance.ravel()[cells([segment[trial.holdout.user], *queries], chance.shape)]
        )
    return trial.score("preference", predictions).result


def _segmentations(trial: Trial, profiles: np.ndarray) -> dict[str, np.ndarray]:
    """Up to three segments each, from history alone."""
    from sklearn.cluster import KMeans

    history = trial.history
    measures = {
        "By number of ratings": history.user_counts.astype(float),
        "By mean rating": history.user_means,
    }
    if "age" in history.users:
        measures["By age"] = history.users["age"].fillna(history.users["age"].median()).to_numpy()
    segments = {name: three_levels(values, tertiles(values)) for name, values in measures.items()}
    if len(np.unique(profiles, axis=0)) >= len(LEVELS):
        clusters = KMeans(len(LEVELS), n_init=3, random_state=trial.seed).fit_predict(profiles)
        segments["By cluster of profiles"] = clusters.astype(np.int8)
    return segments

"""Does study A's network gain from a separate table for each segment of users?"""

from dataclasses import dataclass

import numpy as np

from tastenet.features.compatibility import Features
from tastenet.features.discretise import LEVELS, tertiles, three_levels
from tastenet.models.contract import Prediction
from tastenet.models.network import FittedOriginal
from tastenet.models.networks.estimation import labelled_counts
from tastenet.models.networks.network import cells
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.trial import Trial
from tastenet.study.analyses.variants import Variant, compared_with_original

NEEDS = ("features/compatibility", "preference/network")
IMAGINED_ROWS = 20  # each segment's cell starts from the pooled table with this weight


@dataclass(frozen=True)
class Segments(Stored):
    variants: list[Variant]


def run(trial: Trial, settings: StrictSettings) -> Segments:
    features = Features.from_result(trial.needs["features/compatibility"])
    original = FittedOriginal.from_result(trial.needs["preference/network"])
    history, queries = features.history_states[: original.k], features.query_states[: original.k]
    label = trial.problem("preference").history_labels()
    predictions = {}
    for name, segment in _segmentations(trial, features.profiles.preference).items():
        counts = labelled_counts(np.vstack([segment[trial.history.ratings.user], history]), label, 2)
        counts = counts + IMAGINED_ROWS * original.network.target.table
        chance = counts[..., 1] / counts.sum(axis=-1)
        predictions[name] = Prediction(
            chance.ravel()[cells([segment[trial.holdout.user], *queries], chance.shape)]
        )
    return Segments(compared_with_original(trial, predictions))


def _segmentations(trial: Trial, profiles: np.ndarray) -> dict[str, np.ndarray]:
    """Up to three segments each, from history alone."""
    from sklearn.cluster import KMeans

    history = trial.history
    measures = {
        "A table for each third of users, by activity": history.user_counts.astype(float),
        "A table for each third of users, by mean rating": history.user_means,
    }
    if "age" in history.users:
        measures["A table for each third of users, by age"] = (
            history.users["age"].fillna(history.users["age"].median()).to_numpy()
        )
    segments = {name: three_levels(values, tertiles(values)) for name, values in measures.items()}
    if len(np.unique(profiles, axis=0)) >= len(LEVELS):
        clusters = KMeans(len(LEVELS), n_init=3, random_state=trial.seed).fit_predict(profiles)
        segments["A table for each cluster of users"] = clusters.astype(np.int8)
    return segments

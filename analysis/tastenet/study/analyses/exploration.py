"""Study A's first step: rating behaviour, activity, coverage, variation and redundancy, on history."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tastenet.features.labels import CLASSES, centred
from tastenet.features.merging import label_agreement
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.trial import Trial

NEEDS = ("features/synonyms",)
CLOSEST_PAIRS = 400


@dataclass(frozen=True)
class Exploration(Stored):
    """`centred` is a histogram of ratings less their user's mean. `variation` has each characteristic's mean
    and spread over films, and `pairs` the pairs of labels that embed closest together."""

    class_shares: dict[str, float]
    median_ratings: int
    covered_films: int
    centred: pd.DataFrame
    variation: pd.DataFrame | None
    pairs: pd.DataFrame | None


def run(trial: Trial, settings: StrictSettings) -> Exploration:
    history, films = trial.history, trial.history.characteristics
    deviation = centred(history, history.ratings)
    centred_counts, edges = np.histogram(deviation, np.arange(-3.2, 2.61, 0.2))
    shares = np.bincount(trial.labels.classes(deviation), minlength=len(CLASSES)) / len(deviation)
    variation = closest = None
    if (synonyms := trial.needs["features/synonyms"]) and len(films.names) > 1:
        covered = films.relevance[films.covered()]
        variation = pd.DataFrame({"name": films.names, "mean": covered.mean(0), "sd": covered.std(0)})
        vectors = dict(zip(synonyms.facts["names"], synonyms.arrays["vectors"], strict=True))
        similarity, correlation = label_agreement(films, vectors)
        first, second = np.triu_indices(len(films.names), 1)
        pairs = pd.DataFrame({"first": first, "second": second, "similarity": similarity[first, second]})
        pairs["correlation"] = correlation[first, second]
        closest = pairs.nlargest(CLOSEST_PAIRS, "similarity")
        closest = closest.assign(**{end: np.array(films.names)[closest[end]] for end in ("first", "second")})
    return Exploration(
        class_shares=dict(zip(CLASSES, shares, strict=True)),
        median_ratings=int(np.quantile(history.user_counts, 0.5, method="lower")),
        covered_films=int(films.covered().sum()),
        centred=pd.DataFrame({"from": edges[:-1], "to": edges[1:], "count": centred_counts}),
        variation=variation,
        pairs=closest,
    )

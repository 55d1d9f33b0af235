"""Study A's first step: rating behaviour, activity, coverage, variation and redundancy, on history."""

import numpy as np
import pandas as pd

from tastenet.features.labels import CLASSES, centred
from tastenet.features.merging import label_agreement
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.study.analyses.trial import Trial

NEEDS = ("features/synonyms",)
MAX_BARS = 21


def run(trial: Trial, settings: StrictSettings) -> Result:
    history, films = trial.history, trial.history.characteristics
    levels, counts = np.unique(history.ratings.rating, return_counts=True)
    if len(levels) > MAX_BARS:
        counts, edges = np.histogram(levels, MAX_BARS - 1, weights=counts)
        levels = (edges[1:] + edges[:-1]) / 2
    deviation = centred(history, history.ratings)
    centred_counts, edges = np.histogram(deviation, np.arange(-3.2, 2.61, 0.2))
    shares = np.bincount(trial.labels.classes(deviation), minlength=len(CLASSES)) / len(deviation)
    facts = {
        "class_shares": dict(zip(CLASSES, shares, strict=True)),
        "mean": history.mean,
        "user_means": np.quantile(history.user_means[history.user_counts > 0], [0.05, 0.95]),
        "activity": np.quantile(history.user_counts, [0.5, 1], method="lower"),
        "characteristics": len(films.names),
        "covered_films": films.covered().sum(),
        "covered_ratings": films.covered()[history.ratings.movie].mean(),
    }
    tables = {
        "ratings": pd.DataFrame({"rating": levels, "count": counts}),
        "centred": pd.DataFrame({"left": edges[:-1], "count": centred_counts}),
    }
    arrays = {"user_counts": history.user_counts, "movie_counts": history.movie_counts}
    if (synonyms := trial.needs["features/synonyms"]) and len(films.names) > 1:
        covered = films.relevance[films.covered()]
        tables["variation"] = pd.DataFrame(
            {"name": films.names, "mean": covered.mean(0), "sd": covered.std(0)}
        )
        vectors = dict(zip(synonyms.facts["names"], synonyms.arrays["vectors"], strict=True))
        similarity, correlation = label_agreement(films, vectors)
        first, second = np.triu_indices(len(films.names), 1)
        pairs = pd.DataFrame({"first": first, "second": second, "similarity": similarity[first, second]})
        pairs["correlation"] = correlation[first, second]
        closest = pairs.nlargest(1000, "similarity")
        tables["pairs"] = closest.assign(
            **{end: np.array(films.names)[closest[end]] for end in ("first", "second")}
        )
    return Result(facts, tables, arrays)

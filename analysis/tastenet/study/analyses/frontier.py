"""Accuracy against the number of reasons behind a prediction, for the taste network and its rivals.

A model that adds up reasons is cut down to each prediction's largest ones, with nothing refitted. What
is the same for all of a user's films, their base, is no reason.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tastenet.data.ratings import Pairs
from tastenet.evaluation.bootstrap import Estimate
from tastenet.models.rivals.additive import REASON_COUNTS, FewReasons, from_reasons
from tastenet.models.taste_network import STEP, FittedNetwork
from tastenet.models.traits.people import reasons
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.judging import Judge
from tastenet.study.analyses.trial import Trial

NETWORKS = ("taste_network", "named_network")
ADDITIVE = ("explainable_boosting", "tag_profiles", "similar_films")
WHOLE = ("network", "movie_mean_lean", "bayesian_factors", "boosting")
NEEDS = tuple(f"preference/{name}" for name in (*NETWORKS, *ADDITIVE, *WHOLE))


@dataclass(frozen=True)
class Frontier(Stored):
    """`points` has a row for each `model` and number of `reasons` kept, with accuracy as value, low and
    high, and as gap, gap_low and gap_high its difference from the whole taste network's.

    Each model also has a row with `whole` true, for its full prediction. There `reasons` is its mean
    number of them, and is missing for a black box.
    """

    points: pd.DataFrame


def run(trial: Trial, settings: StrictSettings) -> Frontier:
    judge = Judge.of(trial)
    ours, rows = judge.accuracy(trial.stored(STEP).values[judge.rows] > 0.5), []

    def add(model: str, count: float, whole: bool, verdicts: np.ndarray) -> None:
        draws = judge.accuracy(verdicts[judge.rows])
        gap = dict(
            zip(("gap", "gap_low", "gap_high"), vars(Estimate.from_draws(draws - ours)).values(), strict=True)
        )
        rows.append(
            {"model": model, "reasons": count, "whole": whole, **vars(Estimate.from_draws(draws)), **gap}
        )

    for name in (*NETWORKS, *ADDITIVE, *WHOLE):
        if not (result := trial.needs[f"preference/{name}"]):
            continue
        if name in WHOLE:
            size = {"network": result.facts.get("k"), "movie_mean_lean": 1}.get(name) or np.nan
        else:
            few = (
                _few_reasons(FittedNetwork.from_result(result), trial)
                if name in NETWORKS
                else FewReasons.from_result(result)
            )
            for count, verdicts in zip(REASON_COUNTS, few.liked.T, strict=True):
                add(name, count, False, verdicts)
            size = few.reasons
        add(name, size, True, trial.stored(f"preference/{name}").values > 0.5)
    return Frontier(pd.DataFrame(rows))


def _few_reasons(fitted: FittedNetwork, trial: Trial) -> FewReasons:
    def terms_of(pairs: Pairs) -> tuple[np.ndarray, np.ndarray]:
        return fitted.people.base[pairs.user], reasons(fitted.model, fitted.people, pairs.user, pairs.movie)

    return from_reasons(trial.holdout.pairs(), terms_of)[1]

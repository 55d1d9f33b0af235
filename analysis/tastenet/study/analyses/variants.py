"""What the analyses of study A's open questions share: each sets variants beside the original network."""

from collections.abc import Mapping
from dataclasses import dataclass

from tastenet.evaluation.bootstrap import Estimate
from tastenet.models.contract import Prediction
from tastenet.study.analyses.trial import Trial


@dataclass(frozen=True)
class Variant:
    """`gain` is its accuracy less the original's, with a paired interval."""

    name: str
    accuracy: Estimate
    gain: Estimate


def compared_with_original(trial: Trial, predictions: Mapping[str, Prediction]) -> list[Variant]:
    scores = trial.score("preference", {"network": trial.stored("preference/network"), **predictions})
    return [
        Variant(name, scores.get(name, "accuracy"), scores.difference(name, "network", "accuracy"))
        for name in predictions
    ]

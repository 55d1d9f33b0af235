"""A network on the original's features, with its structure learned from history."""

from dataclasses import replace

from tastenet.features.compatibility import Features
from tastenet.models.contract import Prediction, Problem
from tastenet.models.network import FittedOriginal
from tastenet.models.networks.structure import Score, Search, learn_structure
from tastenet.settings import StrictSettings

TASKS = ("preference",)
NEEDS = ("features/compatibility", "preference/network")


class Settings(StrictSettings):
    search: Search = "hill_climbing"
    score: Score = "bic"


def predict(problem: Problem, settings: Settings) -> Prediction:
    features, original = (
        Features.from_result(problem.needs[NEEDS[0]]),
        FittedOriginal.from_result(problem.needs[NEEDS[1]]),
    )
    found = learn_structure(original.counts, settings.search, settings.score, original.equivalent_sample_size)
    learned = replace(original, parents=[list(family) for family in found], choice=None)
    return learned.prediction(features.query_states)

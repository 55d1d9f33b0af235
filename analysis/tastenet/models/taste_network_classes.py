"""The chances of dislike, neutral and like, from the taste network that was fitted for two classes."""

from tastenet.models.contract import Prediction, Problem
from tastenet.models.taste_network import STEP, FittedNetwork, answer
from tastenet.settings import StrictSettings

TASKS = ("preference3",)
NEEDS = (STEP,)


def predict(problem: Problem, settings: StrictSettings) -> Prediction:
    return Prediction(answer(problem, FittedNetwork.from_result(problem.needs[STEP])))

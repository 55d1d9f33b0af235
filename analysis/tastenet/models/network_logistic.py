"""Logistic regression on the original network's features, with an indicator for each level."""

import numpy as np

from tastenet.features.compatibility import Features
from tastenet.models.contract import Prediction, Problem, class_prediction
from tastenet.models.network import FittedOriginal
from tastenet.models.networks.network import cells
from tastenet.models.regression import fit_logistic
from tastenet.settings import StrictSettings
from tastenet.store import Result

TASKS = ("preference",)
NEEDS = ("features/compatibility", "preference/network")


def predict(problem: Problem, settings: StrictSettings) -> Prediction:
    counts = FittedOriginal.from_result(problem.needs["preference/network"]).counts
    *sizes, classes = counts.shape
    # Rows with the same levels are fitted once, weighted by their number.
    levels = np.indices(sizes).reshape(len(sizes), -1)
    indicators = np.concatenate([levels == 0, levels == 2]).T.astype(float)
    label = np.tile(np.arange(classes), len(indicators))
    model = fit_logistic(indicators.repeat(classes, axis=0), label, classes, counts.ravel())
    queries = Features.from_result(problem.needs["features/compatibility"]).query_states[: len(sizes)]
    details = Result({"parameters": indicators.shape[1] + 1})
    return class_prediction(model.predict_proba(indicators)[cells(queries, sizes)], details)

"""The taste network as a step of a study. `traits/` holds the model itself."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs
from tastenet.models.contract import Prediction, Problem, best_unseen
from tastenet.models.traits.fitting import fit_traits, people_of
from tastenet.models.traits.lists import list_scores
from tastenet.models.traits.model import TraitModel
from tastenet.models.traits.people import People, log_odds, sigmoid, three_classes
from tastenet.models.traits.settings import TraitSettings
from tastenet.store import Flat, Stored

TASKS = ("preference", "preference3", "ranking")
STEP = "preference/taste_network"
Settings = TraitSettings


@dataclass(frozen=True)
class FittedNetwork(Stored):
    """`people` has a row for each user of history. `traits` lists every film's traits."""

    model: Annotated[TraitModel, Flat]
    people: People
    traits: pd.DataFrame

    @classmethod
    def of(cls, model: TraitModel, history: Dataset) -> "FittedNetwork":
        return cls(model, people_of(model, history), model.trait_table())

    def chances(self, pairs: Pairs) -> np.ndarray:
        return sigmoid(log_odds(self.model, self.people, pairs.user, pairs.movie))


def predict(problem: Problem, settings: TraitSettings) -> Prediction:
    model = fit_traits(problem.history, problem.labels, problem.seed, settings)
    fitted = FittedNetwork.of(model, problem.history)
    return Prediction(answer(problem, fitted), details=fitted.to_result())


def answer(problem: Problem, fitted: FittedNetwork) -> np.ndarray:
    model, people, queries = fitted.model, fitted.people, problem.queries
    if problem.task == "ranking":
        return best_unseen(
            problem.history, lambda rows: list_scores(model, people, rows), problem.list_length
        )
    if problem.task == "preference3":
        return three_classes(model, people, queries.user, queries.movie)
    return fitted.chances(queries)

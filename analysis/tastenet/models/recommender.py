"""The lists of `tastenet recommend --rank watch`, for every user.

Films are ranked by (the chance of watching) × (the taste network's chance of a like) ^ power.
"""

from functools import partial

import numpy as np

from tastenet.models import watching
from tastenet.models.contract import Prediction, Problem
from tastenet.models.traits.fitting import fit_traits, people_of
from tastenet.models.traits.people import TO_COME, log_odds, sigmoid
from tastenet.models.traits.settings import TraitSettings
from tastenet.threads import beside

TASKS = ("ranking",)


class Settings(watching.WatchSettings):
    network: TraitSettings = TraitSettings()


def predict(problem: Problem, settings: Settings) -> Prediction:
    """Where all ratings are the same there is no liking to learn, and watching alone decides."""
    history, labels, seed = problem.history, problem.labels, problem.seed
    if history.scale.implicit or len(history.ratings) < 2 or not settings.power:
        return watching.predict(problem, settings)
    model, network = beside(
        partial(watching.fit_watching, history, labels, seed, settings),
        partial(fit_traits, history, labels, seed, settings.network),
    )
    people = people_of(network, history, TO_COME)

    def chance(users: slice, films: np.ndarray) -> np.ndarray:
        person = np.repeat(users.start + np.arange(len(films)), films.shape[1])
        return sigmoid(log_odds(network, people, person, films.ravel())).reshape(films.shape)

    return Prediction(model.lists(history, problem.list_length, chance), details=watching.described(model))

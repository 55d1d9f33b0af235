"""The default list: the films that a person would like most, among those known well enough to judge."""

import numpy as np

from tastenet.models.traits.model import TraitModel
from tastenet.models.traits.people import People


def film_log_odds(model: TraitModel, people: People, rows: slice | np.ndarray) -> np.ndarray:
    """These people × every film, and last an UNKNOWN one."""
    appeal = people.weights[rows, 1:] @ model.design[:, 1:].T
    return people.base[rows, None] + people.slope[rows, None] * appeal


def list_scores(model: TraitModel, people: People, rows: slice | np.ndarray) -> np.ndarray:
    """These people × every film: higher is better, and -inf rules a film out. Seen films are not removed."""
    return np.where(model.well_known, film_log_odds(model, people, rows)[:, :-1], -np.inf)

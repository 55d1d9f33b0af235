"""The default list: the films that a person would like most, among those known well enough to judge."""

import numpy as np

from tastenet.models.traits.model import TraitModel
from tastenet.models.traits.people import People

Rows = slice | np.ndarray
EVERY = slice(None)


def film_log_odds(model: TraitModel, people: People, rows: Rows, films: Rows = EVERY) -> np.ndarray:
    """These people × these films. By default that is every film, and last an UNKNOWN one."""
    appeal = people.weights[rows, 1:] @ model.design[films, 1:].T
    return people.base[rows, None] + people.slope[rows, None] * appeal


def list_scores(model: TraitModel, people: People, rows: Rows) -> np.ndarray:
    """These people × every film: higher is better, and -inf rules a film out. Seen films are not removed."""
    known = np.flatnonzero(model.well_known)
    scores = np.full((len(people.base[rows]), len(model.well_known)), -np.inf)
    scores[:, known] = film_log_odds(model, people, rows, known)
    return scores

"""Which films to list. Both orders are the models' own, which the paper scores."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from tastenet.models.traits.lists import list_scores
from tastenet.recommend.fan import Fan
from tastenet.recommend.films import Filter


def by_taste(fans: Sequence[Fan], wanted: Filter, count: int) -> np.ndarray:
    """For two people, a film is as good as it is for the one who would like it less."""
    network = fans[0].catalogue.network
    scores = np.min([list_scores(network, fan.person.people, slice(1))[0] for fan in fans], axis=0)
    films = np.flatnonzero(_allowed(fans, wanted) & np.isfinite(scores))
    return films[np.argsort(-scores[films], kind="stable")[:count]]


def by_watching(fans: Sequence[Fan], wanted: Filter, count: int, folder: Path) -> np.ndarray:
    """`folder` is the catalogue's: the model of what people watch is loaded only here."""
    from tastenet.recommend.training import Trained

    catalogue = fans[0].catalogue
    watched = np.zeros((1, len(catalogue.films)), bool)
    watched[0, np.concatenate([fan.films for fan in fans])] = True
    chances = np.min([fan.person.chances() for fan in fans], axis=0)
    allowed = _allowed(fans, wanted) & (catalogue.network.films.counts > 0)
    (films,) = Trained.load(folder).watching.rank(watched, chances.__getitem__, count, allowed)
    return films[films >= 0]


def _allowed(fans: Sequence[Fan], wanted: Filter) -> np.ndarray:
    films = fans[0].catalogue.films
    return films.passing(wanted) & films.unseen(np.concatenate([fan.matches.seen for fan in fans]))

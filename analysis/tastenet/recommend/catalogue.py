"""The stored model behind `tastenet recommend` and `predict`. It holds films, and nobody's ratings."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tastenet.models.traits.model import TraitModel
from tastenet.recommend.films import Films
from tastenet.store import Stored

EDITION = 2  # raise it when a stored catalogue, its title keys included, would no longer be read aright


@dataclass(frozen=True)
class Origin:
    """What a catalogue was trained from, as a `CatalogueSource` gave it, and the input files' paths.

    One that was retrained from an earlier edition's data set knows the names of those files and no more.
    """

    inputs: list[str]
    overrides: dict[str, Any] | None = None
    fingerprint: str | None = None


@dataclass(frozen=True)
class Catalogue(Stored):
    """`film_means` are the baseline: how far above their own mean people rate each film, in stars."""

    label: str
    films: Films
    network: TraitModel
    film_means: np.ndarray
    origin: Origin
    edition: int = EDITION

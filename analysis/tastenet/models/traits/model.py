"""Everything that the taste network knows of films and of people in general. It holds no one's ratings."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from tastenet.data.ratings import Scale
from tastenet.features.labels import Labels
from tastenet.models.traits.taste_map import TasteMap
from tastenet.store import Stored

# A film's features are 1, its quality, and its strength in each trait. A person has a weight for each.
GENEROSITY, QUALITY, FIRST_TRAIT = 0, 1, 2
UNKNOWN = -1  # the row number of a film or a person that the model has never heard of
AKIN = 0.25
WELL_KNOWN_RATINGS, WELL_KNOWN_SHARE, WELL_KNOWN_FILMS = 20, 0.0025, 1000


@dataclass(frozen=True)
class Films:
    """A row for each film. `traits` holds up to five places in the model's names, strongest first; a
    place whose strength is 0 is empty. `inferred` marks the traits that the data did not give the film.

    `quality` is in stars above the average rating's film. `reliability` is how much a rating of the
    film says of its rater: less than 1 where people differ in ways that its traits do not explain.
    """

    quality: np.ndarray
    traits: np.ndarray
    strengths: np.ndarray
    inferred: np.ndarray
    reliability: np.ndarray
    counts: np.ndarray
    unrated_quality: float

    def design(self, n_traits: int) -> np.ndarray:
        """Each film's features, and last those of an UNKNOWN film."""
        design = np.zeros((len(self.quality) + 1, FIRST_TRAIT + n_traits))
        design[:, GENEROSITY], design[:, QUALITY] = 1, np.append(self.quality, self.unrated_quality)
        film, slot = np.nonzero(self.strengths)
        design[film, FIRST_TRAIT + self.traits[film, slot]] = self.strengths[film, slot]
        return design


@dataclass(frozen=True)
class Prior:
    """What is expected of a person's weights before their ratings are read.

    The mean is `weights` + (how their films' features differ from `usual`) @ `watching`. The covariance
    is that of the map, times the person's noise variance, which is `noise` for a typical person.
    """

    weights: np.ndarray
    usual: np.ndarray
    watching: np.ndarray
    taste_map: TasteMap
    noise: float

    @cached_property
    def kinship(self) -> np.ndarray:
        """Traits × traits: how far two tastes' correlation exceeds AKIN, given the use of the scale."""
        partial = np.linalg.inv(self.taste_map.precision[FIRST_TRAIT:, FIRST_TRAIT:])
        return (partial / np.sqrt(np.outer(partial.diagonal(), partial.diagonal())) - AKIN).clip(0)


@dataclass(frozen=True)
class Link:
    """How a person's use of the scale turns stars into chances; `people.py` has the formulas.

    `usage` holds how often each of `levels` (in stars) is given, by people who give whole stars and by
    people who give fractions.
    """

    levels: np.ndarray
    usage: np.ndarray
    intercept: np.ndarray
    slope: np.ndarray
    neutral: np.ndarray


@dataclass(frozen=True)
class TraitModel(Stored):
    """`by_example` marks the traits that are named by example films. `mean` is the mean rating in stars."""

    names: list[str]
    by_example: list[bool]
    films: Films
    prior: Prior
    link: Link
    mean: float
    raters: int
    scale: Scale
    labels: Labels

    @cached_property
    def design(self) -> np.ndarray:
        return self.films.design(len(self.names))

    @cached_property
    def well_known(self) -> np.ndarray:
        """Whether each film has enough ratings to be recommended. A small catalogue lowers the bar."""
        counts = np.sort(self.films.counts)[::-1]
        attainable = counts[min(WELL_KNOWN_FILMS, int(np.count_nonzero(counts)) // 2)]
        bar = min(max(WELL_KNOWN_RATINGS, WELL_KNOWN_SHARE * self.raters), attainable)
        return self.films.counts >= max(bar, 1)

    def trait_table(self) -> pd.DataFrame:
        """A row for each film (`movie`, its row number) and trait, with `strength` and `inferred`."""
        film, slot = np.nonzero(self.films.strengths)
        names = pd.array(self.names, "str")[self.films.traits[film, slot]]
        strength, inferred = self.films.strengths[film, slot], self.films.inferred[film, slot]
        return pd.DataFrame({"movie": film, "trait": names, "strength": strength, "inferred": inferred})

"""One person, by the films' row numbers: their tastes, chances and reasons. It needs NumPy alone."""

from dataclasses import dataclass

import numpy as np

from tastenet.models.traits.lists import film_log_odds
from tastenet.models.traits.model import FIRST_TRAIT, TraitModel
from tastenet.models.traits.people import TO_COME, People, people_and_posterior, reasons, sigmoid
from tastenet.models.traits.posterior import Rated

FILM_QUALITY = -1  # stands among a film's traits for the one reason that is not a trait


@dataclass(frozen=True)
class Reasons:
    """`base` + the `effects` = `chance`. The arrays have a place for each reason, the largest first.

    Reasons add up in `log_odds`; `effects` shares the move in chance among them in that proportion.
    `without` is the chance with that one reason removed.
    """

    chance: float
    base: float
    traits: np.ndarray
    log_odds: np.ndarray
    effects: np.ndarray
    without: np.ndarray


def effects(base: np.ndarray, terms: np.ndarray) -> np.ndarray:
    """Pairs × reasons, as changes in chance, from each pair's base and reasons in log odds."""
    total = terms.sum(axis=1)
    total = np.where(np.abs(total) < 1e-6, 1e-6, total)
    return terms * ((sigmoid(base + total) - sigmoid(base)) / total)[:, None]


@dataclass(frozen=True)
class Person:
    """`people` has one row. `films` are those that they rated, and `covariance` is that of their weights."""

    model: TraitModel
    people: People
    films: np.ndarray
    covariance: np.ndarray

    @classmethod
    def of(
        cls,
        model: TraitModel,
        films: np.ndarray,
        stars: np.ndarray,
        stated: np.ndarray | None = None,
        *,
        complete: bool = False,
    ) -> "Person":
        """`stated` has a number for each trait: 1 for "more", -1 for "less", or any amount between.

        If the ratings are `complete`, a like is measured from their mean. Otherwise they are a sample of
        the person's ratings, and that mean is uncertain.
        """
        films, told = np.asarray(films, np.intp), None if stated is None else stated[None]
        rated, to_come = Rated(films, np.array([len(films)])), 0 if complete else TO_COME
        people, belief = people_and_posterior(model, rated, np.asarray(stars, float), to_come, told)
        return cls(model, people, films, belief.covariance * belief.noise[0])

    @property
    def tastes(self) -> np.ndarray:
        """For each trait, the stars that it adds at strength 1, beyond what it adds for other people."""
        return self.people.weights[0, FIRST_TRAIT:]

    @property
    def spread(self) -> np.ndarray:
        """The standard deviation of each taste."""
        return self.people.spread[0, FIRST_TRAIT:]

    @property
    def films_with_trait(self) -> np.ndarray:
        return np.count_nonzero(self.model.design[self.films, FIRST_TRAIT:], axis=0)

    def chances(self) -> np.ndarray:
        """Of every film, and last of an UNKNOWN one."""
        return sigmoid(film_log_odds(self.model, self.people, slice(1))[0])

    def explain(self, film: int) -> Reasons:
        base, (terms,) = (
            self.people.base,
            reasons(self.model, self.people, np.zeros(1, int), np.array([film])),
        )
        said = np.append(True, (self.model.films.strengths[film] > 0) & (film >= 0))
        order = np.flatnonzero(said)[np.argsort(-np.abs(terms[said]), kind="stable")]
        traits, total = np.append(FILM_QUALITY, self.model.films.traits[film]), base[0] + terms.sum()
        moves = effects(base, terms[None])[0]
        chance, start = float(sigmoid(total)), float(sigmoid(base[0]))
        return Reasons(
            chance, start, traits[order], terms[order], moves[order], sigmoid(total - terms[order])
        )

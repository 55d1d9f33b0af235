"""One person in a catalogue: their films, their tastes, and what each taste rests on."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from tastenet.data.titles import display_title
from tastenet.errors import InputError
from tastenet.models.traits.lexicon import find_trait, stated_tastes
from tastenet.models.traits.model import FIRST_TRAIT
from tastenet.models.traits.person import Person
from tastenet.recommend.catalogue import Catalogue
from tastenet.recommend.exports import Export
from tastenet.recommend.matching import Matches, match

Basis = Literal["stated", "films", "inferred"]
FILMS_CITED = 2
INTERVAL = 1.96  # standard deviations on each side of a 95% interval


@dataclass(frozen=True)
class Taste:
    """`stars` is what the trait adds to this person's rating of a film that has it in full.

    `films` counts their films with the trait, and `evidence` has the title and stars of those that show the
    taste best. `stated` is how much more of it they asked for, from -1 to 1.
    """

    trait: str
    stars: float
    spread: float
    films: int
    evidence: list[tuple[str, float]]
    stated: float

    @property
    def basis(self) -> Basis:
        return "stated" if self.stated * self.stars > 0 else "films" if self.evidence else "inferred"


@dataclass(frozen=True)
class Fan:
    """`name` is that of their file, and `stated` has a number for each trait."""

    name: str
    catalogue: Catalogue
    export: Export
    matches: Matches
    stated: np.ndarray
    notes: list[str]

    @classmethod
    def of(
        cls, name: str, catalogue: Catalogue, export: Export, more: Sequence[str], less: Sequence[str]
    ) -> "Fan":
        """`more` and `less` overrule the tastes that the export states."""
        names, notes = catalogue.network.names, list(export.notes)
        stated = stated_tastes(names, more, less)
        for trait, amount in export.tastes.items():
            try:
                place = find_trait(names, trait)
                stated[place] = stated[place] or amount
            except InputError:
                notes.append(f"This catalogue has no trait {trait!r}, so your taste for it was not used.")
        return cls(name, catalogue, export, match(export, catalogue.films), stated, notes)

    @cached_property
    def films(self) -> np.ndarray:
        return self.matches.matched["movie"].to_numpy()

    @cached_property
    def stars(self) -> np.ndarray:
        return self.matches.matched["rating"].to_numpy()

    @cached_property
    def person(self) -> Person:
        return Person.of(self.catalogue.network, self.films, self.stars, self.stated)

    @cached_property
    def tastes(self) -> list[Taste]:
        """In the order of the network's traits."""
        person, model = self.person, self.catalogue.network
        features, weights = model.design[self.films], person.people.weights[0]
        residual = self.stars - model.mean - features @ weights
        above_own_mean, counts = self.stars - person.people.centre[0], person.films_with_trait
        tastes = []
        for trait, name in enumerate(model.names):
            side, strength = np.sign(person.tastes[trait]), features[:, FIRST_TRAIT + trait]
            left_to_trait = residual + person.tastes[trait] * strength
            support = side * left_to_trait * strength * model.films.reliability[self.films]
            # Their films must show the taste together, and each one cited must show it at a glance.
            showing = np.flatnonzero((support > 0) & (side * above_own_mean > 0) & (support.sum() > 0))
            best = showing[np.argsort(-support[showing], kind="stable")[:FILMS_CITED]]
            titles = self.catalogue.films.index.titles
            evidence = [(display_title(titles[self.films[row]]), float(self.stars[row])) for row in best]
            numbers = float(person.tastes[trait]), float(person.spread[trait]), int(counts[trait])
            tastes.append(Taste(name, *numbers, evidence, float(self.stated[trait])))
        return tastes

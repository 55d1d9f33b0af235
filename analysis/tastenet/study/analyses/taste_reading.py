"""Exports the taste network for one user and film as BIF, and checks such exports against the model."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from tastenet.models.networks.network import Network
from tastenet.models.regression import evenly_spaced
from tastenet.models.taste_network import STEP
from tastenet.models.traits.bayes_net import film_network
from tastenet.models.traits.model import TraitModel
from tastenet.models.traits.person import Person
from tastenet.settings import StrictSettings
from tastenet.store import File, Stored
from tastenet.study.analyses.trial import Trial

NAMED = "preference/named_network"
NEEDS = (STEP, NAMED)
CHECKED_PAIRS = 100


@dataclass(frozen=True)
class Exports(Stored):
    """The networks are those of `user_id` and `movie_id`, the holdout's first pair with the most rated film.
    `largest_gap` is that between an export's chance and the model's, over `pairs` holdout pairs."""

    user_id: str
    movie_id: str
    pairs: int
    largest_gap: float
    taste_network: Annotated[str, File("taste_network.bif")]
    named_network: Annotated[str, File("named_network.bif")]


def run(trial: Trial, settings: StrictSettings) -> Exports:
    history, holdout, chances = trial.history, trial.holdout, trial.stored(STEP).values
    ours, named = (TraitModel.from_result(trial.needs[step]) for step in NEEDS)

    def network(model: TraitModel, row: int) -> Network:
        own = history.ratings[slice(*history.user_starts[holdout.user[row] :][:2])]
        person = Person.of(model, own.movie, history.scale.to_stars(own.rating.astype(float)), complete=True)
        return film_network(person, holdout.movie[row])

    rows = evenly_spaced(np.ones(len(holdout), bool), CHECKED_PAIRS)
    gap = max(abs(network(ours, row).posteriors.flat[-1] - chances[row]) for row in rows)
    shown = int(history.movie_counts[holdout.movie].argmax())
    ids = (
        history.users["user_id"].iloc[holdout.user[shown]],
        history.movies["movie_id"].iloc[holdout.movie[shown]],
    )
    return Exports(*ids, len(rows), float(gap), network(ours, shown).to_bif(), network(named, shown).to_bif())

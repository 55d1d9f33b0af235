"""Exports the taste network for one user and film as BIF."""

from dataclasses import dataclass
from typing import Annotated

from tastenet.models.networks.network import Network
from tastenet.models.taste_network import STEP
from tastenet.models.traits.bayes_net import film_network
from tastenet.models.traits.model import TraitModel
from tastenet.models.traits.person import Person
from tastenet.settings import StrictSettings
from tastenet.store import File, Stored
from tastenet.study.analyses.trial import Trial

NAMED = "preference/named_network"
NEEDS = (STEP, NAMED)


@dataclass(frozen=True)
class Exports(Stored):
    """The networks of `user_id` and `movie_id`, the holdout's first pair with the most rated film."""

    user_id: str
    movie_id: str
    taste_network: Annotated[str, File("taste_network.bif")]
    named_network: Annotated[str, File("named_network.bif")]


def run(trial: Trial, settings: StrictSettings) -> Exports:
    history, holdout = trial.history, trial.holdout
    ours, named = (TraitModel.from_result(trial.needs[step]) for step in NEEDS)

    def network(model: TraitModel, row: int) -> Network:
        own = history.ratings[slice(*history.user_starts[holdout.user[row] :][:2])]
        person = Person.of(model, own.movie, history.scale.to_stars(own.rating.astype(float)), complete=True)
        return film_network(person, holdout.movie[row])

    shown = int(history.movie_counts[holdout.movie].argmax())
    ids = (
        history.users["user_id"].iloc[holdout.user[shown]],
        history.movies["movie_id"].iloc[holdout.movie[shown]],
    )
    return Exports(*ids, network(ours, shown).to_bif(), network(named, shown).to_bif())

"""Are the same traits said of the same films, from another seed or from half of the users?"""

from dataclasses import dataclass

import numpy as np

from tastenet.data.splits import random_users
from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Bootstrap, Estimate
from tastenet.models.taste_network import STEP
from tastenet.models.traits.fitting import fit_traits
from tastenet.models.traits.model import TraitModel
from tastenet.models.traits.settings import TraitSettings
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.trial import Trial

NEEDS = (STEP,)


@dataclass(frozen=True)
class Overlap:
    """What another fit keeps of the taste network's: the share of its `vocabulary`, of its `statements` about
    well-known films, of those that are `inferred`, and of each such film's `strongest` trait. Intervals
    resample films."""

    vocabulary: float
    statements: Estimate
    inferred: Estimate | None
    strongest: Estimate


@dataclass(frozen=True)
class Stability(Stored):
    """`by_chance` is the overlap with the network's own traits, shuffled among the films."""

    other_seed: Overlap
    half_the_users: Overlap
    by_chance: Overlap


def run(trial: Trial, settings: StrictSettings) -> Stability:
    history, model = trial.history, TraitModel.from_result(trial.needs[STEP])
    chosen, said = TraitSettings(**trial.needs[STEP].facts["settings"]), model.trait_table()
    said = said[model.well_known[said["movie"]]]
    if said.empty:
        raise LeftOut("the films have no traits")

    def overlap(other: TraitModel, films: np.ndarray | None = None) -> Overlap:
        theirs = other.trait_table()
        pairs = set(
            zip(theirs["movie"] if films is None else films[theirs["movie"]], theirs["trait"], strict=True)
        )
        kept = np.array([pair in pairs for pair in zip(said["movie"], said["trait"], strict=True)], float)

        def share(rows: np.ndarray | slice) -> Estimate:
            return Estimate.from_draws(Bootstrap(said["movie"].to_numpy()[rows], trial.seed).mean(kept[rows]))

        inferred, strongest = said["inferred"].to_numpy(), ~said["movie"].duplicated().to_numpy()
        names = len({*model.names} & {*other.names}) / len(model.names)
        return Overlap(
            names, share(slice(None)), share(inferred) if inferred.any() else None, share(strongest)
        )

    half = history.keep(np.isin(history.ratings.user, random_users(history, trial.seed, "stability")[::2]))
    return Stability(
        overlap(fit_traits(history, trial.labels, trial.seed + 1, chosen)),
        overlap(fit_traits(half, trial.labels, trial.seed, chosen)),
        overlap(model, np.random.default_rng(trial.seed).permutation(history.n_movies)),
    )

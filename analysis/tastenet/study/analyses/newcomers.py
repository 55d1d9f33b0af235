"""People who were not in training: accuracy against the ratings they give, or the tastes they state.

A like is always measured from the mean of the person's whole history, of which the model sees a part.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from pydantic import Field, NonNegativeInt

from tastenet.data.dataset import Dataset
from tastenet.data.splits import MIN_SCORED_USERS, random_users, rank_within_user
from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.models.rivals.background import Background
from tastenet.models.rivals.profiles import label_profiles
from tastenet.models.taste_network import STEP
from tastenet.models.traits.fitting import fit_traits
from tastenet.models.traits.model import FIRST_TRAIT, TraitModel
from tastenet.models.traits.people import TO_COME, log_odds, read_people
from tastenet.models.traits.settings import TraitSettings
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.judging import Judge
from tastenet.study.analyses.trial import Trial

NEEDS = (STEP,)


class Settings(StrictSettings):
    """A `share` of the users, up to `max_users`, is left out of training."""

    given: list[NonNegativeInt] = Field(default=[0, 1, 2, 3, 5, 10, 20, 50], min_length=1)
    statements: int = Field(5, ge=1)
    share: float = Field(0.25, gt=0, lt=1)
    max_users: int = Field(2000, gt=0)


@dataclass(frozen=True)
class Newcomers(Stored):
    """`curve` has a row for each number of ratings `given` at most (missing in the last, for all), with
    accuracy as value, low and high, and as step, step_low and step_high its change from the row before.
    `trained` is the same users' accuracy when they are in training.

    `stated` is the accuracy of people who give no ratings and state `statements` tastes: the traits on
    which their own history departs most from other people's. `stated_gain` is that less the accuracy with
    nothing given, and `worth` the number of ratings that reach it on the curve.
    """

    users: int
    curve: pd.DataFrame
    trained: Estimate
    statements: int
    stated: Estimate
    stated_gain: Estimate
    worth: Estimate

    @property
    def never_falls(self) -> bool:
        return not (self.curve["step"] < 0).any()


def run(trial: Trial, settings: Settings) -> Newcomers:
    history, trained = trial.history, trial.stored(STEP)
    users = random_users(history, trial.seed, "newcomers")
    users = np.sort(users[: min(settings.max_users, int(settings.share * len(users)))])
    if len(users) < MIN_SCORED_USERS:
        raise LeftOut("there are too few users to leave some out of training")
    is_new, judge = np.isin(history.ratings.user, users), Judge.of(trial, np.isin(trial.holdout.user, users))
    chosen = TraitSettings(**trained.details.facts["settings"])
    model = fit_traits(history.hide(is_new)[0], trial.labels, trial.seed, chosen)
    new, person = history.keep(is_new), np.searchsorted(users, judge.pairs.user)
    order = rank_within_user(new, trial.seed, "newcomers")

    def accuracy(size: float, stated: np.ndarray | None = None) -> np.ndarray:
        given = new.keep(order < size)
        stars = given.scale.to_stars(given.ratings.rating.astype(float))
        people = read_people(model, given.ratings.movie, stars, given.user_counts[users], TO_COME, stated)
        return judge.accuracy(log_odds(model, people, person, judge.pairs.movie) > 0)

    sizes = sorted({0, *(size for size in settings.given if size < new.user_counts.max())})
    draws = [accuracy(size) for size in (*sizes, np.inf)]
    curve = pd.DataFrame(vars(Estimate.from_draws(each)) for each in draws)
    steps = pd.DataFrame(
        vars(Estimate.from_draws(later - earlier)) for earlier, later in pairwise([draws[0], *draws])
    )
    curve[["step", "step_low", "step_high"]] = steps.to_numpy()
    curve.insert(0, "given", [*sizes, np.nan])
    stated = accuracy(0, _statements(trial, model, history, settings.statements)[users])
    rising = np.maximum.accumulate(draws[:-1], axis=0)
    worth = np.array([np.interp(level, own, sizes) for level, own in zip(stated, rising.T, strict=True)])
    return Newcomers(
        len(users),
        curve,
        Estimate.from_draws(judge.accuracy(trained.values[judge.rows] > 0.5)),
        settings.statements,
        *map(Estimate.from_draws, (stated, stated - draws[0], worth)),
    )


def _statements(trial: Trial, model: TraitModel, history: Dataset, count: int) -> np.ndarray:
    """Users × traits: 1 or -1 for each user's clearest tastes, by plain means and not by the model."""
    means, films = label_profiles(Background.of(history, trial.labels), model.design[:-1, FIRST_TRAIT:] > 0)
    clearest = np.argsort(-np.abs(means) * np.sqrt(films), axis=1, kind="stable")[:, :count]
    stated = np.zeros(means.shape)
    np.put_along_axis(stated, clearest, np.sign(np.take_along_axis(means, clearest, axis=1)), axis=1)
    return stated

"""New users: accuracy against the number of ratings given, and one worked explanation."""

from dataclasses import replace

import numpy as np
import pandas as pd
from pydantic import Field

from tastenet.data.dataset import Dataset
from tastenet.data.splits import MIN_SCORED_USERS, random_users, rank_within_user
from tastenet.data.titles import display_title
from tastenet.errors import LeftOut
from tastenet.features.labels import CLASSES, UNLABELLED
from tastenet.models.contract import Prediction
from tastenet.models.taste import signals
from tastenet.models.taste.design import NetworkSettings, fit_network
from tastenet.models.taste.viewer import TasteModel
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.study.analyses.trial import Trial

NEEDS = (signals.STEP, "preference/taste_network")
SHOWN = 4


class Settings(StrictSettings):
    """A `share` of the users, up to `max_users`, is left out of training and then folded in."""

    given: list[int] = Field(default=[0, 2, 5, 10, 20, 50])
    share: float = Field(0.15, gt=0, lt=1)
    max_users: int = Field(400, gt=0)


def run(trial: Trial, settings: Settings) -> Result:
    history, trained = trial.history, trial.stored("preference/taste_network")
    users = random_users(history, trial.seed, "fold-in")
    users = users[: min(settings.max_users, int(settings.share * len(users)))]
    if len(users) < MIN_SCORED_USERS:
        raise LeftOut("there are too few users to leave some out of training")
    is_new, asked = np.isin(history.ratings.user, users), np.isin(trial.holdout.user, users)
    rows = signals.training_rows(trial.needs, "preference")
    network, _ = fit_network(
        rows[~rows["user"].isin(users)], 2, NetworkSettings(**trained.details.facts["settings"])
    )
    chosen = signals.Settings(**trial.needs[signals.STEP].facts["settings"])
    model = TasteModel.fit(history.hide(is_new)[0], network, trial.labels, trial.seed, chosen)

    viewers = history.keep(is_new)
    order, longest = rank_within_user(viewers, trial.seed, "fold-in"), viewers.user_counts.max()
    given = [size for size in settings.given if size < longest]
    predictions = {"trained": replace(trained, details=Result())}
    for name, size in {**{str(size): size for size in given}, "all": longest}.items():
        values = np.zeros(len(trial.holdout))
        values[asked] = model.chances(viewers.keep(order < size), trial.holdout.pairs()[asked])
        predictions[name] = Prediction(values)
    facts = {"given": given, "new_users": len(users), "median_history": np.median(viewers.user_counts[users])}
    scores = trial.score("preference", predictions, asked)
    return scores.result | Result(facts) | _worked_example(trial, model, viewers, users)


def _worked_example(trial: Trial, model: TasteModel, viewers: Dataset, users: np.ndarray) -> Result:
    """The first of the random users, and their most rated holdout film: not picked for being right."""
    label = trial.labels.of("preference", trial.history, trial.holdout)
    user = next(user for user in users if (label[trial.holdout.user == user] != UNLABELLED).any())
    rows = np.flatnonzero((trial.holdout.user == user) & (label != UNLABELLED))
    row = rows[trial.history.movie_counts[trial.holdout.movie[rows]].argmax()]
    (explanation,) = model.explain(viewers, user, trial.holdout.movie[[row]])

    def title(movie: int) -> str:
        return display_title(*viewers.movies.loc[movie, ["title", "year"]])

    def largest(table: pd.DataFrame, column: str) -> pd.DataFrame:
        return table.loc[table[column].abs().nlargest(SHOWN).index]

    ratings = largest(explanation.ratings, "taste")
    facts = {"film": title(trial.holdout.movie[row]), "chance": explanation.chance, "base": explanation.base}
    facts |= {
        "outcome": CLASSES[2 * label[row]],
        "ratings": len(explanation.ratings),
        "mean": viewers.user_means[user],
    }
    tables = {"nodes": explanation.nodes, "characteristics": largest(explanation.characteristics, "stars")}
    return Result({"example": facts}, tables | {"ratings": ratings.assign(title=ratings["movie"].map(title))})

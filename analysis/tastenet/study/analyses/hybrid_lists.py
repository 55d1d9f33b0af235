"""The hybrid's lists for the users that study C shows."""

from dataclasses import dataclass

import pandas as pd

from tastenet.models.contract import NO_FILM
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.describing import film_titles
from tastenet.study.analyses.trial import Trial

NEEDS = ("ranking/hybrid",)
TAKES_IMPLICIT = True


class Settings(StrictSettings):
    """Ids that the data lacks are replaced by its first users."""

    users: tuple[str, ...] = ("1", "42", "50", "100")


@dataclass(frozen=True)
class HybridLists(Stored):
    """Titles by user id."""

    lists: dict[str, list[str]]


def run(trial: Trial, settings: Settings) -> HybridLists:
    data, hybrid = trial.history, trial.stored("ranking/hybrid")
    lists, ids = hybrid.values, pd.Index(data.users["user_id"])
    asked = [user for user in ids.get_indexer(pd.Index(settings.users, dtype=str)) if user >= 0]
    users = sorted([*dict.fromkeys([*asked, *range(data.n_users)])][: len(settings.users)])
    filled = lists != NO_FILM
    shown = {ids[user]: film_titles(data, lists[user][filled[user]]) for user in users}
    return HybridLists(shown)

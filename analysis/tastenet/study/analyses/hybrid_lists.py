"""The hybrid's lists for the users that study C shows, and how much each part changes all the lists."""

from dataclasses import dataclass

import numpy as np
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
    """Titles by user id, and the share of all listed films that change when each part is removed."""

    lists: dict[str, list[str]]
    changed: dict[str, float]


def run(trial: Trial, settings: Settings) -> HybridLists:
    data, hybrid = trial.history, trial.stored("ranking/hybrid")
    lists, ids = hybrid.values, pd.Index(data.users["user_id"])
    asked = [user for user in ids.get_indexer(pd.Index(settings.users, dtype=str)) if user >= 0]
    users = sorted([*dict.fromkeys([*asked, *range(data.n_users)])][: len(settings.users)])
    filled = lists != NO_FILM
    changed = {
        name: np.sum(filled & (lists[:, :, None] != other[:, None, :]).all(axis=2)) / max(filled.sum(), 1)
        for name, other in hybrid.details.arrays.items()
    }
    shown = {ids[user]: film_titles(data, lists[user][filled[user]]) for user in users}
    return HybridLists(shown, changed)

"""The films' side of a fitted taste network, under the caller's ids."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tastenet.errors import InputError
from tastenet.library.ids import Ids
from tastenet.models.contract import NO_FILM
from tastenet.models.traits.model import TraitModel


@dataclass(frozen=True)
class Items:
    model: TraitModel
    ids: Ids
    titles: pd.api.extensions.ExtensionArray

    def list_table(self, lists: np.ndarray, chances: np.ndarray) -> tuple[np.ndarray, pd.DataFrame]:
        """From people × places: each row's person, and the columns rank, item, chance and title."""
        person, place = np.nonzero(lists != NO_FILM)
        films = lists[person, place]
        columns = {"rank": place + 1, "item": self.ids.own[films], "chance": chances[person, place]}
        return person, pd.DataFrame(columns | {"title": self.titles[films]})

    def list_length(self, n: int) -> int:
        if not isinstance(n, int | np.integer) or n < 1:
            raise InputError(f"n is the length of a list, so it must be a whole number from 1, not {n!r}.")
        return min(int(n), len(self.ids))

"""The caller's ids, and the row numbers that they stand for."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from tastenet.data.dataset import Dataset
from tastenet.data.own.ids import spell_ids
from tastenet.errors import InputError


@dataclass(frozen=True)
class Ids:
    """`table` has the column `id`, as text. If the ids came as whole numbers, they go back as such."""

    table: pd.DataFrame
    numeric: bool

    @classmethod
    def of(cls, data: Dataset) -> tuple["Ids", "Ids"]:
        """Of the users, and of the items."""
        given = data.facts.get("numeric_ids", {})

        def side(name: str, ids: pd.Series) -> Ids:
            whole = bool(ids.str.fullmatch(r"0|-?[1-9][0-9]{0,17}").all())
            return cls(ids.to_frame("id"), whole and given.get(name, True))

        return side("user", data.users["user_id"]), side("movie", data.movies["movie_id"])

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def _index(self) -> pd.Index:
        return pd.Index(self.table["id"])

    @cached_property
    def own(self) -> np.ndarray:
        return self.table["id"].astype(np.int64 if self.numeric else object).to_numpy()

    def rows(self, ids: Any) -> np.ndarray:
        """Of one id or of many; -1 for an unknown one."""
        codes, distinct = pd.factorize(listed(ids), use_na_sentinel=False)
        return self._index.get_indexer(spell_ids(distinct))[codes]

    def row(self, one: Any) -> int:
        if not pd.api.types.is_scalar(one):
            raise InputError(f"Give one id here, not a {type(one).__name__}.")
        return int(self.rows(one)[0])


def listed(ids: Any) -> pd.Series:
    """One id or many, as they were given."""
    if isinstance(ids, pd.DataFrame):
        raise InputError("Give an id or a list of ids here, such as one column of your table.")
    if isinstance(ids, pd.Series | np.ndarray):
        return pd.Series(ids)
    return pd.Series([ids] if pd.api.types.is_scalar(ids) else list(ids))

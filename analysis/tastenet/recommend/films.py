"""A catalogue's films, as a person would name and choose them."""

from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property

import numpy as np
import pandas as pd

from tastenet.data.titles import display_title
from tastenet.errors import InputError
from tastenet.recommend.title_index import TitleIndex, title_keys


@dataclass(frozen=True)
class Filter:
    """A film must have one of `genres`, if any are given, and a year within the bounds."""

    genres: tuple[str, ...] = ()
    first_year: int | None = None
    last_year: int | None = None


@dataclass(frozen=True)
class Films:
    """`table` is a data set's `movies`, with `shown` (the title to print), `ratings` (a count) and `main`.

    Rows with one title and year are one film to a person, and `main` is the most rated of them.
    """

    table: pd.DataFrame
    keys: pd.DataFrame

    @classmethod
    def of(cls, movies: pd.DataFrame, counts: np.ndarray) -> "Films":
        table = movies.assign(shown=[*map(display_title, movies["title"], movies["year"])], ratings=counts)
        commonest_first = table.sort_values("ratings", ascending=False, kind="stable")
        rows = commonest_first.index.to_series().groupby(commonest_first["shown"].str.lower())
        return cls(table.assign(main=rows.transform("first")), title_keys(movies))

    def __len__(self) -> int:
        return len(self.table)

    @cached_property
    def index(self) -> TitleIndex:
        return TitleIndex(self.table, self.keys)

    @cached_property
    def shown(self) -> np.ndarray:
        return self.table["shown"].to_numpy()

    @cached_property
    def main(self) -> np.ndarray:
        return self.table["main"].to_numpy()

    def unseen(self, seen: np.ndarray) -> np.ndarray:
        """Whether each row may be listed: it is a film's main row, and that film is not among `seen`."""
        listed = self.main == np.arange(len(self))
        listed[self.main[seen]] = False
        return listed

    def passing(self, wanted: Filter) -> np.ndarray:
        movies, passing = self.table, np.ones(len(self), bool)
        if wanted.genres:
            genres = {text: set(text.casefold().split("|")) for text in movies["genres"].unique()}
            known = {genre.casefold(): genre for text in genres for genre in text.split("|") if genre}
            for genre in wanted.genres:
                if genre.casefold() not in known:
                    close = get_close_matches(genre.casefold(), known, n=1) or sorted(known)
                    offered = ", ".join(known[key] for key in close) or "none"
                    raise InputError(f"The catalogue has no genre {genre}. It has {offered}.")
            asked = {genre.casefold() for genre in wanted.genres}
            passes = {text: bool(asked & has) for text, has in genres.items()}
            passing &= movies["genres"].map(passes).to_numpy(bool)
        if wanted.first_year is not None:
            passing &= (movies["year"] >= wanted.first_year).to_numpy()
        if wanted.last_year is not None:
            passing &= (movies["year"] <= wanted.last_year).to_numpy()
        return passing

"""What films are like, from a genome, from free-text tags or from genres and decades."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd

from tastenet.data.ratings import Pairs

Kind = Literal["genome", "tags", "genres", "own"]
PRIVATE_SHARE = 0.9  # a tag is private if one person made this share of its uses; a few others often copy it
UNRELATED_USER = -1  # the author of a tag that was joined from another release


@dataclass(frozen=True)
class Characteristics:
    """Named characteristics, and a films × characteristics matrix of relevance from 0 to 1."""

    kind: Kind
    names: list[str]
    relevance: np.ndarray

    def covered(self) -> np.ndarray:
        """Whether anything is known of each film."""
        return self.relevance.any(axis=1)

    def columns(self, places: Sequence[int] | np.ndarray) -> "Characteristics":
        return Characteristics(self.kind, [self.names[place] for place in places], self.relevance[:, places])

    def beside(self, other: "Characteristics") -> "Characteristics":
        """Both sets. One that is in both with the same values is listed once."""
        ours = dict(zip(self.names, self.relevance.T, strict=True))
        other = other.columns(
            [
                place
                for place, name in enumerate(other.names)
                if name not in ours or (ours[name] != other.relevance[:, place]).any()
            ]
        )
        names = [*self.names, *(f"{name} ({other.kind})" if name in ours else name for name in other.names)]
        return Characteristics(self.kind, names, np.hstack([self.relevance, other.relevance]))

    def without(self, hidden: Pairs) -> "Characteristics":
        return self

    def restricted(self, users: np.ndarray, movies: np.ndarray) -> "Characteristics":
        return replace(self, relevance=self.relevance[movies])

    def matrix(self) -> "Characteristics":
        return self


@dataclass(frozen=True)
class TagApplications:
    """Who put which tag on which film: columns user, movie, tagger and tag (a spelling as typed).

    `user` is the tagger's row in the ratings, or UNRELATED_USER. The matrix is made after the split,
    because "boring" on a holdout film gives its rating away.
    """

    table: pd.DataFrame
    n_movies: int
    max_tags: int
    kind: Kind = "tags"

    def without(self, hidden: Pairs) -> "TagApplications":
        on_hidden = pd.Index(Pairs.from_table(self.table).keys()).isin(hidden.keys())
        return replace(self, table=self.table[~on_hidden])

    def restricted(self, users: np.ndarray, movies: np.ndarray) -> "TagApplications":
        """Renumbered for a data set that keeps only the users and films with these row numbers."""
        user = pd.Index(users).get_indexer(self.table["user"])
        table = self.table.assign(user=user, movie=pd.Index(movies).get_indexer(self.table["movie"]))
        return replace(self, table=table[table["movie"] >= 0], n_movies=len(movies))

    def matrix(self) -> Characteristics:
        """Relevance is log(1 + taggers), as a share of the same for the film's commonest tag."""
        spellings = self.table["tag"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
        labels = merge_spellings(list(spellings.index))
        applied = self.table.assign(tag=self.table["tag"].map(labels)).dropna(subset="tag")
        applied = applied.drop_duplicates(["tagger", "movie", "tag"])
        by_tagger = applied.groupby(["tag", "tagger"]).size().groupby("tag")
        films = applied.groupby("tag")["movie"].nunique()
        shared = films[by_tagger.max() < PRIVATE_SHARE * by_tagger.sum()].sort_values(
            ascending=False, kind="stable"
        )
        names = shared.index[: self.max_tags].sort_values()
        column = names.get_indexer(applied["tag"])
        counts = np.zeros((self.n_movies, len(names)), np.float32)
        np.add.at(counts, (applied["movie"].to_numpy()[column >= 0], column[column >= 0]), 1)
        np.log1p(counts, out=counts)
        counts /= counts.max(axis=1, keepdims=True, initial=np.log(2))
        return Characteristics("tags", list(names), counts)


def merge_spellings(commonest_first: list[str]) -> dict[str, str]:
    """Maps each spelling to its commonest variant. Case, accents, punctuation and plurals are ignored."""
    keys = {spelling: _letters(spelling) for spelling in commonest_first}
    known = set(keys.values())
    label_of_key: dict[str, str] = {}
    labels = {}
    for spelling, key in keys.items():
        singular = key[:-1] if len(key) > 4 and key.endswith("s") and key[:-1] in known else key
        if singular:
            labels[spelling] = label_of_key.setdefault(singular, " ".join(spelling.lower().split()))
    return labels


def _letters(spelling: str) -> str:
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", spelling).casefold())


def genre_flags(movies: pd.DataFrame) -> pd.DataFrame:
    """A 0/1 column for each genre in the film table."""
    rows, lists = pd.factorize(movies["genres"], use_na_sentinel=False)  # few lists, each split once
    flags = pd.Series(lists, dtype="str").str.get_dummies("|").drop(columns="", errors="ignore")
    return flags.iloc[rows].set_axis(movies.index)


def genres_and_decades(movies: pd.DataFrame) -> Characteristics:
    decades = pd.get_dummies((movies["year"] // 10 * 10).astype("Int64"))
    flags = pd.concat([genre_flags(movies), decades.rename(columns="{}s".format)], axis=1)
    return Characteristics("genres", list(flags.columns), np.ascontiguousarray(flags, np.float32))


def from_scores(
    kind: Kind, movie: np.ndarray, name: pd.Series, score: np.ndarray, n_movies: int
) -> Characteristics:
    """From one row a film and characteristic. Rows whose film is -1 (not in the catalogue) are skipped."""
    labels = name.astype("category").cat
    known = movie >= 0
    relevance = np.zeros((n_movies, len(labels.categories)), np.float32)
    relevance[movie[known], labels.codes.to_numpy()[known]] = score[known]
    return Characteristics(kind, list(labels.categories), relevance)

"""One schema for every source of ratings."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd
import pyarrow as pa

from tastenet.data.blocks import blocks, by_block, in_blocks, present, side_by_side, take
from tastenet.data.characteristics import Characteristics, TagApplications, genres_and_decades
from tastenet.data.ratings import Ratings, Scale, group_means
from tastenet.store import Result

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True)
class Dataset:
    """Ratings, sorted by user and then film with no pair repeated, and what is known of both.

    `users` has `user_id` (text) and, where known, `gender`, `age` (years) and `occupation`.
    `movies` has `movie_id` (text), `title` (with no year), `year` (NaN if unknown), `genres`
    (joined by "|", or empty) and, where known, `imdb_id` and `tmdb_id`. A user or film may have no
    ratings. `given_holdout` marks the rows of a holdout that came with the data. `rerated` marks the
    rows that replaced an earlier and different rating of their pair, and is None if there are none.
    """

    ratings: Ratings
    users: pd.DataFrame
    movies: pd.DataFrame
    scale: Scale
    description: Characteristics | TagApplications
    given_holdout: np.ndarray | None = None
    facts: dict[str, Any] = field(default_factory=dict)
    rerated: np.ndarray | None = None

    @property
    def n_users(self) -> int:
        return len(self.users)

    @property
    def n_movies(self) -> int:
        return len(self.movies)

    @cached_property
    def characteristics(self) -> Characteristics:
        return self.description.matrix()

    @cached_property
    def mean(self) -> float:
        """The mean rating, or the middle of the scale if there are no ratings."""
        return float(self.ratings.rating.mean(dtype=np.float64)) if len(self.ratings) else self.scale.middle

    @cached_property
    def user_means(self) -> np.ndarray:
        """The overall mean stands in for a user with no ratings."""
        return group_means(self.ratings.user, self.ratings.rating, self.n_users, empty=self.mean)

    @cached_property
    def user_counts(self) -> np.ndarray:
        return np.bincount(self.ratings.user, minlength=self.n_users)

    @cached_property
    def movie_counts(self) -> np.ndarray:
        return np.bincount(self.ratings.movie, minlength=self.n_movies)

    @cached_property
    def user_starts(self) -> np.ndarray:
        """User u's ratings are rows user_starts[u] to user_starts[u + 1]."""
        return np.concatenate([[0], self.user_counts.cumsum()])

    def matrix(self, values: np.ndarray) -> "csr_array":
        """A sparse users × films matrix with one value for each rating."""
        from scipy.sparse import csr_array

        parts = (values, self.ratings.movie, self.user_starts.astype(np.int32))
        return csr_array(parts, shape=(self.n_users, self.n_movies))

    def keep(self, rows: np.ndarray) -> "Dataset":
        """The rows where the mask is true. Users and films keep their numbers."""
        masks: dict[str, Any] = {name: mask[rows] for name, mask in self._masks().items()}
        return replace(self, ratings=self.ratings[rows], **masks)

    def _masks(self) -> dict[str, np.ndarray]:
        masks = {"given_holdout": self.given_holdout, "rerated": self.rerated}
        return {name: mask for name, mask in masks.items() if mask is not None}

    def with_movies(self, described: pd.DataFrame) -> "Dataset":
        """With this table of films, which may add unrated ones. Their genres and decades describe them."""
        movie, movies = _number(self.movies["movie_id"], described)
        movies, ratings = _completed(movies), self.ratings
        if len(movies) > self.n_movies:
            ratings = replace(ratings, movie=movie[ratings.movie])
        return replace(self, ratings=ratings, movies=movies, description=genres_and_decades(movies))

    def compact(self, *, keep_films: bool = False) -> "Dataset":
        """Without the users and films that have no ratings; the rest are numbered afresh."""
        kept_films = (self.movie_counts > 0) | keep_films
        users, movies = np.flatnonzero(self.user_counts), np.flatnonzero(kept_films)
        user = (np.cumsum(self.user_counts > 0, dtype=np.int32) - 1)[self.ratings.user]
        movie = (np.cumsum(kept_films, dtype=np.int32) - 1)[self.ratings.movie]
        return replace(
            self,
            ratings=replace(self.ratings, user=user, movie=movie),
            users=self.users.iloc[users].reset_index(drop=True),
            movies=self.movies.iloc[movies].reset_index(drop=True),
            description=self.description.restricted(users, movies),
        )

    def hide(self, rows: np.ndarray) -> tuple["Dataset", Ratings]:
        """Splits off the rows where the mask is true; their users' tags on those films go too."""
        hidden = self.ratings[rows]
        return replace(self.keep(~rows), description=self.description.without(hidden)), hidden

    def joined(self, rows: Ratings) -> "Dataset":
        """With the rows put back, in order."""
        ratings = Ratings.from_table(pd.concat([self.ratings.table(), rows.table()]))
        ratings = ratings[np.argsort(ratings.keys(), kind="stable")]
        return replace(self, ratings=ratings, given_holdout=None, rerated=None)

    def to_result(self) -> Result:
        facts = {**self.facts, "scale": [self.scale.low, self.scale.high], "kind": self.description.kind}
        tables = {"ratings": self.ratings.table(), "users": self.users, "movies": self.movies}
        arrays = self._masks()
        if isinstance(self.description, TagApplications):
            tables["tags"] = self.description.table
            facts["max_tags"] = self.description.max_tags
        else:
            tables["characteristics"] = pd.DataFrame({"name": pd.array(self.description.names, "str")})
            arrays["relevance"] = self.description.relevance
        return Result(facts, tables, arrays)

    @classmethod
    def from_result(cls, result: Result) -> "Dataset":
        facts, tables, arrays = result.required().facts, result.tables, result.arrays
        description: Characteristics | TagApplications
        if "tags" in tables:
            description = TagApplications(tables["tags"], len(tables["movies"]), facts["max_tags"])
        else:
            names = list(tables["characteristics"]["name"])
            description = Characteristics(facts["kind"], names, arrays["relevance"])
        ratings, scale = Ratings.from_table(tables["ratings"]), Scale(*facts["scale"])
        given, rerated = arrays.get("given_holdout"), arrays.get("rerated")
        return cls(ratings, tables["users"], tables["movies"], scale, description, given, facts, rerated)


def assemble(
    ratings: pd.DataFrame,
    movies: pd.DataFrame | None = None,
    users: pd.DataFrame | None = None,
    scale: Scale | None = None,
) -> Dataset:
    """Numbers the users and films, sorts the ratings and settles repeated pairs.

    `ratings` has `user_id`, `movie_id`, `rating` and optionally `timestamp` and `given_holdout`. Ids are
    integers or text, of the same type in all three tables. The characteristics are genres and decades.
    Nothing depends on the order of the rows. facts["dropped"] counts dropped rows by reason.
    """
    (user, users), (movie, movies) = side_by_side(
        _number, [ratings["user_id"], ratings["movie_id"]], [users, movies]
    )
    movies = _completed(movies)
    order = _sort_pairs(user, movie)

    def in_order(name: str, kind: type) -> Any:
        if name not in ratings:
            return None
        column = ratings[name].to_numpy(kind)
        return column.copy() if order is None else take(column, order)  # pandas lends its arrays read-only

    rows = Ratings(user, movie, in_order("rating", np.float32), timestamp=in_order("timestamp", np.int64))
    given = in_order("given_holdout", bool)
    kept, rerated, dropped = _settle_repeats(rows)
    given = None if given is None else given[kept]
    scale = scale or Scale(float(ratings["rating"].min()), float(ratings["rating"].max()))
    description = genres_and_decades(movies)
    return Dataset(rows[kept], users, movies, scale, description, given, {"dropped": dropped}, rerated)


def _completed(movies: pd.DataFrame) -> pd.DataFrame:
    blank = {"title": movies["movie_id"], "year": np.nan, "genres": ""}
    movies = movies.assign(**{name: value for name, value in blank.items() if name not in movies})
    return movies.fillna({"title": movies["movie_id"], "genres": ""}).astype({"year": float})


def _number(ids: pd.Series, described: pd.DataFrame | None) -> tuple[np.ndarray, pd.DataFrame]:
    """Row numbers for the ids, and the table they point into, in order of id."""
    is_coded = isinstance(ids.dtype, pd.CategoricalDtype)
    codes, names = (ids.array.codes, ids.cat.categories) if is_coded else pd.factorize(ids)
    table = pd.DataFrame(index=names[:0]) if described is None else described.set_index(ids.name)
    everyone = names[present(codes, len(names))].union(table.index, sort=False)
    text = pd.Series(everyone.astype(str))
    # Whole numbers sort by value, however large, and whether or not they were read as text.
    digits = text.str.len().where(text.str.isdecimal(), np.inf)
    keys = pa.table({"digits": digits, "text": text, "place": np.arange(len(text))})
    everyone = everyone[keys.sort_by([("digits", "ascending"), ("text", "ascending")])["place"].to_numpy()]
    table = table.reindex(everyone).rename_axis(ids.name).reset_index().astype({ids.name: str})
    numbers = everyone.get_indexer(names).astype(np.int32)
    return codes.astype(np.int32) if (numbers == np.arange(len(names))).all() else take(numbers, codes), table


def _sort_pairs(user: np.ndarray, movie: np.ndarray) -> np.ndarray | None:
    """Sorts by user and then film, in place. Returns where each row came from, or None if none moved."""
    size, movie_bits = len(user), int(movie.max(initial=0)).bit_length()

    def pairs(rows: slice) -> np.ndarray:
        return user[rows].astype(np.int64) << movie_bits | movie[rows]

    if all((np.diff(pairs(slice(rows.start, rows.stop + 1))) >= 0).all() for rows in blocks(size)):
        return None
    row_bits = size.bit_length()
    if int(user.max()).bit_length() + movie_bits + row_bits > 63:
        order = np.argsort(pairs(slice(None)))
        user[:], movie[:] = take(user, order), take(movie, order)
        return order
    # Sort is four times as fast as argsort, so each key carries its row's number.
    keys = by_block(lambda rows: pairs(rows) << row_bits | np.arange(rows.start, rows.stop), size, np.int64)
    keys.partition(size // 2)
    side_by_side(np.ndarray.sort, np.split(keys, [size // 2]))

    def unpack(rows: slice) -> None:
        user[rows] = keys[rows] >> (movie_bits + row_bits)
        movie[rows] = keys[rows] >> row_bits & ((1 << movie_bits) - 1)
        keys[rows] &= (1 << row_bits) - 1

    in_blocks(unpack, size)
    return keys


def _settle_repeats(rows: Ratings) -> tuple[np.ndarray | slice, np.ndarray | None, dict[str, int]]:
    """Which of the sorted rows to keep, which of those were rerated, and the count of the rest by reason.

    Of equal repeats the earliest is kept, and of differing ones the latest. If no time says which that
    is, they all go.
    """
    again = (rows.user[1:] == rows.user[:-1]) & (rows.movie[1:] == rows.movie[:-1])
    if not again.any():
        return slice(None), None, {}
    kept = ~(np.append(again, False) | np.append(False, again))
    repeated = np.flatnonzero(~kept)
    rows, starts = rows[repeated], np.flatnonzero(np.append(True, ~again[repeated[:-1]]))
    times = np.zeros(len(rows), np.int8) if rows.timestamp is None else rows.timestamp
    copies, order = np.diff(starts, append=len(rows)), np.lexsort((times, rows.keys()))
    ends, rating, times = starts + copies - 1, rows.rating[order], times[order]
    differs = rating != np.repeat(rating[ends], copies)
    changed = np.logical_or.reduceat(differs, starts)
    undecided = np.logical_or.reduceat(differs & (times == np.repeat(times[ends], copies)), starts)
    rerated = changed & ~undecided
    dropped = {
        "repeat of an equal rating": int((copies[~changed] - 1).sum()),
        "earlier rating of a pair that was rated again": int((copies[rerated] - 1).sum()),
        "pair rated more than once with different values": int(copies[undecided].sum()),
    }
    chosen, replaces = repeated[order[np.where(changed, ends, starts)]], np.zeros(len(kept), bool)
    kept[chosen], replaces[chosen] = ~undecided, rerated
    counts = {reason: count for reason, count in dropped.items() if count}
    return kept, replaces[kept] if rerated.any() else None, counts

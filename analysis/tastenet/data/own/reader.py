"""A user's files as one data set."""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pandas.api.types import union_categoricals

from tastenet.data.characteristics import Characteristics, TagApplications, genres_and_decades
from tastenet.data.dataset import Dataset, assemble
from tastenet.data.movielens import split_year
from tastenet.data.own import table as names
from tastenet.data.own.cells import Frame
from tastenet.data.own.described import from_columns, read_characteristics
from tastenet.data.own.films import film_rows, open_table, read_movies
from tastenet.data.own.layouts import Reading, read_ratings
from tastenet.data.own.sentinels import screen
from tastenet.data.own.settings import ReadingSettings
from tastenet.data.own.times import read_times
from tastenet.data.own.values import read_ids, shown
from tastenet.errors import InputError

IDS = ("user_id", "movie_id")
IN_BOTH = "also in the test file"


def read_own(
    ratings: Any,
    settings: ReadingSettings | None = None,
    *,
    movies: Any = None,
    test: Any = None,
    characteristics: Any = None,
    tags: Any = None,
    max_tags: int = 1000,
) -> Dataset:
    """The rows of `test` become the given holdout. Any fault in a file is an `InputError`.

    The facts are `layout` (long or wide), `columns` (role: the column's name), `dropped` (reason: count),
    `notes` (sentences, which may quote the file) and, with a film table, `movie_columns`.
    """
    settings = settings or ReadingSettings()
    given = {
        "ratings": ratings,
        "items": movies,
        "test": test,
        "characteristics": characteristics,
        "tags": tags,
    }
    ratings, movies, test, characteristics, tags = (_source(*pair) for pair in given.items())
    reading = read_ratings(ratings, settings)
    if test is not None:
        reading = _with_holdout(reading, read_ratings(test, settings), test)
    pa.default_memory_pool().release_unused()
    wide = reading.layout == "wide"
    real, scale, sentinels = screen(
        reading.rows["rating"].to_numpy(),
        settings if "rating" in reading.columns else ReadingSettings(),
        ratings,
        full_grid=wide and not reading.blank_cells,
        has_blanks=wide and reading.blank_cells > 0,
    )
    reading.rows = reading.rows if real.all() else reading.rows[real]
    dropped = Counter(reading.dropped) + Counter(sentinels)
    if test is not None:
        leaking = _leaking(reading.rows)
        reading.rows, dropped[IN_BOTH] = reading.rows[~leaking], int(leaking.sum())

    # The sheet, columns and codes that were set describe the ratings, not the files about films.
    general = ReadingSettings(encoding=settings.encoding, decimal=settings.decimal)
    rated = pd.Index(np.asarray(reading.rows["movie_id"].unique()), dtype="str")
    facts: dict = {"layout": reading.layout, "columns": reading.columns, "notes": reading.notes}
    catalogue, numbers = reading.movies, pd.DataFrame()
    if movies is not None:
        catalogue, numbers, facts["movie_columns"] = read_movies(movies, general)
        catalogue = _under_rated_ids(catalogue, rated, movies)
    elif catalogue is not None:
        catalogue = catalogue[catalogue["movie_id"].isin(rated)]
    untitled = rated if catalogue is None else rated.difference(catalogue["movie_id"])
    if movies is not None and len(untitled):
        reading.notes.append(f"The table of films lacks {len(untitled):,} of the {len(rated):,} rated films.")
    dated = untitled[untitled.str.endswith(")")]  # ids such as "Heat (1995)"
    from_ids = split_year(pd.DataFrame({"movie_id": dated, "title": dated}))
    everything = pd.concat([catalogue, from_ids], ignore_index=True)

    data = assemble(reading.rows, everything, scale=scale)
    _refuse_empty(data, ratings, test)
    facts["dropped"] = dict(dropped + Counter(data.facts["dropped"]))
    description = data.description
    if characteristics is not None:
        description = read_characteristics(characteristics, general, data.movies)
    elif tags is not None:
        table, roles = _with_roles(
            tags, {"user": names.USER, "movie": names.FILM, "tag": ("tags?",)}, ("movie", "tag")
        )
        text = {role: pd.Series(read_ids(table[place], tags)).astype("str") for role, place in roles.items()}
        tagger = text.get("user", pd.Series(np.arange(len(table))).astype("str"))
        user = pd.Index(data.users["user_id"]).get_indexer(tagger) if "user" in text else -1
        movie = pd.Index(data.movies["movie_id"]).get_indexer(text["movie"])
        applied = pd.DataFrame({"user": user, "movie": movie, "tagger": tagger, "tag": text["tag"]})
        description = TagApplications(applied[movie >= 0].dropna(), data.n_movies, max_tags)
    elif catalogue is not None and not numbers.empty:
        own = from_columns(numbers, film_rows(pd.Index(catalogue["movie_id"]), data.movies), data.n_movies)
        usual = genres_and_decades(data.movies)
        new = [name not in own.names for name in usual.names]
        labels = [*own.names, *(name for name in usual.names if name not in own.names)]
        description = Characteristics("own", labels, np.hstack([own.relevance, usual.relevance[:, new]]))
    return replace(data, description=description, facts=facts)


def read_pairs(pairs: Any, settings: ReadingSettings | None = None) -> pd.DataFrame:
    """`user` and `item` as text and, if the table has times, `timestamp` in seconds, in the table's order."""
    source = _source("pairs", pairs)
    table, roles = _with_roles(
        source, {"user": names.USER, "item": names.FILM, "time": names.TIME}, ("user", "item")
    )
    rows = pd.DataFrame(
        {role: pd.Series(read_ids(table[roles[role]], source)).astype("str") for role in ("user", "item")}
    )
    if "time" in roles:
        rows["timestamp"] = read_times(table[roles["time"]], settings and settings.day_first, source).astype(
            np.int64
        )
    return rows


def _with_roles(
    source: Any, known: names.Names, needed: tuple[str, ...]
) -> tuple[names.Table, dict[str, int]]:
    table = open_table(source, ReadingSettings(), {"id": names.FILM, **known})
    roles = names.find_roles(table.header, known)
    if not roles.keys() >= set(needed):
        raise InputError(f"{source} needs columns called {' and '.join(needed)}. It has {table.listing()}.")
    return table, roles


def _source(name: str, table: Any) -> Any:
    if isinstance(table, pd.DataFrame):
        return Frame(table, f"The table given as {name}")
    return None if table is None else Path(table)


def _with_holdout(train: Reading, test: Reading, path: Path) -> Reading:
    if ("rating" in train.columns) != ("rating" in test.columns):
        raise InputError(f"{path} and the ratings must both have a column of ratings, or neither.")
    parts = (train.rows, test.rows)
    columns = {name: union_categoricals([rows[name] for rows in parts]) for name in IDS}
    notes = [*train.notes, *(f"Test file: {note}" for note in test.notes)]
    for name in ("rating", "timestamp"):
        if all(name in rows for rows in parts):
            columns[name] = np.concatenate([rows[name] for rows in parts])
        elif any(name in rows for rows in parts):
            notes.append("Times are not used: only one of the ratings and the test file has them.")
            train.columns.pop("time", None)
    columns["given_holdout"] = np.arange(sum(map(len, parts))) >= len(train.rows)
    described = [reading.movies for reading in (train, test) if reading.movies is not None]
    return replace(
        train,
        rows=pd.DataFrame(columns, copy=False),
        dropped=Counter(train.dropped) + Counter(test.dropped),
        notes=notes,
        movies=pd.concat(described).drop_duplicates("movie_id") if described else None,
    )


def _leaking(rows: pd.DataFrame) -> np.ndarray:
    """The training rows whose user and film are also in the holdout."""
    user, movie = (rows[name].cat.codes.to_numpy(np.int64) for name in IDS)
    pairs, held = pd.Index(user << 32 | movie), rows["given_holdout"].to_numpy()
    return pairs.isin(pairs[held]) & ~held


def _under_rated_ids(catalogue: pd.DataFrame, rated: pd.Index, path: Path) -> pd.DataFrame:
    """Where the ratings name films by title, the film table takes those titles as its ids."""
    rows = film_rows(rated, catalogue)
    if (rows < 0).all():
        raise InputError(
            f"{path} describes none of the rated films, such as {shown(rated[0])}. Use the same ids in both."
        )
    ids = catalogue["movie_id"].to_numpy(object, copy=True)
    ids[rows[rows >= 0]] = rated[rows >= 0]
    return catalogue.assign(movie_id=pd.array(ids, "str"))


def _refuse_empty(data: Dataset, ratings: Path, test: Path | None) -> None:
    if not len(data.ratings):
        raise InputError(f"{ratings} has no rating left: each user rated each film twice, differently.")
    if data.given_holdout is not None and data.given_holdout.all():
        raise InputError(f"Every rating in {ratings} is also in {test}, so none is left to learn from.")
    if data.given_holdout is not None and not data.given_holdout.any():
        raise InputError(f"{test} has no usable rating.")

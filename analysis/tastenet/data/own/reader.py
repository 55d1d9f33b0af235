"""A user's files or DataFrames as one data set."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import union_categoricals

from tastenet.data.dataset import Dataset, assemble
from tastenet.data.movielens import split_year
from tastenet.data.own.cells import Cells, frame_cells, read_cells
from tastenet.data.own.described import from_columns, read_characteristics, read_tags
from tastenet.data.own.films import SET_MOVIE_COLUMNS, film_rows, read_movies
from tastenet.data.own.layouts import Reading, complete_times, read_ratings
from tastenet.data.own.roles import ROLES, is_header
from tastenet.data.own.scales import screen
from tastenet.data.own.settings import ReadingSettings, setting
from tastenet.data.own.table import Table, find_roles, find_table, names_columns
from tastenet.data.own.times import read_times
from tastenet.data.own.values import number, read_ids, read_numbers, shown
from tastenet.data.ratings import Scale
from tastenet.errors import InputError

type Source = pd.DataFrame | str | PathLike[str]
IDS = ("user_id", "movie_id")


def read_own(
    ratings: Source,
    settings: ReadingSettings | None = None,
    *,
    movies: Source | None = None,
    test: Source | None = None,
    characteristics: Source | None = None,
    characteristic_names: str | PathLike[str] | Sequence[str] | None = None,
    tags: Source | None = None,
    max_tags: int = 1000,
) -> Dataset:
    """The rows of `test` become the given holdout. Any fault in a table is an `InputError`.

    `characteristic_names`, a list or a file with one a line, names the columns of a bare matrix.
    The facts are `layout` (long, wide or matrix), `columns` (role: the column's name), `dropped` (reason:
    count), `notes` (sentences on what was guessed and ignored), `numeric_ids` (for user and movie, whether
    the ids came as whole numbers) and, with a film table, `movie_columns`.
    """
    settings, notes = settings or ReadingSettings(), list[str]()
    if tags is not None and characteristics is not None:
        raise InputError("Films are described by tags or by characteristics. Give one of the two.")
    # The sheet, separator and codes that were set describe the ratings, not the tables about films.
    general = settings.model_copy(update={"sheet": None, "separator": None, "missing": ()})
    data = _read_rated(ratings, test, settings, notes)
    if movies is not None:
        catalogue, table, roles = read_movies(_open(movies, "items", general, notes), general)
        data.facts["movie_columns"] = {role: table.name(place) for role, place in roles.items()}
        data, movie = _with_films(data, catalogue, table)
        if characteristics is None and tags is None:
            own = from_columns(table, [*roles.values()], movie, data.n_movies, general)
            data = replace(data, description=own.beside(data.characteristics)) if own.names else data
        else:
            table.ignore(roles.values())
    if isinstance(characteristic_names, str | PathLike):
        lines = read_cells(Path(characteristic_names), general.model_copy(update={"separator": "\t"}))
        characteristic_names = [row[-1] for row in lines.rows()]
    if characteristics is not None:
        cells = _open(characteristics, "characteristics", general, notes)
        description = read_characteristics(cells, general, data, characteristic_names, max_tags)
        data = replace(data, description=description)
    for role, ids in (("user", data.users["user_id"]), ("movie", data.movies["movie_id"])):
        data.facts["numeric_ids"][role] &= bool(ids.str.fullmatch(r"0|-?[1-9][0-9]{0,18}").all())
    if tags is not None:
        data = replace(data, description=read_tags(_open(tags, "tags", general, notes), data, max_tags))
    return data


def read_pairs(pairs: Source, settings: ReadingSettings | None = None) -> pd.DataFrame:
    """`user` and `item` as text and, if the table has times, `timestamp` in seconds, in the table's order."""
    settings = settings or ReadingSettings()
    given = (settings.columns or ())[:2]
    table = find_table(_open(pairs, "pairs", settings, []), lambda row: is_header(row, given))
    roles, path = find_roles(table.header, ROLES), table.cells.path
    if names_columns(table.header, given) or not roles.keys() >= {"user", "movie"}:
        if not given and (any(table.header) or table.width < 2):
            advice = f"Rename them, or set {setting('columns', 'USER', 'ITEM')}"
            raise InputError(f"{path} needs the columns user and item, and has {table.listing()}. {advice}.")
        roles |= table.places(ROLES, given or ("1", "2"))
    user, item = (read_ids(table[roles[role]], path) for role in ("user", "movie"))
    if (nameless := user.isna() | item.isna()).any():
        raise table.cells.fault(int(nameless.argmax()), "the user or the item is missing. Drop the row.")
    rows = pd.DataFrame({"user": user, "item": item}).astype("str")
    if "time" in roles and len(rows):
        seconds = read_times(table[roles["time"]], settings.day_first, path)
        if (times := complete_times(seconds, user, ~nameless, table.cells)) is not None:
            rows["timestamp"] = times
    return rows


def read_person(source: Source, scale: Scale, settings: ReadingSettings | None = None) -> pd.DataFrame:
    """One person's `item` (text) and `rating`. Blanks are skipped, and of repeats the latest counts."""
    settings = settings or ReadingSettings()
    table = find_table(_open(source, "ratings", settings, []), lambda row: is_header(row, None))
    roles, cells = find_roles(table.header, ROLES), table.cells
    if not len(table):
        return pd.DataFrame({"item": pd.array([], "str"), "rating": np.empty(0)})
    if not roles.keys() >= {"movie", "rating"}:
        raise InputError(f"{cells.path} needs the columns item and rating, and has {table.listing()}.")
    if "user" in roles and pd.Series(read_ids(table[roles["user"]], cells.path)).nunique() > 1:
        raise InputError(f"{cells.path} holds the ratings of several users. Give one person's.")
    rating, unreadable = read_numbers(table[roles["rating"]], settings, cells.path)
    rating = np.where(np.isin(rating, [*map(number, settings.missing)]), np.nan, rating.round(6))
    if (wrong := unreadable | (rating < scale.low) | (rating > scale.high)).any():
        text = shown(table.text(roles["rating"])[wrong.argmax()])
        raise cells.fault(wrong.argmax(), f"{text} is not on the scale of {scale.low:g} to {scale.high:g}.")
    rows = pd.DataFrame({"item": read_ids(table[roles["movie"]], cells.path), "rating": rating})
    if "time" in roles:
        seconds = np.nan_to_num(read_times(table[roles["time"]], settings.day_first, cells.path), nan=-np.inf)
        rows = rows.iloc[np.argsort(seconds, kind="stable")]
    return rows.dropna().astype({"item": "str"}).drop_duplicates("item", keep="last", ignore_index=True)


def _open(source: Source, name: str, settings: ReadingSettings, notes: list[str]) -> Cells:
    if isinstance(source, pd.DataFrame):
        return replace(frame_cells(source, Path(f"`{name}`")), notes=notes)
    if not isinstance(source, str | PathLike):
        raise InputError(f"{name} must be a DataFrame or a file's path, not a {type(source).__name__}.")
    cells = read_cells(Path(source).expanduser(), settings)
    notes += cells.notes
    return replace(cells, notes=notes)


def _read_rated(ratings: Source, test: Source | None, settings: ReadingSettings, notes: list[str]) -> Dataset:
    cells = _open(ratings, "ratings", settings, notes)
    reading = read_ratings(cells, settings)
    types = {name: str(column.type) for name, column in zip(cells.names or (), cells.columns, strict=False)}
    numeric = {role: "string" not in types.get(reading.columns[role], "") for role in ("user", "movie")}
    cells = cells.select([])  # which frees the text
    if test is not None:
        held = _open(test, "test", settings, notes)
        reading = _with_holdout(reading, read_ratings(held, settings), held)
    rows, settings = reading.rows, settings if "rating" in reading.columns else ReadingSettings()
    real, scale, sentinels = screen(
        rows["rating"].to_numpy(), settings, cells, reading.blank_cells, reading.unrated
    )
    if reading.layout == "matrix":
        sentinels.pop("sentinel rating of 0", None)  # its empty cells
    rows, dropped = rows if real.all() else rows[real], Counter(reading.dropped) + Counter(sentinels)
    if test is not None:
        user, movie = (rows[name].cat.codes.to_numpy(np.int64) for name in IDS)
        pairs, is_held = pd.Index(user << 32 | movie), rows["given_holdout"].to_numpy()
        leaking = pairs.isin(pairs[is_held]) & ~is_held
        rows, dropped["also in the test file"] = rows[~leaking], int(leaking.sum())
    data = assemble(rows, scale=scale)
    if not len(data.ratings):
        raise InputError(f"{cells.path} has no rating left: each user rated each film twice, differently.")
    if data.given_holdout is not None and data.given_holdout.all():
        raise InputError(
            f"Every rating in {cells.path} is also in the test table, so none is left to learn from."
        )
    if data.given_holdout is not None and not data.given_holdout.any():
        raise InputError("The test table has no usable rating.")
    ids = data.movies["movie_id"]
    dated = ids[ids.str.endswith(")")]  # ids such as "Heat (1995)"
    described = pd.concat([reading.movies, split_year(pd.DataFrame({"movie_id": dated, "title": dated}))])
    described = described[pd.Index(ids).get_indexer(described["movie_id"]) >= 0].drop_duplicates("movie_id")
    facts = {"layout": reading.layout, "columns": reading.columns, "notes": notes, "numeric_ids": numeric}
    data = replace(data, facts=facts | {"dropped": dict(dropped + Counter(data.facts["dropped"]))})
    return data.with_movies(described) if len(described) else data


def _with_holdout(train: Reading, test: Reading, held: Cells) -> Reading:
    if ("rating" in train.columns) != ("rating" in test.columns):
        raise InputError(f"{held.path} and the ratings must both have a column of ratings, or neither.")
    parts = (train.rows, test.rows)
    columns = {name: union_categoricals([rows[name] for rows in parts]) for name in IDS}
    for name in ("rating", "timestamp"):
        if all(name in rows for rows in parts):
            columns[name] = np.concatenate([rows[name] for rows in parts])
        elif any(name in rows for rows in parts):
            held.note("Ignored", "all times, since only one of this table and the ratings has them.")
            train.columns.pop("time", None)
    columns["given_holdout"] = np.arange(sum(map(len, parts))) >= len(train.rows)
    described = [reading.movies for reading in (train, test) if reading.movies is not None]
    rows, dropped = pd.DataFrame(columns, copy=False), Counter(train.dropped) + Counter(test.dropped)
    return replace(train, rows=rows, dropped=dropped, movies=pd.concat(described) if described else None)


def _with_films(data: Dataset, rows: pd.DataFrame, table: Table) -> tuple[Dataset, np.ndarray]:
    """The data with the table's films, and each row's film. Several rows may list one film's genres."""
    films = rows.drop(columns="genres", errors="ignore").drop_duplicates()
    if (again := films["movie_id"].duplicated()).any():
        film = shown(films["movie_id"][again.idxmax()])
        raise table.cells.fault(again.idxmax(), f"the film {film} has two rows that differ. Keep one.")
    if "genres" in rows:
        listed = rows[["movie_id", "genres"]].drop_duplicates().set_index("movie_id")["genres"]
        if not listed.index.is_unique:
            lists = listed.groupby(level=0).agg("|".join).str.split("|")
            listed = lists.map(lambda genres: "|".join(sorted(set(genres) - {""})))
        films["genres"] = films["movie_id"].map(listed).astype("str")
    rated, ids = pd.Index(data.movies["movie_id"]), films["movie_id"].to_numpy(object, copy=True)
    found = film_rows(rated, films)
    if (found < 0).all():
        raise InputError(
            f"{table.cells.path} describes none of the rated films, such as {shown(rated[0])}. "
            f"Use the same ids in both, or set {SET_MOVIE_COLUMNS}."
        )
    if (found < 0).any():
        table.cells.note("Missing", f"{(found < 0).sum():,} of the {len(rated):,} rated films.")
    place = pd.Index(ids).get_indexer(rows["movie_id"])
    ids[found[found >= 0]] = rated[found >= 0]  # ratings that name films by title keep those ids
    data = data.with_movies(pd.concat([films.assign(movie_id=pd.array(ids, "str")), data.movies[found < 0]]))
    return data, pd.Index(data.movies["movie_id"]).get_indexer(ids)[place]

"""Long and wide tables of ratings as one row a rating."""

import re
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa

from tastenet.data.own.cells import Cells
from tastenet.data.own.films import FILM_NAMES, film_table
from tastenet.data.own.roles import (
    ROLES,
    SET_COLUMNS,
    find_layout,
    is_header,
    long_roles,
    set_columns,
    unclear,
)
from tastenet.data.own.settings import ReadingSettings, setting
from tastenet.data.own.table import Table, find_roles, find_table, is_summary, key
from tastenet.data.own.times import read_times
from tastenet.data.own.values import as_text, distinct, is_numeric, read_ids, read_numbers, shown
from tastenet.errors import InputError

ABOUT_A_ROW = re.compile(
    r"age|gender|sex|zip(code)?|e?mail(address)?|timestamp|date|year|runtime|index|unnamed\d+"
)
IN_SUMMARY = "in a row of totals or means"
STARS = np.arange(-1, 10.5, 0.5)
MAX_UNREADABLE = 0.1  # with a larger share, the column is not what it seems


@dataclass
class Reading:
    """`rows` has user_id and movie_id (categories), rating and perhaps timestamp.

    `unrated` is the advice for reading the table without its ratings. Only wide tables count `blank_cells`.
    """

    rows: pd.DataFrame
    columns: dict[str, str]
    dropped: dict[str, int]
    layout: str = "long"
    unrated: str = f"{SET_COLUMNS} for a table with a row for each pair"
    movies: pd.DataFrame | None = None
    blank_cells: int | None = None


def read_ratings(cells: Cells, settings: ReadingSettings) -> Reading:
    if cells.separator and re.fullmatch(r"\d+:", "".join(*cells.rows(1))):
        raise cells.fault(
            0,
            "an id heads a block of rows, as in the Netflix Prize's files. Put the film's id on each row.",
        )
    table = find_table(cells, lambda row: is_header(row, settings.columns))
    if not len(table):
        raise InputError(f"{cells.path} has no rows of ratings below its first line.")
    if table.width < 2:
        raise InputError(
            f"{cells.path} is no table of ratings: it has one column. "
            f"If it has more, set {setting('separator', 'NAME')}."
        )
    layout = find_layout(table, settings)
    reading = _read_long(table, settings) if layout == "long" else _read_wide(table, settings, layout)
    if reading.rows.empty:
        counts = "".join(f"; {reason}: {count:,}" for reason, count in reading.dropped.items() if count)
        raise InputError(
            f"{cells.path} has no row with a user, a film and a rating{counts}. Try {SET_COLUMNS}."
        )
    return reading


def _read_long(table: Table, settings: ReadingSettings) -> Reading:
    table.refuse_overflow()
    roles, path = long_roles(table, settings.columns), table.cells.path
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        ids = pool.map(lambda role: read_ids(table[roles[role]], path), ("user", "movie"))
        times = "time" in roles and pool.submit(read_times, table[roles["time"]], settings.day_first, path)
        rating, unreadable = (
            _read_values(table, table[roles["rating"]], settings)
            if "rating" in roles
            else (np.ones(len(table), np.float32), np.zeros(len(table), bool))
        )
        user, movie = ids
    summary = np.zeros(len(table), bool)
    summary[-1] = is_summary(str(user[-1])) and (user.codes == user.codes[-1]).sum() == 1
    faults = {IN_SUMMARY: summary, "no user": user.isna(), "no film": movie.isna()}
    good, dropped = np.ones(len(table), bool), {}
    for reason, rows in (faults | {"unreadable rating": unreadable, "no rating": np.isnan(rating)}).items():
        dropped[reason] = int(np.count_nonzero(good & rows)) if rows.any() else 0
        if dropped[reason]:
            good &= ~rows
    columns = {"user_id": user, "movie_id": movie, "rating": rating}
    if times and (seconds := complete_times(times.result(), user, good, table.cells)) is not None:
        columns["timestamp"] = seconds
    else:
        roles.pop("time", None)
    frame = pd.DataFrame(columns, copy=False)
    used = {role: table.name(roles[role]) for role in ROLES if role in roles}
    reading = Reading(frame if good.all() else frame[good], used, dropped)
    reading.unrated = set_columns(table, {role: place for role, place in roles.items() if role != "rating"})
    described = find_roles(table.header, FILM_NAMES)
    if described.keys() & {"title", "genres"} and good.any():
        first = good & ~pd.Series(np.where(good, movie.codes, -1)).duplicated().to_numpy()
        reading.movies = film_table(table.keep(first), described, movie[first])
        roles |= described
    table.ignore(roles.values())
    return reading


def complete_times(
    seconds: np.ndarray, user: pd.Categorical, rows: np.ndarray, cells: Cells
) -> np.ndarray | None:
    """One of `rows` with no time gets its user's earliest, so that it does not pass for the future."""
    if seconds.dtype.kind != "f":
        return seconds
    untimed = np.isnan(seconds) & rows
    if untimed.any():
        lacking = (
            f"no time can be read in {untimed.sum():,} of the rows, from {cells.line(untimed.argmax())}."
        )
        if 2 * untimed.sum() > rows.sum():
            cells.note("Ignored", f"all times, since {lacking}")
            return None
        cells.note("Guessed", f"{lacking} Each counts as its user's earliest.")
        earliest = pd.Series(seconds).groupby(user.codes).transform("min").fillna(np.nanmin(seconds))
        seconds = np.where(untimed, earliest, seconds)
    return np.nan_to_num(seconds).astype(np.int64)


def _read_values(
    table: Table, column: pa.ChunkedArray, settings: ReadingSettings
) -> tuple[np.ndarray, np.ndarray]:
    """Ratings from one column, or from several set end to end."""
    values, unreadable = read_numbers(column, settings, table.cells.path, np.float32)
    if re.search(r"\d *(/|out of)", "\n".join(as_text(column[:1000]).to_pylist())):
        tops = distinct(column)[1].to_pandas().str.extract(r"(?:/|out of) *(\d+)\D*$")[0].dropna().unique()
        if len(tops) > 1:
            raise InputError(f"{table.cells.path} has ratings out of {tops[0]} and {tops[1]}. Use one scale.")
    if unreadable.any():
        first = int(unreadable.argmax())
        text, row = shown(str(column[first])), first % len(table)
        if unreadable.sum() > max(MAX_UNREADABLE * np.isfinite(values).sum(), np.isfinite(values).any()):
            raise table.cells.fault(
                row,
                f"{text} is not a rating. If it means 'not rated', set {setting('missing', 'VALUE')}; "
                f"if this is the wrong column, set {SET_COLUMNS}.",
            )
        table.cells.note("Ignored", f"unreadable ratings, the first being {text} on {table.cells.line(row)}.")
    return values, unreadable


def _read_wide(table: Table, settings: ReadingSettings, layout: str) -> Reading:
    """The rows and columns of a matrix are numbered from 1."""
    across, down = ("user", "movie") if layout == "wide_by_film" else ("movie", "user")
    if layout == "matrix":
        if any(table.header):
            raise InputError(f"{table.cells.path} has a header. Set {setting('layout', 'wide')} instead.")
        places = list(range(table.width))
        heads = [str(table.cells.number(place)) for place in places]
        # A row of empty cells is a user, but where spaces part the cells it is only an empty line.
        numbers = np.arange(1, len(table) + 1) if table.cells.separator == " " else table.cells.lines
        labels, label_name = read_ids(pa.chunked_array([numbers]), ""), "the row's number"
    else:
        if not any(table.header):
            if not settings.layout or len(set(table.cells.rows(1)[0][1:])) < table.width - 1:
                raise unclear(table)
            table = table.headed()
        named = find_roles(table.header, {down: (*ROLES[down], "(your)?name")})
        label = named.get(down, 0)
        if not named and not settings.layout and table.repeats(label):
            raise unclear(table)
        of_users = (down == "user" and bool(named)) or not table.header[label]
        places = _rated_columns(table, label, settings, of_users=of_users)
        table.ignore([label, *places])
        labels, label_name = read_ids(table[label], table.cells.path), table.name(label)
        heads = [table.header[place] for place in places]
    table.refuse_overflow()
    rating, unreadable = _read_values(table, _end_to_end(table, places), settings)
    given = np.isfinite(rating)
    column, row = np.divmod(np.flatnonzero(given), len(table))
    summary = np.array([is_summary(str(text)) for text in labels], bool)
    usable = ~(summary | labels.isna())
    dropped = {
        "unreadable rating": int(unreadable.sum()),
        "no user" if down == "user" else "no film": int(labels.isna()[row].sum()),
        IN_SUMMARY: int(summary[row].sum()),
    }
    others = read_ids(pa.chunked_array([heads]), table.cells.path)[column]
    rows = pd.DataFrame({f"{down}_id": labels[row], f"{across}_id": others, "rating": rating[given]})
    columns = {down: label_name, across: f"{len(places):,} columns", "rating": "the cells"}
    blank_cells = int((~given).reshape(len(places), -1)[:, usable].sum())
    return Reading(
        rows[usable[row]], columns, dropped, layout.removesuffix("_by_film"), blank_cells=blank_cells
    )


def _rated_columns(table: Table, label: int, settings: ReadingSettings, *, of_users: bool) -> list[int]:
    """The columns of a wide table that hold ratings, and not means, ages or comments.

    Any table of numbers has this shape, so unless its rows are known to be users', they must look like stars.
    """
    places = [
        place
        for place, name in enumerate(table.header)
        if place != label and name and not is_summary(name) and not ABOUT_A_ROW.fullmatch(key(name))
    ]
    if not places or not len(table):
        raise unclear(table)
    parts = read_numbers(_end_to_end(table, places), settings, table.cells.path, np.float32)
    values, unreadable = (part.reshape(len(places), len(table)) for part in parts)
    counts = np.isfinite(values).sum(axis=1)
    numeric = counts >= unreadable.sum(axis=1)
    rated, body = (numeric & (counts > 0)).sum(), values[:, ~table.text(label).map(is_summary).to_numpy(bool)]
    starry = of_users or np.isin(body, STARS).sum() > 0.8 * np.isfinite(body).sum()
    if not rated or not (settings.layout or (starry and rated > 1 and 2 * numeric.sum() > len(places))):
        raise unclear(table)
    return list(np.compress(numeric, places))


def _end_to_end(table: Table, places: list[int]) -> pa.ChunkedArray:
    columns = [table[place] for place in places]
    numeric = all(map(is_numeric, columns))
    alike = (column.cast(pa.float32(), safe=False) if numeric else as_text(column) for column in columns)
    return pa.chunked_array([chunk for column in alike for chunk in column.chunks])

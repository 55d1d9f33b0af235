"""A user's own characteristics of films, as relevance from 0 to 1, and their tags."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from tastenet.data.characteristics import UNRELATED_USER, Characteristics, TagApplications, from_scores
from tastenet.data.dataset import Dataset
from tastenet.data.own import table as names
from tastenet.data.own.cells import Cells
from tastenet.data.own.films import FILM_NAMES, film_rows, open_table, split_list
from tastenet.data.own.limits import check_size
from tastenet.data.own.settings import ReadingSettings
from tastenet.data.own.table import Table, find_roles, key
from tastenet.data.own.values import (
    is_numeric,
    mostly_numbers,
    number,
    read_ids,
    read_numbers,
    same_spelling,
    shown,
)
from tastenet.errors import InputError

NAMES = {
    "id": (names.FILM_ID[0], *names.FILM, "id"),
    "name": (
        "(tag|characteristic|feature|keyword|attribute|trait|label|genre|topic|theme)s?(name)?",
        "tagid|name|variable",
    ),
    "relevance": ("relevance|score|weight|value|strength|count",),
    "user": names.USER[:2],
    "time": names.TIME,
}
IDENTIFIES = re.compile(
    r"(?i:(.*[\W_]|.*(movie|film|item|book|user|db))?(id|title|url|link|timestamp)s?|index|row_?names?"
    r"|unnamed.*|.*isbn.*|asin|(.*_|release.?)?date(_.*)?)|.*[a-z](I[Dd]|URL|Url|Title|Date)s?"
)
# What was made from people's verdicts would tell the models about the holdout.
JUDGES = re.compile(
    r"rating|vote|score|popular|review|critic|fresh|rotten|likes|^(avg|mean)?stars$|rank(ing)?$"
)
FEW_VALUES, MOST_VALUES, LONGEST_VALUE = 20, 1000, 60


def from_columns(
    table: Table,
    used: Sequence[int],
    movie: np.ndarray,
    n_movies: int,
    settings: ReadingSettings,
    *,
    chosen: bool = False,
) -> Characteristics:
    """A characteristic for each further column of numbers, and for each value of a column of text.

    `movie` is each row's film, or -1. Each column is scaled on its own, and a missing value is 0.
    If the columns were `chosen` as characteristics, one of relevances is used whatever its name.
    """
    relevance: dict[str, tuple] = {}
    used, known = list(used), movie >= 0
    by_user = "user" in find_roles(table.header, NAMES)  # a table of ratings, which has more than the films
    for place in (place for place in range(table.width) if place not in used):
        name, column = table.name(place), table[place]
        if IDENTIFIES.fullmatch(name) or (any(table.header) and not table.header[place]):
            continue
        if JUDGES.search(key(name)) and not (chosen and _relevances(table.sample(place))):
            table.cells.note("Ignored", f"{shown(name)}, which may give ratings away. Rename it to use it.")
            used.append(place)
            continue
        rows = pd.DataFrame({"movie": movie, "text": table.text(place)})[known].drop_duplicates()
        varies, size = rows["movie"].duplicated(), len(relevance)
        if by_user and varies.any():
            continue
        numeric = is_numeric(column) or pa.types.is_boolean(column.type)
        numeric |= table.cells.names is None and mostly_numbers(table.sample(place))
        if numeric:
            if varies.any():
                raise table.cells.fault(
                    varies.idxmax(), f"this film has another {shown(name)} above. Keep one."
                )
            if np.isfinite(values := _read_column(table, place, settings)).any():
                relevance[name] = (movie[known], np.nan_to_num(_unit(values))[known])
                if np.isnan(values).any() and np.nanmin(values) != 0 and np.nanmax(values) > 1:
                    table.cells.note("Guessed", f"a blank in {shown(name)} counts as its lowest value.")
        elif table.header[place]:
            relevance |= {f"{name}: {value}": (films, 1) for value, films in _films_by_value(rows).items()}
        used += [place] * (len(relevance) > size)
    table.ignore(used)
    check_size(table.cells.path, "cells", n_movies * len(relevance))
    matrix = np.zeros((n_movies, len(relevance)), np.float32)
    for place, label in enumerate(sorted(relevance)):
        matrix[relevance[label][0], place] = relevance[label][1]
    return Characteristics("own", sorted(relevance), matrix)


def _relevances(texts: Sequence[str]) -> bool:
    return all(0 <= number(text) <= 1 for text in texts if text)


def _films_by_value(rows: pd.DataFrame) -> dict[str, np.ndarray]:
    """Left out are long texts, a value that every film has and, among many, those of a single film."""
    n_listed = rows["movie"].nunique()
    rows = rows.assign(text=rows["text"].map(lambda text: split_list(text, r"\|"))).explode("text").dropna()
    rows = rows.assign(text=same_spelling(rows["text"])).drop_duplicates().set_index("text")["movie"]
    counts = rows.groupby("text").size()
    short = np.array([len(text) <= LONGEST_VALUE and "://" not in text for text in counts.index], bool)
    shared = counts[short & ((counts > 1) | (len(counts) <= FEW_VALUES)) & (counts < n_listed)]
    return {
        text: films.to_numpy() for text, films in rows.loc[shared.nlargest(MOST_VALUES).index].groupby("text")
    }


def read_characteristics(
    cells: Cells, settings: ReadingSettings, data: Dataset, labels: Sequence[str] | None, max_tags: int
) -> Characteristics | TagApplications:
    """From a row for each film and characteristic, or a row for each film and a column for each."""
    table = open_table(cells, NAMES)
    head = [text for row in cells.rows(50) for text in row]
    bare = _relevances(head) or (settings.layout == "matrix" and not np.isnan([*map(number, head)]).any())
    if bare and not any(table.header):
        table = _numbered(table, data, labels)
    elif labels is not None:
        raise InputError(f"characteristic_names is for a bare matrix of numbers, and {cells.path} is none.")
    roles = {"id": 0} | find_roles(table.header, NAMES)
    if roles.keys() >= {"user", "name"} and "relevance" not in roles:
        return read_tags(cells, data, max_tags)  # so that a user's tags leave with their holdout ratings
    movie = _joined(table, roles["id"], data)
    free = [place for place in range(table.width) if place not in roles.values()]
    listed = {"name", "relevance"} <= roles.keys() or table.repeats(roles["id"])
    if not listed and not any(table.header) and table.width <= 3:
        listed = not mostly_numbers(table.sample(1))
    if not listed and not (table.width == 2 and "name" in roles):
        titled = find_roles(table.header, FILM_NAMES | {"genres": ()}).values()
        found = from_columns(table, [roles["id"], *titled], movie, data.n_movies, settings, chosen=True)
        if found.names:
            return found
    if "name" not in roles and free and table.width <= 3:
        roles["name"] = free.pop(0)
    if "name" not in roles:
        raise InputError(
            f"{cells.path} is no table of characteristics. Give the columns film, characteristic and "
            "relevance, or one row for each film with a column for each characteristic."
        )
    if table.width == 3 and free and mostly_numbers(table.sample(free[0])):
        roles["relevance"] = free[0]
    table.ignore(place for role, place in roles.items() if role not in ("user", "time"))
    name = table.text(roles["name"])
    score = _read_column(table, roles["relevance"], settings) if "relevance" in roles else np.ones(len(table))
    known = (movie >= 0) & (name != "").to_numpy() & np.isfinite(score)
    if not known.any():
        raise InputError(f"{cells.path} gives no rated film a characteristic.")
    name = same_spelling(name[known]).astype("category")
    check_size(cells.path, "cells", data.n_movies * len(name.cat.categories))
    score = _unit(score[known], from_zero=True)
    order = np.argsort(score, kind="stable")  # of repeated rows the highest is written last
    return from_scores("own", movie[known][order], name.iloc[order], score[order], data.n_movies)


def _numbered(table: Table, data: Dataset, labels: Sequence[str] | None) -> Table:
    """A matrix with no ids, with a first column that numbers its rows as the films are numbered."""
    cells, ids = table.cells, pd.to_numeric(data.movies["movie_id"], errors="coerce")
    first = 0 if ids.min() == 0 else 1
    if ids.isna().any() or ids.max() != len(table) + first - 1:
        raise InputError(
            f"{cells.path} has no ids, and its rows do not number the films. Add a column of ids."
        )
    labels = labels or [table.name(place) for place in range(table.width)]
    if len(set(labels)) != table.width:
        raise InputError(
            f"characteristic_names needs {table.width} names, one for each column of {cells.path}."
        )
    cells.note("Guessed", f"there are no ids, so the first row is film {first}, and so on.")
    columns = [pa.chunked_array([np.arange(len(table)) + first]), *cells.columns]
    return Table(("movie_id", *labels), replace(cells, columns=columns, numbers=()))


def read_tags(cells: Cells, data: Dataset, max_tags: int) -> TagApplications:
    """Where the taggers are not told apart, each row counts as another person's."""
    table = open_table(cells, NAMES)
    roles = find_roles(table.header, {role: NAMES[role] for role in ("id", "name", "user")})
    if not any(table.header):
        order = ("id", "name") if table.width == 2 else ("user", "id", "name")
        roles = {role: place for place, role in enumerate(order)}
        cells.note(
            "Guessed", f"the columns are {'user, ' * ('user' in roles)}film and tag. If not, name them."
        )
    if not roles.keys() >= {"id", "name"}:
        raise InputError(f"{cells.path} needs columns called item and tag. It has {table.listing()}.")
    table.ignore(roles.values())
    rows = pd.DataFrame({"user": UNRELATED_USER, "movie": _joined(table, roles["id"], data)})
    rows = rows.assign(tagger=rows.index.astype("str"), tag=table.text(roles["name"]))
    if "user" in roles:
        taggers = pd.Series(read_ids(table[roles["user"]], cells.path)).astype("str")
        rows["user"] = pd.Index(data.users["user_id"]).get_indexer(taggers)
        if taggers.nunique() > 1:
            rows["tagger"] = taggers.fillna("row " + rows["tagger"])
    return TagApplications(rows[(rows["movie"] >= 0) & (rows["tag"] != "")], data.n_movies, max_tags)


def _joined(table: Table, place: int, data: Dataset) -> np.ndarray:
    """Each row's film, or -1. Ids of another kind match a few films by chance, so the user hears how many."""
    ids, name = read_ids(table[place], table.cells.path), shown(table.name(place))
    movie = np.append(film_rows(ids.categories, data.movies), -1)[ids.codes]
    if (movie < 0).all():
        raise InputError(f"{table.cells.path}: no value of {name} names a rated film. Use the ratings' ids.")
    if (movie < 0).any():
        table.cells.note(
            "Ignored",
            f"{(movie < 0).sum():,} of {len(movie):,} rows, whose {name} is no known film. Only "
            f"{(movie >= 0).sum():,} joined, on {len(np.unique(movie)) - 1:,} of {data.n_movies:,} films: "
            "check that these are the ratings' ids.",
        )
    return movie


def _read_column(table: Table, place: int, settings: ReadingSettings) -> np.ndarray:
    values, unreadable = read_numbers(table[place], settings, table.cells.path)
    if unreadable.any():
        row = int(unreadable.argmax())
        text = shown(str(table[place][row]))
        raise table.cells.fault(
            row, f"{text} in {shown(table.name(place))} is not a number. Correct or clear it."
        )
    return values


def _unit(values: np.ndarray, *, from_zero: bool = False) -> np.ndarray:
    """Values from 0 to 1 are kept. Others become (value - lowest) / (highest - lowest)."""
    low, high = np.nanmin(values), np.nanmax(values)
    if low >= 0 and high <= 1:
        return values
    low = min(low, 0) if from_zero or low == high else low
    return (values - low) / ((high - low) or 1)

"""A user's table of films."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd

from tastenet.data.movielens import split_year
from tastenet.data.own import table as names
from tastenet.data.own.cells import Cells
from tastenet.data.own.settings import ReadingSettings, setting
from tastenet.data.own.table import Table, find_roles, find_table, is_summary, key, names_columns
from tastenet.data.own.values import (
    BLANKS,
    is_number,
    mostly_numbers,
    number,
    read_ids,
    read_numbers,
    same_spelling,
    shown,
)
from tastenet.errors import InputError

FILM_NAMES = {
    "title": names.TITLE,
    "year": names.YEAR,
    "genres": names.GENRES,
    "imdb_id": names.IMDB,
    "tmdb_id": names.TMDB,
}
MOVIES_NAMES = {"id": (names.FILM_ID[0], "id", names.FILM_ID[1]), **FILM_NAMES}
MOVIES_NAMES["title"] = (*names.TITLE, "name|originaltitle", names.FILM_ID[1])
SET_MOVIE_COLUMNS = setting("movie_columns", "ID", "TITLE", "YEAR", "GENRES")
# In the order of the unnamed flags that close each row of MovieLens 100K's u.item.
FLAGGED_GENRES = (
    "", "Action", "Adventure", "Animation", "Children's", "Comedy", "Crime", "Documentary", "Drama",
    "Fantasy", "Film-Noir", "Horror", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western",
)  # fmt: skip
GENRES = {*map(key, FLAGGED_GENRES[1:]), "children", "family", "history", "music", "sciencefiction"}


def read_movies(cells: Cells, settings: ReadingSettings) -> tuple[pd.DataFrame, Table, dict[str, int]]:
    """A row for each row of the table that names a film, those rows, and the columns that were understood."""
    columns = settings.movie_columns
    table = open_table(cells, MOVIES_NAMES, columns)
    roles = table.places(MOVIES_NAMES, columns) if columns else _find_roles(table)
    roles |= {
        role: place for role, place in find_roles(table.header, FILM_NAMES).items() if role.endswith("_id")
    }
    rows, labels = table.text(roles["id"]).factorize()
    table = table.keep(
        np.array([bool(text.strip("`-=_ ")) and not is_summary(text) for text in labels])[rows]
    )
    if not len(table):
        raise InputError(f"{cells.path} has no film ids in {shown(table.name(roles['id']))}.")
    movies = film_table(table, roles, read_ids(table[roles["id"]], cells.path))
    flags = {} if "genres" in roles else _genre_flags(table)
    if flags:
        ticked = np.transpose([read_numbers(table[place], settings, cells.path)[0] == 1 for place in flags])
        movies["genres"] = ["|".join(filter(None, np.compress(row, [*flags.values()]))) for row in ticked]
    return movies, table, roles | {f"genre {name}": place for place, name in flags.items()}


def _genre_flags(table: Table) -> dict[int, str]:
    """The columns of 0 and 1 that say whether a film is of a genre."""
    labels = {place: name for place, name in enumerate(table.header) if key(name) in GENRES}
    if not any(table.header) and table.cells.separator == "|" and table.cells.number(table.width - 1) == 24:
        labels = dict(enumerate(FLAGGED_GENRES, table.width - len(FLAGGED_GENRES)))
        table.cells.note("Guessed", "the last 19 columns are MovieLens 100K's genres.")
    return {
        place: name
        for place, name in labels.items()
        if {number(text) for text in table.sample(place) if text} <= {0, 1}
    }


def _find_roles(table: Table) -> dict[str, int]:
    """By name where there is one. Otherwise the id comes first, and the others are told by their content."""
    named = find_roles(table.header, MOVIES_NAMES)
    roles = dict(named)
    if "id" not in roles:
        leads = 0 not in roles.values() and table.header[0] and mostly_numbers(table.sample(0))
        roles["id"] = 0 if leads else roles.get("title", roles.get("imdb_id", 0))
    for place in (place for place in range(table.width) if place not in roles.values()):
        sample = pd.Series([*filter(None, table.sample(place))] or [""], dtype="str")
        words = [key(word) for text in sample for word in re.split(r"[|,;/ ]+", text)]
        if 2 * sum(word in GENRES for word in words) > len(words):
            roles.setdefault("genres", place)
        elif any(table.header):
            continue
        elif (read_years(sample).notna() & sample.str.fullmatch(r"[\d.,]+|\d+\W\w+\W\d+")).mean() > 0.5:
            roles.setdefault("year", place)
        elif not mostly_numbers(list(sample)) and not sample.str.startswith("http").any():
            roles.setdefault(
                "genres" if "title" in roles and place == table.width - 1 <= 3 else "title", place
            )
    guessed = {
        role: place for role, place in roles.items() if role not in named and place not in named.values()
    }
    if guessed:
        taken = ", ".join(f"{table.name(place)} has the {role}" for role, place in guessed.items())
        table.cells.note("Guessed", f"{taken}. If not, set {SET_MOVIE_COLUMNS}.")
    return roles


def film_table(table: Table, roles: dict[str, int], ids: pd.Categorical) -> pd.DataFrame:
    """The columns of `Dataset.movies`, a row for each row of the table."""
    text = {role: table.text(place) for role, place in roles.items()}
    movies = pd.DataFrame({"movie_id": pd.array(np.asarray(ids), "str")})
    title = text.get("title", movies["movie_id"])
    movies = split_year(movies.assign(title=title.where(title != "", movies["movie_id"])))
    if "year" in text:
        movies["year"] = read_years(text["year"]).fillna(movies["year"])
    if "genres" in text:
        marks = " " if table.header[roles["genres"]].endswith("_seq") else "[|,;/]"  # RecBole's token_seq
        lists = {spelling: split_list(spelling, marks) for spelling in text["genres"].unique()}
        genres = pd.Series([genre for spelling in text["genres"] for genre in lists[spelling]], dtype="str")
        usual = dict(zip(genres.tolist(), same_spelling(genres).tolist(), strict=True))
        joined = {spelling: "|".join(usual[genre] for genre in listed) for spelling, listed in lists.items()}
        movies["genres"] = text["genres"].map(joined).astype("str")
    return movies.assign(
        **{name: read_site_ids(text[name]) for name in ("imdb_id", "tmdb_id") if name in text}
    )


def read_years(texts: pd.Series) -> pd.Series:
    """From a year, with or without a thousands mark, or a date."""
    years = texts.str.replace(r"^([12])\W(\d{3})(?:[.,]0+)?$", r"\1\2", regex=True)
    return years.str.extract(r"(?<!\d)(18[7-9]\d|19\d\d|20\d\d)(?:\d{4})?(?!\d)")[0].astype(float)


def read_site_ids(texts: pd.Series) -> pd.Series:
    """The number in an IMDb or TMDB id or address."""
    digits = texts.str.extract(r"(?:^|tt|/movie/)([0-9]{1,12})(?:[.,]0+)?(?:$|[-/?])")[0]
    return pd.to_numeric(digits).astype("Int64")


def split_list(text: str, marks: str) -> list[str]:
    """From text parted by `marks`, "['A', 'B']" or TMDB's list of objects with names."""
    listed = re.fullmatch(r"\[(.*)\]", text)
    parts = listed[1].split(",") if listed else [] if text.casefold() in BLANKS else re.split(marks, text)
    values = (part.strip(" '\"") for part in re.findall(r"""['"]name['"]: *['"]([^'"]+)""", text) or parts)
    return [value for value in dict.fromkeys(values) if value and value != "(no genres listed)"]


def film_rows(ids: pd.Index, movies: pd.DataFrame) -> np.ndarray:
    """Each id's row in the film table, or -1. If none is an id, titles that only one film bears will do."""
    rows = pd.Index(movies["movie_id"]).get_indexer(ids)
    if (rows >= 0).any():
        return rows
    dated = movies["title"] + " (" + movies["year"].astype("Int64").astype("str") + ")"
    titles = pd.concat([movies["title"], dated]).set_axis(np.tile(np.arange(len(movies)), 2))
    titles = titles.dropna().drop_duplicates(keep=False)
    return np.append(titles.index, -1)[pd.Index(titles).get_indexer(ids)]


def open_table(cells: Cells, known: names.Names, columns: Sequence[str] | None = None) -> Table:
    """A table about films, with `known["id"]` as the names of their ids."""

    def is_header(row: Sequence[str]) -> bool:
        roles = find_roles(row, known)
        leads = roles.get("id") == 0 and len(row) > 1 and len(row[0]) > 1 and bool(row[1])
        return names_columns(row, columns) or leads or (len(roles) > 1 and not is_number(row[0]))

    table = find_table(cells, is_header)
    if not len(table) or table.width < 2:
        raise InputError(f"{cells.path} needs a column of film ids, another column and a row for each film.")
    table.refuse_overflow()
    return table

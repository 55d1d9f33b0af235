"""The films that one person's file names, whether it holds their ratings or is a watchlist."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from tastenet.data.movielens import split_year
from tastenet.data.own import table as names
from tastenet.data.own.cells import Cells, read_cells
from tastenet.data.own.films import read_site_ids, read_years
from tastenet.data.own.limits import check_size
from tastenet.data.own.settings import ReadingSettings
from tastenet.data.own.table import Table, find_roles, find_table, key
from tastenet.data.own.values import is_number
from tastenet.errors import InputError
from tastenet.recommend.typed import PLAIN_MARKS, out_of, split_lines, title_lines

COLUMN_NAMES = {
    "movie_id": ("movieid|movielensid|catalogueid",),
    "imdb_id": (*names.IMDB, "movieidsimdb"),
    "tmdb_id": (*names.TMDB, "movieidstmdb"),
    "original_title": ("originaltitle",),
    "title": (*names.TITLE, "name|movies?|films?"),
    "year": names.YEAR,
    "kind": ("(title|media)?type",),
    "rating": ("yourated", *names.RATING[:2], "(?!date).+rated"),
    "date": ("watcheddate", "daterated|ratedat|date|created"),
    "user": names.USER[:2],
    "trait": ("trait",),
    "taste": ("taste",),
}
IDENTIFYING = ("title", "original_title", "movie_id", "imdb_id", "tmdb_id")
LETTERBOXD, IMDB, MOVIELENS, TRAKT = "Letterboxd", "IMDb", "movielens.org", "Trakt"
SAVED_PAGE, TYPED = "saved page", "typed list"
TELEVISION, NOT_A_FILM, UNKNOWN_TYPE, NO_TITLE = "television", "not a film", "unknown title type", "no title"
# Matched against a title type without its accents. Films made for television are films: MovieLens has many.
KINDS = {
    NOT_A_FILM: re.compile(r".*(game|podcast|musi[ck]|jeu|juego|gioco|jogo|videospiel).*"),
    TELEVISION: re.compile(r".*(serie|episod|season|show|folge|staffel|emission).*|tv(special|short|pilot)?"),
}
FILM_KIND = re.compile(
    r".*(film|movie|pelicula|video|short|court|corto|curta|documenta|feature|фильм|映画|电影|영화|फलम).*|"
)
BOOK_COLUMN = re.compile(r"bookid|isbn(1[03])?|authors?")
EXPECTED = 'Give a Letterboxd, IMDb, Trakt or movielens.org export, or lines such as "Heat (1995), 4".'


@dataclass(frozen=True)
class FilmList:
    """`films` has a row for each row of `table`, and `roles` gives the places of the table's columns.

    Its columns are `title` (with no year), `original_title` (or empty), `year` (or NaN), `imdb_id` and
    `tmdb_id` (Int64), `movie_id` (the catalogue's, as text, or NaN) and `reason`: why the row is no film,
    or empty.
    """

    source: str
    films: pd.DataFrame
    table: Table
    roles: dict[str, int]

    def text(self, role: str) -> pd.Series:
        return _text(self.table, self.roles, role)


def read_film_list(path: Path, settings: ReadingSettings, member: str, *, rated: bool) -> FilmList:
    """`member` is the file to read of a zip. Typed lines end in a mark only if the list is `rated`."""
    cells = read_cells(path, settings, member=member)
    check_size(path, "rows of one person's ratings", len(cells))
    table = find_table(cells, _header_test(cells))
    source = _source(table.header)
    if not _is_header(table.header) or (source == TYPED and not table.header[-1] and cells.separator == ","):
        _refuse_other_tables(table, path)
        table = _typed_table(cells, settings, rated)  # no header, or titles with commas and no quotes
    table.refuse_overflow()
    if book := next((name for name in table.header if BOOK_COLUMN.fullmatch(key(name))), None):
        raise InputError(f"{path} has a column {book!r}, so it lists books and not films. {EXPECTED}")
    roles = find_roles(table.header, COLUMN_NAMES)
    text = pd.DataFrame({role: _text(table, roles, role) for role in (*IDENTIFYING, "year", "kind")})
    return FilmList(source, _films(text, source), table, roles)


def typed_films(titles: Sequence[str]) -> pd.DataFrame:
    """Titles from the command line, as the `films` of a list."""
    text = pd.DataFrame(dict.fromkeys((*IDENTIFYING, "year", "kind"), "") | {"title": title_lines(titles)})
    return _films(text.astype("str"), TYPED)


def _text(table: Table, roles: dict[str, int], role: str) -> pd.Series:
    return table.text(roles[role]) if role in roles else pd.Series([""] * len(table), dtype="str")


def _films(text: pd.DataFrame, source: str) -> pd.DataFrame:
    titles = text["title"].where(text["title"] != "", text["original_title"])
    titles = titles.map(lambda title: title.translate(PLAIN_MARKS) if title.endswith("）") else title)
    films = split_year(text[["title", "original_title"]].assign(title=titles.astype("str")))
    films["year"] = read_years(text["year"]).fillna(films["year"])
    films = films.assign(**{name: read_site_ids(text[name]) for name in ("imdb_id", "tmdb_id")})
    ids = text["movie_id"]
    films["movie_id"] = ids.where(ids != "") if source == SAVED_PAGE else read_site_ids(ids).astype("str")
    reason = text["kind"].map({kind: _why_no_film(kind, source) for kind in text["kind"].unique()})
    unnamed = (text[list(IDENTIFYING)] == "").all(axis=1)
    return films.assign(reason=reason.mask(unnamed & (reason == ""), NO_TITLE).astype("str"))


def _why_no_film(kind: str, source: str) -> str:
    """IMDb translates its title types, so there a row is a film only if its type is a word for one."""
    word = key(kind)
    if reason := next((reason for reason, pattern in KINDS.items() if pattern.fullmatch(word)), ""):
        return reason
    return UNKNOWN_TYPE if source == IMDB and not FILM_KIND.fullmatch(word) else ""


def _is_header(row: Sequence[str]) -> bool:
    roles = find_roles(row, COLUMN_NAMES)
    return len(roles) > 1 and not roles.keys().isdisjoint(IDENTIFYING) and not any(map(is_number, row))


def _header_test(cells: Cells) -> Callable[[Sequence[str]], bool]:
    """Letterboxd's lists describe themselves in a small table, above the one that has the films."""
    if cells.rows(1)[0][0].startswith("Letterboxd list export"):
        return lambda row: _is_header(row) and "Year" in row
    return _is_header


def _source(header: Sequence[str]) -> str:
    found = set(map(key, header))
    if "letterboxduri" in found:
        return LETTERBOXD
    if found & {"const", "imdbrating"} and found & {"const", "titletype"}:
        return IMDB
    if {"catalogueid", "trait", "taste"} <= found:
        return SAVED_PAGE
    if any(name.startswith("movieids") for name in found):
        return TRAKT
    return MOVIELENS if {"movieid", "imdbid", "tmdbid"} <= found else TYPED


def _refuse_other_tables(table: Table, path: Path) -> None:
    """Read as typed lines, the rows of another service's table would turn into titles."""
    named = [name for name in table.header if name]
    wide = len(named) > 3 and not any(map(re.compile(r"\d").search, named))
    if (wide or len(find_roles(named, COLUMN_NAMES)) > 1) and not _is_header(table.header):
        thumbs = any("thumb" in key(name) for name in named)
        cause = "holds thumbs, which are not ratings" if thumbs else "has no column of titles"
        raise InputError(f"{path} {cause} (its columns are {table.listing()}). {EXPECTED}")


def _typed_table(cells: Cells, settings: ReadingSettings, rated: bool) -> Table:
    if cells.separator not in ("", "\t"):  # it is also punctuation, so the lines are read whole
        cells = read_cells(cells.path, settings.model_copy(update={"separator": "\t"}))
    lines = ["\t".join(filter(None, row)).translate(PLAIN_MARKS) for row in cells.rows()]
    heading = next(
        (place for place, line in enumerate(lines[:20]) if _is_header(re.split(r"[,;|\t]| - ", line))), -1
    )
    if heading < 0 and not rated and key(lines[0]) in ("title", "titles", "film", "films", "movie", "movies"):
        heading = 0
    top, lines = out_of(lines[heading]) if heading >= 0 else np.nan, lines[heading + 1 :]
    pairs = split_lines(lines) if rated else [(title, "") for title in title_lines(lines)]
    if len(pairs) > 2 and not any(letter.isalpha() for title, _ in pairs for letter in title):
        raise InputError(f"{cells.path} has no titles. {EXPECTED}")
    columns = [pa.chunked_array([[pair[place] for pair in pairs]], pa.string()) for place in (0, 1)]
    header = ("title", "rating" if np.isnan(top) else f"rating (out of {top:g})")
    return Table(header, Cells(cells.path, columns, cells.lines[heading + 1 :]))

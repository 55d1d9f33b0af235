"""Finds the header among the cells, and columns by their usual names."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tastenet.data.blocks import in_blocks
from tastenet.data.own.cells import Cells
from tastenet.data.own.values import as_text, filled, is_blank, is_number, mostly_numbers, shown
from tastenet.errors import InputError

HEAD_ROWS = 50
SAMPLE_ROWS = 200

# For each role, patterns for a header's key, the best first.
Names = Mapping[str, Sequence[str]]
_ID = "(ids?|idx|index|no|nr|num|number|code|key)"
_PERSON = (
    "(user|customer|cust|critic|reviewer|rater|viewer|member|person|respondent|participant|subject|student"
    "|profile|account|client|visitor|reader|benutzer|nutzer|utilisateur|usuario|utente)s?"
)
_FILM = "(movie|film|item|product|book|anime|joke|show|video|content|business|work|artist|pelicula|filme)s?"
USER = (f"{_PERSON}{_ID}|id{_PERSON}|uid", f"{_PERSON}|u", f"{_PERSON}name|author(id)?")
TITLE = (f"({_FILM}|primary|english)?title|{_FILM}name|titel|titre|titulo|titolo",)
FILM_ID = (f"{_FILM}{_ID}|id{_FILM}|[im]id|titleid|movielensid", f"{_FILM}|i|asin|isbn")
FILM = (*FILM_ID, *TITLE, "(imdb|tmdb)(id)?|t?const")
RATING = (
    f"(your|my|user)(rating|score)|{_FILM}rating|ratings?(value|10|5|100|\\d\\d+|outof\\d+)?",
    "(star|review)ratings?|scores?|stars?|rate|grade|bewertung|note|nota|calificacion|puntuacion|voto|overall",
    "value|votes?|r|liked?|preference|label|weight",
)
TIME = (
    "(unix|rating|review)?(time|t)stamp(utc|ms|s)?|ts|(unix)?(review)?time|datetime|epoch|zeitstempel",
    "(date|time)rated|rat(ed|ing)(at|on|date|time)|(review|watch|watched)date|(created|updated|watched)(at|on)",
    "date|datum|fecha|when|day|t",
)
YEAR = (
    f"({_FILM}|release|start|.*publication)?year|yearof(release|publication)|jahr|annee|ano|anno",
    "released?(date)?",
)
GENRES = (f"({_FILM})?genres?(list|names)?", "categor(y|ies)|generos?")
IMDB = ("imdb(id)?|t?const",)
TMDB = ("tmdb(id)?",)
SUMMARY = re.compile(
    "(user|critic|movie|film|row|column|overall|grand)?(mean|average|avg|totals?|sum|count|median)"
    "(rating|score)?"
)


def key(name: str) -> str:
    """A header without case, accents, punctuation, or a remark such as "(1-5)" or ":token"."""
    name = re.sub(r"(?<=\w)\s*(\(.*\)|\[.*\]|:(token|float)\w*)$", "", name[:200])
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKD", name).casefold())


def is_summary(name: str) -> bool:
    return bool(SUMMARY.fullmatch(key(name)))


def find_roles(header: Sequence[str], names: Names) -> dict[str, int]:
    """The place of each role's column. A column serves only the first role that claims it."""
    free = {place: key(name) for place, name in enumerate(header)}
    roles = {}
    for role, patterns in names.items():
        for pattern in map(re.compile, patterns):
            place = next((place for place, name in free.items() if pattern.fullmatch(name)), None)
            if place is not None:
                roles[role] = place
                del free[place]
                break
    return roles


@dataclass(frozen=True)
class Table:
    """The rows below the header. With no header, every name is empty."""

    header: tuple[str, ...]
    cells: Cells

    def __len__(self) -> int:
        return len(self.cells)

    def __getitem__(self, place: int) -> pa.ChunkedArray:
        return self.cells.columns[place]

    @property
    def width(self) -> int:
        return len(self.header)

    def name(self, place: int) -> str:
        return self.header[place] or f"column {self.cells.number(place)}"

    def listing(self, places: Sequence[int] | None = None) -> str:
        places = range(self.width) if places is None else places
        more = f" and {len(places) - 8:,} more" if len(places) > 8 else ""
        return ", ".join(shown(self.name(place)) for place in places[:8]) + more

    def text(self, place: int) -> pd.Series:
        return as_text(self[place]).to_pandas().astype("str")

    def sample(self, place: int) -> list[str]:
        """Some of the column's cells, from all over the file."""
        rows = np.linspace(0, len(self) - 1, min(len(self), SAMPLE_ROWS)).astype(int)
        return as_text(self[place].take(rows)).to_pylist()

    def repeats(self, place: int) -> bool:
        given = self.text(place)
        return not given[given != ""].is_unique

    def keep(self, rows: np.ndarray) -> "Table":
        return Table(self.header, self.cells.keep(rows))

    def headed(self) -> "Table":
        """With its first row as the header."""
        return Table(self.cells.rows(1)[0], self.cells.below(1))

    def places(self, roles: Iterable[str], columns: Sequence[str]) -> dict[str, int]:
        """The places of the columns that a setting gives by name or number."""
        places = {str(self.cells.number(place)): place for place in range(self.width)}
        places |= {
            spell(name): place for spell in (key, str) for place, name in enumerate(self.header) if name
        }
        given = {role: name for role, name in zip(roles, columns, strict=False) if name.lower() != "none"}
        for name in given.values():
            if name not in places and key(name) not in places:
                raise InputError(f"{self.cells.path} has no column {shown(name)}, only {self.listing()}.")
        found = {role: places[name if name in places else key(name)] for role, name in given.items()}
        if len(set(found.values())) < len(found) or columns[0].lower() == "none":
            raise InputError(f"The columns set for {self.cells.path} must differ, and the first is needed.")
        return found

    def ignore(self, used: Iterable[int]) -> None:
        """Tells the user of the other columns."""
        if others := sorted(set(range(self.width)) - set(used)):
            self.cells.note("Ignored", f"{self.listing(others)}.")

    def refuse_overflow(self) -> None:
        """A row with more cells than the rest has a stray separator, and its cells cannot be trusted."""
        if not self.cells.separator or self.header[-1]:
            return
        has_text = filled(self[self.width - 1])
        if has_text.mean() < 0.5 or (any(self.header) and mostly_numbers(self.sample(self.width - 1))):
            raise self.cells.fault(
                int(has_text.argmax()),
                "there are more cells than columns. Name every column, and put quotes round any cell "
                f"with {self.cells.separator!r} in it.",
            )


def find_table(cells: Cells, is_header: Callable[[Sequence[str]], bool]) -> Table:
    """Skips titles and notes above the table, and copies of the header within it.

    The header is the first row that `is_header` accepts. Failing that, the first full row is the header
    if it labels the users or films, has words above numbers, or has no corner.
    """
    if cells.names is not None:
        return Table(cells.names, cells)
    head = cells.rows(HEAD_ROWS if len(cells.columns) < 1000 else 10)
    start = next((place for place, row in enumerate(head) if is_header(row)), None)
    if start is None:
        start = _first_full_row(head)
    headed = is_header(head[start]) or _heads(head[start], head[start + 1 :])
    if start:
        cells.note(
            "Ignored", f"the {start} line{'s' * (start > 1)} above the table, from {shown(max(head[0]))}."
        )
    if not headed:
        return _trimmed(("",) * len(cells.columns), cells.below(start))
    header, body = head[start], cells.below(start + 1)
    copies = np.ones(len(body), bool)

    def compare(rows: slice) -> None:
        for name, column in zip(header, body.columns, strict=True):
            if copies[rows].any():
                copies[rows] &= pc.equal(column[rows], name).to_numpy()

    in_blocks(compare, len(body))
    return _trimmed(header, body.keep(~copies))


def names_columns(row: Sequence[str], columns: Sequence[str] | None) -> bool:
    """Whether the row holds the names that a setting gives."""
    named = {key(name) for name in columns or () if not name.isdecimal() and name.lower() != "none"}
    return bool(named) and named <= set(map(key, row))


def _first_full_row(head: list[tuple[str, ...]]) -> int:
    counts = [sum(map(bool, row)) for row in head]
    usual = sorted(counts)[len(counts) * 3 // 4]
    for place, row in enumerate(head[:-1]):
        is_note = row[0].startswith("#") or (
            counts[place] < counts[place + 1] and _wordy(head[place + 1][1:])
        )
        if counts[place] >= max(usual - 1, min(usual, 2)) and not (is_note and counts[place] < usual):
            return place
    return len(head) - 1


def _wordy(texts: Sequence[str]) -> bool:
    return not any(map(is_number, texts))


def _heads(row: Sequence[str], below: list[tuple[str, ...]]) -> bool:
    if not below:
        return _wordy(row)
    labels = find_roles(row, {"user": (*USER, "name"), "movie": FILM}).values()
    if any(
        len(row[place]) > 1 and row[place] not in (other[place] for other in below)
        for place in labels
        if place < 2
    ):
        return True
    columns = zip(row, zip(*below, strict=True), strict=True)
    above_numbers = [name for name, column in columns if mostly_numbers(column) and not is_blank(name)]
    words = sum(not is_number(name) for name in above_numbers)
    no_corner = not row[0] and all(row[1:]) and all(other[0] for other in below)
    return 2 * words > len(above_numbers) or no_corner


def _trimmed(header: tuple[str, ...], body: Cells) -> Table:
    """Drops columns that only a title filled."""
    used = [place for place, name in enumerate(header) if name or body.has_text(place)]
    return Table(tuple(header[place] for place in used), body.select(used))

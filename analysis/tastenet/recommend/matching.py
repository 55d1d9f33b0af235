"""Finds a person's films in a catalogue: by id where both have one, else by title and year."""

from dataclasses import dataclass
from math import isnan

import numpy as np
import pandas as pd

from tastenet.recommend.exports import Export
from tastenet.recommend.film_lists import NOT_A_FILM, TELEVISION
from tastenet.recommend.films import Films
from tastenet.recommend.title_index import EXACT, NEXT_YEAR, NO_ARTICLE, SUBTITLE, TITLE_ALONE, names_of
from tastenet.recommend.title_keys import keys

ID_NAMES = {"movie_id": "MovieLens id", "imdb_id": "IMDb id", "tmdb_id": "TMDB id"}
SUREST_FIRST = (*ID_NAMES.values(), EXACT, TITLE_ALONE, NO_ARTICLE, NEXT_YEAR, SUBTITLE)
AMBIGUOUS, ABSENT, TOO_NEW = "ambiguous", "not in the catalogue", "newer than the catalogue"
TAKEN = "another row is this film"
IDS_CHECKED = 50


@dataclass(frozen=True)
class Found:
    """What a row is: the catalogue rows that fit it best and `how`, or else some that it `resembles`."""

    title: str
    year: float
    candidates: list[int]
    how: str
    resembles: list[int]

    @property
    def movie(self) -> int | None:
        return self.candidates[0] if len(self.candidates) == 1 else None

    def unmatched(self, films: Films) -> dict:
        """The row as it is reported when no film takes it."""
        absent = TOO_NEW if self.year > films.index.last_year else ABSENT
        return {
            "title": self.title,
            "year": None if isnan(self.year) else int(self.year),
            "reason": AMBIGUOUS if len(self.candidates) > 1 else TAKEN if self.candidates else absent,
            "candidates": films.shown[self.candidates].tolist(),
            "resembles": films.shown[self.resembles].tolist(),
        }


@dataclass(frozen=True)
class Matches:
    """Each rated film of the export is in `matched` or `unmatched`, in the export's order.

    `matched` has one row a film: `movie` (its row in the catalogue), `rating` in stars, `given` (the export's
    title) and `how`. `seen` has the catalogue rows that any row of the export is, or may be.
    """

    matched: pd.DataFrame
    unmatched: list[dict]
    seen: np.ndarray


def match(export: Export, films: Films) -> Matches:
    found = find(export.films, films)
    owner: dict[int, int] = {}
    for row in sorted(range(len(found)), key=lambda row: (SUREST_FIRST.index(found[row].how), -row)):
        if (movie := found[row].movie) is not None:
            owner.setdefault(movie, row)
    rows, ratings = sorted(owner.values()), export.films["rating"].tolist()
    matched = pd.DataFrame(
        [(found[row].movie, ratings[row], found[row].title, found[row].how) for row in rows],
        columns=["movie", "rating", "given", "how"],
    ).astype({"movie": int, "rating": float})
    unmatched = [found[row].unmatched(films) for row in sorted({*range(len(found))} - {*rows})]

    # Catalogues list some series among their films, but an episode is not the film whose name it borrows.
    no_film = export.skipped["reason"].isin([TELEVISION, NOT_A_FILM])
    found += find(export.skipped[~no_film], films)
    sure = (*ID_NAMES.values(), EXACT)
    found += [row for row in find(export.skipped[no_film], films, near=False) if row.how in sure]
    seen = {movie for row in found for movie in (*row.candidates, *row.resembles)}
    return Matches(matched, unmatched, np.array(sorted(seen), int))


def find(rows: pd.DataFrame, films: Films, *, near: bool = True) -> list[Found]:
    """One `Found` for each of the `films` of a list. With `near`, look for what unmatched rows resemble."""
    if rows.empty:
        return []
    movies, titles, years = films.table, rows["title"].tolist(), rows["year"].tolist()
    shared = [name for name in ID_NAMES if name in movies and rows[name].notna().any()]
    by_id = {name: _rows_by_id(rows[name], movies[name]) for name in shared}
    if "movie_id" in by_id and not _numbered_alike(by_id["movie_id"], titles, films):
        del by_id["movie_id"]
    has_id = {name: (rows[name].notna().to_numpy(), movies[name].notna().to_numpy()) for name in by_id}

    found = []
    for row, original in enumerate(rows["original_title"].tolist()):
        title, year = titles[row], years[row]
        if known := next((name for name, places in by_id.items() if places[row] >= 0), None):
            found.append(Found(title, year, [int(by_id[known][row])], ID_NAMES[known], []))
            continue
        named, how = films.index.find([title, original], year)
        # A film that has another id is another film, unless the site has since renumbered it.
        other = [theirs for ours, theirs in has_id.values() if ours[row]]
        candidates = [movie for movie in named if not any(theirs[movie] for theirs in other)]
        if len({*films.main[candidates].tolist()}) == 1 < len(candidates):
            candidates = [int(films.main[candidates[0]])]
        resembles = [] if candidates else named
        if near and not (named or other or year > films.index.last_year + 1):
            resembles = films.index.resembling([title, original], year)
        found.append(Found(title, year, candidates, how, resembles))
    return found


def _rows_by_id(wanted: pd.Series, known: pd.Series) -> np.ndarray:
    """-1 for an id that no film has, or that two have."""
    if wanted.name != "movie_id":
        known = known.astype("Int64")
    known = known.reset_index(drop=True)
    known = known[known.isin(wanted.dropna())].drop_duplicates(keep=False)
    return np.append(known.index, -1)[pd.Index(known).get_indexer(wanted)]


def _numbered_alike(rows: np.ndarray, titles: list[str], films: Films) -> bool:
    """Whether the catalogue numbers its films as the export does. One of a user's own need not."""
    pairs = [(title, movie) for title, movie in zip(titles, rows, strict=True) if movie >= 0]
    same = [
        not title
        or not {keys(name)[1] for name in names_of(title)}.isdisjoint(
            keys(name)[1] for name in names_of(films.index.titles[movie])
        )
        for title, movie in pairs[:: len(pairs) // IDS_CHECKED + 1]
    ]
    return 2 * sum(same) > len(same)

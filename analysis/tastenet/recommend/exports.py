"""One person's ratings, from Letterboxd, IMDb, Trakt, movielens.org, the saved page or a typed list."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tastenet.data.archive import Archive
from tastenet.data.own.settings import ReadingSettings
from tastenet.data.own.times import read_times
from tastenet.data.own.values import number, read_ids
from tastenet.errors import InputError
from tastenet.recommend.film_lists import (
    EXPECTED,
    LETTERBOXD,
    SAVED_PAGE,
    UNKNOWN_TYPE,
    FilmList,
    read_film_list,
)
from tastenet.recommend.marks import UNRATED, read_marks

RATED_AGAIN = "rated again later"
FILM_COLUMNS = ["title", "original_title", "year", "imdb_id", "tmdb_id", "movie_id"]
LOGS = ("watched.csv", "diary.csv")  # of a Letterboxd zip: they also have the films that got no stars


@dataclass(frozen=True)
class Export:
    """Both tables have `FILM_COLUMNS`, as a `FilmList` does.

    `films` adds `rating`, in stars from 0.5 to 5. `skipped` has the rows that give no rating, with the
    `reason`; the person has seen those too. `tastes` are the ones stated on the page, from -1 to 1, by trait.
    `notes` say what was assumed in reading.
    """

    source: str
    films: pd.DataFrame
    skipped: pd.DataFrame
    tastes: dict[str, float]
    notes: list[str]

    @classmethod
    def empty(cls) -> "Export":
        nothing = pd.DataFrame(columns=FILM_COLUMNS)
        return cls("no file", nothing.assign(rating=0.0), nothing.assign(reason=""), {}, [])


def read_export(
    path: Path, settings: ReadingSettings | None = None, *, may_be_unrated: bool = False
) -> Export:
    """Of a film rated more than once, the latest rating counts.

    Raises `InputError` if the file neither rates a film nor states a taste, unless it `may_be_unrated`.
    """
    settings = settings or ReadingSettings()
    listed = read_film_list(path, settings, "ratings.csv", rated=True)
    if "rating" not in listed.roles or not (len(listed.table) or may_be_unrated):
        raise InputError(
            f"{path} has no ratings. {EXPECTED} To score a watchlist, use `tastenet predict FILE --list`."
        )
    if "user" in listed.roles and len(read_ids(listed.table[listed.roles["user"]], path).categories) > 1:
        raise InputError(f"{path} holds the ratings of several users. Give one person's.")
    marks, tastes = read_marks(listed, settings, path), _stated_tastes(listed, path)
    rows = listed.films.assign(rating=marks.stars)
    rows["reason"] = rows["reason"].where(rows["reason"] != "", marks.reason)
    rows.loc[_rated_again(rows[rows["reason"] == ""], listed, settings, path), "reason"] = RATED_AGAIN
    if tastes:
        rows = rows[listed.text("trait") == ""]
    elif (rows["reason"] != "").all() and not may_be_unrated:
        counts = ", ".join(f"{count:,} {why}" for why, count in rows["reason"].value_counts().items())
        advice = "Export it with IMDb in English." if UNKNOWN_TYPE in counts else EXPECTED
        raise InputError(f"{path} has no rated film ({counts}). {advice}")

    notes = [*listed.table.cells.notes, *marks.notes]
    if listed.source == LETTERBOXD and zipfile.is_zipfile(path):
        rows = pd.concat([rows, _only_logged(path, settings, rows)])
    elif listed.source == LETTERBOXD:
        notes = [*notes, "Give Letterboxd's whole zip to leave out every film that you marked as watched."]
    rated = rows["reason"] == ""
    films, skipped = rows[rated].drop(columns="reason"), rows[~rated].drop(columns="rating")
    return Export(listed.source, films.reset_index(drop=True), skipped.reset_index(drop=True), tastes, notes)


def read_watchlist(path: Path, settings: ReadingSettings | None = None) -> pd.DataFrame:
    """The `films` of a `FilmList`, each once. Of a Letterboxd zip, the watchlist is read."""
    films = read_film_list(path, settings or ReadingSettings(), "watchlist.csv", rated=False).films
    if (films["reason"] != "").all():
        raise InputError(f"{path} names no film. Give a Letterboxd or IMDb watchlist, or one title a line.")
    return films.drop_duplicates().reset_index(drop=True)


def _rated_again(rated: pd.DataFrame, listed: FilmList, settings: ReadingSettings, path: Path) -> pd.Index:
    if "date" in listed.roles and rated.duplicated(FILM_COLUMNS).any():
        seconds = np.nan_to_num(read_times(listed.table[listed.roles["date"]], settings.day_first, path))
        rated = rated.iloc[np.argsort(seconds[rated.index], kind="stable")]
    return rated.index[rated.duplicated(FILM_COLUMNS, keep="last")]


def _only_logged(path: Path, settings: ReadingSettings, rows: pd.DataFrame) -> pd.DataFrame:
    archive = Archive(path)
    logs = [read_film_list(path, settings, name, rated=False).films for name in LOGS if name in archive]
    every = pd.concat([rows, *logs], ignore_index=True)
    return every[~every.duplicated(FILM_COLUMNS) & (every.index >= len(rows))].assign(reason=UNRATED)


def _stated_tastes(listed: FilmList, path: Path) -> dict[str, float]:
    if listed.source != SAVED_PAGE:
        return {}
    pairs = zip(listed.text("trait"), listed.text("taste"), strict=True)
    tastes = {trait: number(taste) for trait, taste in pairs if trait}
    for trait, taste in tastes.items():
        if not -1 <= taste <= 1:
            raise InputError(f"{path}: the taste for {trait!r} must be a number from -1 to 1.")
    return tastes

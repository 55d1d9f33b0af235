"""Finds a catalogue's films by title and year."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator
from math import isnan

import pandas as pd

from tastenet.data.titles import title_names
from tastenet.recommend.title_keys import abridges, keys, resemble, short_forms, stems

EXACT, TITLE_ALONE, NO_ARTICLE = "title and year", "title alone", "title but for an article"
NEXT_YEAR, SUBTITLE = "title, with a year off by one", "title but for a subtitle"
# What a key is: a whole name, one without its article, a short form that may stand for the film, one that
# may not, or the stem of a word.
WHOLE, BARE, SHORT, PARTIAL, STEM = "wbspt"
YEARS_APART = 3  # a festival and a release, or two countries, can disagree by this much


def title_keys(movies: pd.DataFrame) -> pd.DataFrame:
    """Sorted `key` and `movie` (a row). It is stored with a catalogue, since it is slow to make."""
    pairs = {(key, movie) for movie, title in enumerate(movies["title"].tolist()) for key in _keys_of(title)}
    return pd.DataFrame(sorted(pairs), columns=["key", "movie"]).astype({"key": "str", "movie": "int32"})


def _keys_of(title: str) -> Iterator[str]:
    for name in names_of(title):
        whole, bare = keys(name)
        yield from (WHOLE + whole, BARE + bare)
        yield from ((SHORT if suffices else PARTIAL) + key for key, suffices in short_forms(name))
        yield from (STEM + stem for stem in stems(name))


class TitleIndex:
    def __init__(self, movies: pd.DataFrame, stored_keys: pd.DataFrame) -> None:
        self.titles: list[str] = movies["title"].tolist()
        self.years: list[float] = movies["year"].astype(float).tolist()
        self.last_year = movies["year"].astype(float).max()
        self._keys: list[str] = stored_keys["key"].to_numpy().tolist()
        self._movies = stored_keys["movie"].to_numpy()

    def find(self, titles: list[str], year: float) -> tuple[list[int], str]:
        """The films that fit best, and by which rule."""
        names = _given_names(titles)
        candidates, how = self._dated(names, year) if not isnan(year) else self._undated(names)
        # "Heat 1995" is tried only after "Wonder Woman 1984" has had its chance.
        if (
            not candidates
            and isnan(year)
            and (typed := re.fullmatch(r"(.+?)[\s,;-]+(19\d\d|20\d\d)", titles[0]))
        ):
            return self.find([typed[1]], float(typed[2]))
        return sorted(candidates), how

    def resembling(self, titles: list[str], year: float) -> list[int]:
        """Films that an unmatched row may yet be. They are too doubtful to take its rating."""
        names = _given_names(titles)
        same = {movie for name in names for movie in self._under(BARE + keys(name)[1])}
        near = {movie for name in names for stem in stems(name) for movie in self._under(STEM + stem)}
        return sorted(
            {movie for movie in same if not abs(self.years[movie] - year) > YEARS_APART}
            | {
                movie
                for movie in near
                if not abs(self.years[movie] - year) > 1
                and any(resemble(name, other) for name in names for other in title_names(self.titles[movie]))
            }
        )

    def _under(self, key: str) -> list[int]:
        start = bisect_left(self._keys, key)
        return self._movies[start : bisect_right(self._keys, key, start)].tolist()

    def _dated(self, names: list[str], year: float) -> tuple[set[int], str]:
        whole, bare = self._hits(names)
        if exact := _most_hit({movie: hits for movie, hits in whole.items() if self.years[movie] == year}):
            return exact, EXACT
        loose = {movie for movie in bare if self.years[movie] == year}
        # Beyond the catalogue's last year, a namesake is likelier than a disagreement about the year.
        near = {
            movie: hits
            for movie, hits in whole.items()
            if abs(self.years[movie] - year) == 1 and year <= self.last_year
        }
        if loose or near:
            return loose | _most_hit(near), NO_ARTICLE if loose else NEXT_YEAR
        if undated := {movie for movie in whole if isnan(self.years[movie]) and not year > self.last_year}:
            return undated, TITLE_ALONE
        return self._shortened(names, year), SUBTITLE

    def _undated(self, names: list[str]) -> tuple[set[int], str]:
        whole, bare = self._hits(names)
        # People leave articles out, so "Gift" may be "The Gift". They do not add them.
        has_article = any(len(set(keys(name))) > 1 for name in names)
        if whole and (has_article or len(bare) == len(whole) or max(whole.values()) > 1):
            return _most_hit(whole), TITLE_ALONE
        return (set(bare), NO_ARTICLE) if bare else (self._shortened(names, None), SUBTITLE)

    def _hits(self, names: list[str]) -> tuple[Counter[int], Counter[int]]:
        """How many of the names each film bears, with and without regard to articles."""
        whole: Counter[int] = Counter()
        bare: Counter[int] = Counter()
        for key, bare_key in set(map(keys, names)):
            whole.update(self._under(WHOLE + key))
            bare.update(self._under(BARE + bare_key))
        return whole, bare

    def _shortened(self, names: list[str], year: float | None) -> set[int]:
        """One side must have the name in full: two films of one series share a head, and are not the same.

        A subtitle that the catalogue lacks is overlooked only when the year agrees, as it may be a sequel's.
        """
        fits = [
            (movie, kind == SHORT)
            for name in names
            for kind in (SHORT, PARTIAL)
            for movie in self._under(kind + keys(name)[1])
        ]
        if year is not None:
            for name in names:
                for key, suffices in short_forms(name):
                    fits += [(movie, suffices) for movie in self._under(BARE + key)]
                    sharing = self._under(SHORT + key)
                    fits += [(movie, suffices) for movie in sharing if abridges(name, self.titles[movie])]
            fits = [(movie, suffices) for movie, suffices in fits if self.years[movie] == year]
        candidates = {movie for movie, _ in fits}
        return candidates if len(candidates) > 1 or any(suffices for _, suffices in fits) else set()


def names_of(title: str, shortest_alias: int = 1) -> list[str]:
    """The title proper, its aliases, and all as written, since brackets may belong to the title."""
    names = title_names(title)
    return (
        names
        if len(names) == 1
        else [names[0], *(name for name in names[1:] if len(name) >= shortest_alias), title]
    )


def _given_names(titles: list[str]) -> list[str]:
    return list(
        dict.fromkeys(name for title in titles if title for name in names_of(title, shortest_alias=4))
    )


def _most_hit(hits: dict[int, int]) -> set[int]:
    most = max(hits.values(), default=0)
    return {movie for movie, count in hits.items() if count == most}

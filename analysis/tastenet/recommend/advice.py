"""Everything that `tastenet recommend` and `predict` report, before it is given a format."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from math import isnan

import pandas as pd

from tastenet.errors import InputError
from tastenet.recommend.catalogue import Catalogue
from tastenet.recommend.fan import Fan
from tastenet.recommend.matching import ABSENT, TOO_NEW, find
from tastenet.recommend.reasons import Verdict, judge
from tastenet.recommend.self_check import LEAST_TESTED, SelfCheck, self_check

FEW_RATINGS = 10
LITTLE_SPREAD = 0.5  # in stars
MANY_UNMATCHED = 0.15
NAMESAKES = 10  # a title that fits no more films than this is answered for each of them
SMALLER_STUDIES = ("sample", "reference", "full")
LATEST = "To find more of your films, try --study latest. It has films to 2023, and downloads 239 MB once."


@dataclass(frozen=True)
class Entry:
    """A listed film, by its row, with a verdict for each person. `given` is the title that was asked for."""

    film: int
    verdicts: list[Verdict]
    given: str | None = None


@dataclass(frozen=True)
class Report:
    """What is said of one person, apart from the list."""

    fan: Fan
    check: SelfCheck | None
    notes: list[str]


@dataclass(frozen=True)
class Advice:
    """`not_found` has the titles that got no prediction, and is None for recommendations."""

    reports: list[Report]
    entries: list[Entry]
    not_found: list[dict] | None = None
    remarks: Sequence[str] = ()


def recommendations(fans: Sequence[Fan], films: Sequence[int], study: str, count: int, rank: str) -> Advice:
    remarks = []
    if len(films) < count:
        how_many = f"Only {len(films)} unseen film{' qualifies' if len(films) == 1 else 's qualify'}"
        remarks.append(f"{how_many if films else 'No unseen film qualifies'}.")
        remarks += ["With --rank watch, films that few people have rated can appear too."] * (rank == "taste")
    if films and rank == "watch":
        remarks.append("Films are in order of how likely you are to watch and like them.")
    entries = [Entry(film, [judge(fan, film) for fan in fans]) for film in films]
    return Advice([report(fan, study) for fan in fans], entries, remarks=remarks)


def predictions(fan: Fan, asked: pd.DataFrame, study: str, *, best_first: bool) -> Advice:
    """`asked` is the `films` of a list."""
    films, entries, not_found = fan.catalogue.films, dict[int, Entry](), list[dict]()
    for found, reason in zip(find(asked, films), asked["reason"], strict=True):
        if reason:
            not_found.append(found.unmatched(films) | {"reason": reason, "candidates": [], "resembles": []})
        elif 0 < len(found.candidates) <= NAMESAKES:
            for film in sorted(found.candidates, key=lambda film: -fan.catalogue.network.films.counts[film]):
                entries.setdefault(film, Entry(film, [judge(fan, film)], found.title))
        else:
            not_found.append(found.unmatched(films))
    listed = sorted(entries.values(), key=lambda entry: -entry.verdicts[0].chance * best_first)
    return Advice([report(fan, study, _share_lacking(not_found, len(asked)))], listed, not_found)


def report(fan: Fan, study: str, share_not_found: float = 0) -> Report:
    """Raises `InputError` if nothing is known of the person."""
    unmatched, stars, label = fan.matches.unmatched, fan.stars, fan.catalogue.label
    missing = max(share_not_found, _share_lacking(unmatched, len(fan.export.films)))
    hint = [LATEST] if missing >= MANY_UNMATCHED and study in SMALLER_STUDIES else []
    if not len(stars) and not fan.stated.any():
        counts = Counter(row["reason"] for row in unmatched)
        why = ", ".join(f"{count:,} {reason}" for reason, count in counts.items())
        advice = " ".join(["Add years, or older films.", *hint])
        raise InputError(f"None of your films in {fan.name} was found in {label} ({why}). {advice}")
    check = self_check(fan.catalogue, fan.films, stars)
    notes = [*fan.notes, *hint, f"How well do I know you? {check or _untested(fan)}"]
    if len(stars) > 1 and stars.std() < LITTLE_SPREAD:
        notes.append("Your ratings hardly differ, so the chances mean little. Add films that you disliked.")
    return Report(fan, check, notes + catalogue_notes(fan.catalogue))


def catalogue_notes(catalogue: Catalogue) -> list[str]:
    """Where the catalogue ends, and what a like means."""
    network, last_year = catalogue.network, catalogue.films.table["year"].max()
    ending = "" if isnan(last_year) else f", ending in {last_year:.0f}"
    return [
        f"The catalogue is {catalogue.label}: {(network.films.counts > 0).sum():,} films{ending}.",
        f"A like is a rating more than {network.labels.band:g} stars above your own average, "
        "and a dislike is as far below it.",
        "A chance is that of a like rather than a dislike, for a film that you chose to see.",
    ]


def _share_lacking(unmatched: list[dict], total: int) -> float:
    """Of the rows that a larger catalogue might have."""
    lacking = [row for row in unmatched if row["reason"] in (ABSENT, TOO_NEW) and not row["resembles"]]
    return len(lacking) / max(total, 1)


def _untested(fan: Fan) -> str:
    if not len(fan.stars):
        return "Only by the tastes that you stated. Rate some films, and I can test myself on them."
    if len(fan.stars) < FEW_RATINGS:
        given = f"{len(fan.stars)} rating{'s are' if len(fan.stars) > 1 else ' is'}"
        return f"Hardly: {given} too few to know your taste, so expect films that most people like."
    return f"I can test that once you have {LEAST_TESTED} clear likes and dislikes."

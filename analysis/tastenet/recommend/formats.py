"""The advice as JSON, CSV and text. In each, titles stay text."""

import csv
import io
from collections import Counter
from dataclasses import asdict
from typing import Any

import pandas as pd

from tastenet.recommend.advice import Advice, Entry, Report, catalogue_notes
from tastenet.recommend.fan import INTERVAL, Fan, Taste
from tastenet.recommend.reasons import Verdict, percent
from tastenet.spreadsheet import as_text

UNMATCHED_SHOWN = 8
LEANINGS = 6
NOTICEABLE_STARS = 0.01


def to_data(advice: Advice) -> dict[str, Any]:
    """What `--format json` prints. All that concerns a second person is under `other`."""
    first, *others = map(_person_data, advice.reports)
    films = [_film_data(advice, rank, entry) for rank, entry in enumerate(advice.entries, 1)]
    if advice.not_found is not None:
        return {"predictions": films, "not_found": advice.not_found} | first
    return {"recommendations": films} | first | ({"other": others[0]} if others else {})


def to_csv(advice: Advice) -> str:
    rows = []
    for rank, entry in enumerate(advice.entries, 1):
        film = _film_data(advice, rank, entry)
        row = [film[name] for name in ("rank", "movie_id", "title", "year")] + ["|".join(film["genres"])]
        for verdict in map(_verdict_data, entry.verdicts):
            row += [verdict["chance"], ". ".join(verdict["reasons"])]
        rows.append([*map(as_text, row)])
    header = ["rank", "movie_id", "title", "year", "genres", "chance", "reasons"]
    header += ["other_chance", "other_reasons"] * (len(advice.reports) - 1)
    stream = io.StringIO()
    csv.writer(stream, lineterminator="\n").writerows([header, *rows])
    return stream.getvalue()


def list_lines(advice: Advice) -> list[str]:
    """The films behind a taste are named only where it first appears."""
    if not advice.entries:
        return [*advice.remarks]
    fans = [report.fan for report in advice.reports]
    labels = [""] if len(fans) == 1 else [f" for {fan.name}" for fan in fans]

    def each(chances: list[float]) -> str:
        return " and ".join(f"{percent(one)}%{label}" for one, label in zip(chances, labels, strict=True))

    start = each([verdict.base for verdict in advice.entries[0].verdicts])
    lines = [f"The chance of a like starts at {start}. Each reason adds or takes away points."]
    lines += advice.remarks
    said: set[tuple[str, str]] = set()
    for rank, entry in enumerate(advice.entries, 1):
        chances = each([verdict.chance for verdict in entry.verdicts])
        title = fans[0].catalogue.films.shown[entry.film]
        lines += ["", f"{rank:>2}. {title}: {chances}{_caution(fans[0], entry)}"]
        for fan, verdict in zip(fans, entry.verdicts, strict=True):
            lines += [f"    {fan.name}"] * (len(fans) > 1)
            for reason in verdict.worth_saying:
                evidence = "" if (fan.name, reason.node) in said else reason.evidence
                lines.append(f"    {reason.points:>+4d}  {reason.words}{evidence}")
                said.add((fan.name, reason.node))
    return lines


def report_lines(advice: Advice) -> list[str]:
    """Each person's tastes, what was matched and what was not, and how far to trust the list."""
    lines = _missing_lines("No prediction", advice.not_found or [], "")
    shared = catalogue_notes(advice.reports[0].fan.catalogue)
    for report in advice.reports:
        fan, export = report.fan, report.fan.export
        own = [f"{fan.name}:"] * (len(advice.reports) > 1)
        for heading, tastes in zip(
            ("Your clearest likes", "Your clearest dislikes"), _leanings(fan), strict=True
        ):
            if clear := [taste.trait for taste in tastes if taste.stated or abs(taste.stars) > taste.spread]:
                own.append(f"{heading}: {'; '.join(clear)}.")
        if len(export.films):
            own.append(f"Matched {len(fan.films):,} of {len(export.films):,} films ({export.source}).")
        if skipped := Counter(export.skipped["reason"]):
            counts = ", ".join(f"{count:,} {reason}" for reason, count in skipped.items())
            own.append(f"Skipped, and never recommended: {counts}.")
        own += _missing_lines("  Not matched", fan.matches.unmatched, "  ")
        lines += [""] * bool(lines) + own + [note for note in report.notes if note not in shared]
    return [*lines, "", *shared]


def unmatched_words(row: dict[str, Any]) -> str:
    year = f" ({row['year']})" if row["year"] else ""
    candidates = f" ({' or '.join(row['candidates'])})" if row["candidates"] else ""
    resembles = f"; it may be {' or '.join(row['resembles'][:3])}" if row["resembles"] else ""
    return f"{row['title']}{year}: {row['reason']}{candidates}{resembles}"


def _missing_lines(heading: str, rows: list[dict[str, Any]], indent: str) -> list[str]:
    """Those that the user can settle, by a year or a spelling, come first."""
    shown = sorted(rows, key=lambda row: not (row["candidates"] or row["resembles"]))[:UNMATCHED_SHOWN]
    rest = [f"{indent}and {len(rows) - len(shown):,} more; --format json lists them all."]
    return [f"{heading}: {unmatched_words(row)}" for row in shown] + rest * (len(rows) > len(shown))


def _caution(fan: Fan, entry: Entry) -> str:
    network, rating = fan.catalogue.network, _own_rating(fan, entry.film)
    if rating is not None:
        return f" (you gave it {rating:.2g}/5, and this chance knows that)"
    count = network.films.counts[entry.film]
    return "" if network.well_known[entry.film] else f" (rough: it has {count} rating{'s' * int(count != 1)})"


def _own_rating(fan: Fan, film: int) -> float | None:
    main = fan.catalogue.films.main
    return next(map(float, fan.stars[main[fan.films] == main[film]]), None)


def _leanings(fan: Fan) -> tuple[list[Taste], list[Taste]]:
    """The strongest likes and dislikes that rest on the person's own films or words."""
    own = [taste for taste in fan.tastes if taste.basis != "inferred" and abs(taste.stars) > NOTICEABLE_STARS]
    own.sort(key=lambda taste: -abs(taste.stars))
    likes, dislikes = ([taste for taste in own if side * taste.stars > 0][:LEANINGS] for side in (1, -1))
    return likes, dislikes


def _film_data(advice: Advice, rank: int, entry: Entry) -> dict[str, Any]:
    fan = advice.reports[0].fan
    film = fan.catalogue.films.table.iloc[entry.film]
    first, *others = map(_verdict_data, entry.verdicts)
    asked = {"given": entry.given, "your_rating": _own_rating(fan, entry.film)}
    return {
        "rank": rank,
        "movie_id": film["movie_id"],
        "title": film["shown"],
        "year": _year(film["year"]),
        "genres": [*filter(None, film["genres"].split("|"))],
        "ratings": int(film["ratings"]),
        **first,
        **({"other": others[0]} if others else {}),
        **({} if entry.given is None else asked),
    }


def _verdict_data(verdict: Verdict) -> dict[str, Any]:
    return {
        "chance": round(verdict.chance, 4),
        "reasons": [*map(str, verdict.worth_saying)],
        "base_chance": round(verdict.base, 4),
        "nodes": [
            {"node": reason.node, "state": reason.words, "move": round(reason.move, 4)}
            for reason in verdict.reasons
        ],
    }


def _person_data(report: Report) -> dict[str, Any]:
    fan = report.fan
    likes, dislikes = ({taste.trait: round(taste.stars, 3) for taste in side} for side in _leanings(fan))
    films = fan.catalogue.films.table.iloc[fan.films].reset_index(drop=True)
    matched = films[["movie_id", "shown", "year"]].rename(columns={"shown": "title"})
    return {
        "source": fan.export.source,
        "notes": report.notes,
        "self_check": report.check and asdict(report.check),
        "likes": likes,
        "dislikes": dislikes,
        "tastes": [*map(_taste_data, sorted(fan.tastes, key=lambda taste: -taste.stars))],
        "matched": _records(matched.join(fan.matches.matched.drop(columns="movie"))),
        "unmatched": fan.matches.unmatched,
        "skipped": _records(fan.export.skipped[["title", "year", "reason"]]),
    }


def _taste_data(taste: Taste) -> dict[str, Any]:
    return {
        "trait": taste.trait,
        "taste": round(taste.stars, 3),
        "low": round(taste.stars - INTERVAL * taste.spread, 3),
        "high": round(taste.stars + INTERVAL * taste.spread, 3),
        "basis": taste.basis,
        "films": taste.films,
        "evidence": [{"title": title, "rating": stars} for title, stars in taste.evidence],
    }


def _records(films: pd.DataFrame) -> list[dict[str, Any]]:
    return [row | {"year": _year(row["year"])} for row in films.to_dict("records")]


def _year(year: float) -> int | None:
    return None if pd.isna(year) else int(year)

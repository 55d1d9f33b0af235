"""Lists that people type: "Heat (1995), 4", "Heat 4/5", "3. Alien - 9/10", "Up ★★★½"."""

import re
from collections.abc import Sequence

PLAIN_MARKS = str.maketrans({"（": " (", "）": ")", "，": ",", "：": ": ", "\xa0": " "})
_TOPS = "(?:3|4|5|6|7|10|20|100)"  # not any number: "Fahrenheit 9/11" is a title
_NUMBER = r"-?\d{1,3}(?:\.\d+|\s?½)?"
_DECIMAL_COMMA = r"\d{1,2},\d"
_UNIT = rf"\s*(?:(?:/|out of)\s*{_TOPS}(?:\s*stars?)?|stars?|[%★*])"
_STARS = r"[★⭐*][★⭐*\ufe0f]*☆*½?|½"
_DIVIDER = r"\s*(?:[,;|\t=]|:\s|\s[-–—]\s|[–—]|(?<=\d{4}\)))\s*"
_MARKED = rf"(?:{_NUMBER}|{_DECIMAL_COMMA}){_UNIT}|{_STARS}"
# The last two allow a remark after the rating. A divider or a unit shows
# that the number is a rating. After a mere space it may be a sequel's.
CLEAR = (
    re.compile(rf"(.+?){_DIVIDER}({_MARKED}|{_NUMBER}|{_DECIMAL_COMMA})", re.IGNORECASE),
    re.compile(rf"(.+?)\s+[(\[]?({_MARKED})[)\]]?", re.IGNORECASE),
    re.compile(
        rf"(.+?)(?:{_DIVIDER}({_MARKED}|{_DECIMAL_COMMA}|{_NUMBER})\s*(?:[,;|\t]|\s[-–—]\s)).*", re.IGNORECASE
    ),
    re.compile(rf"(.+?)\s+({_MARKED})[\s,;].*", re.IGNORECASE),
)
SPACED = (re.compile(rf"(.+?)\s+({_NUMBER}|{_DECIMAL_COMMA})"),)
RATING_FIRST = (re.compile(rf"({_MARKED}|{_NUMBER}(?={_DIVIDER}))(?:{_DIVIDER}|\s+)(.+)", re.IGNORECASE),)
_YEAR_LAST = re.compile(rf"([,;|\t]\s*(?:{_MARKED}|{_NUMBER}))[,;|\t]\s*(19\d\d|20\d\d)$")
_BULLET = re.compile(r"^(?:\d{1,4}[.)]|[-*•])\s+(?:\[[ xX]\]\s+)?")
_YEAR = re.compile(r"(.+?)\s*(?:[,;|\t]\s*|\s[-–—]\s|\[)(18[89]\d|19\d\d|20\d\d)\]?")
LONGEST_LINE = 500


def split_lines(lines: list[str]) -> list[tuple[str, str]]:
    """Each line's title, with any year in brackets, and its rating as typed (empty if it has none).

    Whether "Toy Story 2" is a title or a rating of 2 is decided by how most of the list is written.
    """
    lines = [_YEAR_LAST.sub(r" (\2)\1", _bare(line)) for line in lines]
    clear, spaced, first = (
        [_parts(line, patterns) for line in lines] for patterns in (CLEAR, SPACED, RATING_FIRST)
    )
    clearly = sum(bool(one and not other) for one, other in zip(clear, spaced, strict=True))
    merely = sum(bool(other and not one) for one, other in zip(clear, spaced, strict=True))
    if sum(map(bool, first)) > max(sum(map(bool, clear)), merely, len(lines) / 2):
        parts = [found and (found[1], found[0]) for found in first]
    elif merely > clearly and 2 * sum(map(bool, spaced)) > len(lines):
        parts = [
            other if other and (not one or "," in other[1]) else one
            for one, other in zip(clear, spaced, strict=True)
        ]
    else:
        parts = clear
    return [
        (_titled(found[0]), found[1]) if found else (_titled(line), "")
        for found, line in zip(parts, lines, strict=True)
    ]


def title_lines(lines: Sequence[str]) -> list[str]:
    """The titles of a list with no ratings, with any year in brackets."""
    return [_titled(_bare(line)) for line in lines]


def _bare(line: str) -> str:
    return _BULLET.sub("", line[:LONGEST_LINE].replace('"', "")).rstrip(",;|\t ")


def _parts(line: str, patterns: tuple[re.Pattern[str], ...]) -> tuple[str, str] | None:
    found = next(filter(None, (pattern.fullmatch(line) for pattern in patterns)), None)
    return (found[1], found[2]) if found else None


def _titled(text: str) -> str:
    text = text.strip(",;|\t ")
    dated = _YEAR.fullmatch(text)
    title = (dated[1] if dated else text).replace("\t", " ").strip("“”")
    return f"{title} ({dated[2]})" if dated else title


def out_of(text: str) -> float:
    """The top of the scale that a rating or a header states, as in "9/10" or "Score (1-10)"; else NaN."""
    stated = re.search(rf"(?:/|out of|\b[01](?:\.5)?\s*(?:-|–|to))\s*({_TOPS})\b", text, re.IGNORECASE)
    if stated:
        return float(stated[1])
    return 100.0 if "%" in text else 5.0 if re.fullmatch(_STARS, text) else float("nan")

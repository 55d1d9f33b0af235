"""Numbers and words as the manuscript prints them. What is not marked as Markdown is escaped."""

import math
import re
from collections.abc import Iterable
from typing import Any, Self

from tastenet.evaluation.bootstrap import Estimate

LONGEST_WORD = 32  # a longer run of letters is given places to break, or it would overflow its cell
NO_VALUE = "–"


class Markdown(str):
    """Text that is inserted into the manuscript as it is."""


class Printed(str):
    """A number or an estimate as it is printed, which keeps its value for the table's CSV file."""

    value: float | Estimate

    def __new__(cls, text: str, value: float | Estimate) -> Self:
        printed = super().__new__(cls, text)
        printed.value = value
        return printed


def escape(value: Any) -> str:
    if isinstance(value, Markdown):
        return value
    if isinstance(value, float):
        return f"{value:g}".replace("-", "−")
    text = re.sub(r"[\x00-\x20\x7f-\x9f\u2028\u2029]+", " ", str(value))
    text = re.sub(rf"\S{{{LONGEST_WORD}}}(?=\S)", "\\g<0>\u200b", text)
    # Entities, not backslashes: Quarto looks for shortcodes and the like before pandoc reads the text.
    return re.sub(
        r"""[!"#$&*+:<=>@[\\\]^_`{|}~]|-(?=-)|^-|\.(?=\.)""", lambda mark: f"&#{ord(mark[0])};", text
    )


def raw(output: str, text: str) -> str:
    """A block for one output, "html" or "typst"; the other drops it."""
    return f"\n```{{={output}}}\n{text}\n```\n"


def number(value: float | None, digits: int = 3, sign: bool = False) -> Printed:
    """A signed number keeps its sign when it rounds to zero, since a verdict may hang on it."""
    if value is None or not math.isfinite(value):
        return Printed(NO_VALUE, math.nan)
    return Printed(f"{value + 0:{'+' if sign and value else 'z'},.{digits}f}".replace("-", "−"), value)


def count(value: float) -> Printed:
    return number(value, 0)


def percent(share: float, digits: int = 1) -> Printed:
    text = number(100 * share, digits)
    return text if text == NO_VALUE else Printed(f"{text}%", 100 * share)


def interval(source: Any, digits: int = 3, sign: bool = False, times: float = 1) -> Printed:
    """ "0.693 [0.689, 0.697]", from an Estimate or a table row."""
    estimate = Estimate(*(part * times for part in vars(Estimate.of(source)).values()))
    value, low, high = (number(part, digits, sign) for part in vars(estimate).values())
    return Printed(value if NO_VALUE in (value, low) else f"{value} [{low},\u00a0{high}]", estimate)


def percents(source: Any, digits: int = 1) -> Printed:
    """A share in per cent, for a table: "69.3 [68.9, 69.7]"."""
    return interval(source, digits, times=100)


def points(source: Any, digits: int = 1) -> Printed:
    """A difference of shares in percentage points, for a table: "+2.4 [+2.0, +2.8]"."""
    return interval(source, digits, sign=True, times=100)


def counted(size: float, noun: str, plural: str = "") -> str:
    """ "1 film", "2,000 films", "no films"."""
    return f"{count(size) if size else 'no'} {noun if round(size) == 1 else plural or noun + 's'}"


def listing(items: Iterable[Any], last: str = "and") -> str:
    *others, final = [str(item) for item in items] or ["none"]
    return f"{', '.join(others)} {last} {final}" if others else final


def quoted(text: str) -> str:
    return f"“{text}”"


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def joined(*sentences: str) -> str:
    """Those that are not empty."""
    return " ".join(filter(None, sentences))


def bullets(items: Iterable[str], lead_in: str) -> Markdown:
    """A list under its opening sentence, or nothing if it is empty."""
    lines = "".join(f"- {escape(item)}\n" for item in items)
    return Markdown(f"{escape(lead_in)}\n\n{lines}" if lines else "")


def paragraphs(texts: Iterable[str]) -> Markdown:
    return Markdown("\n\n".join(map(escape, texts)))


def titled(title: str, text: str) -> Markdown:
    return Markdown(f"**{escape(title)}.** {escape(text)}")


FILTERS = (number, count, counted, percent, listing, quoted, capital, bullets, paragraphs)

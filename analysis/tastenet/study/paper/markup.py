"""Turns results into Markdown. Whatever is not marked as Markdown is escaped, so data stays text."""

import math
import re
import textwrap
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from tastenet.evaluation.bootstrap import Estimate
from tastenet.evaluation.scores import Scores
from tastenet.study.names import name_of

VERDICTS = {1: "beats", -1: "loses to", 0: "cannot be told from"}
NO_DIFFERENCE = Estimate(0, 0, 0)  # in the data and in every resample
LONGEST_WORD = 32  # a longer run of letters is given places to break, or it would overflow its cell
TABLE_WIDTH = 124  # characters that fit across the PDF page


class Markdown(str):
    """Text that is inserted into the manuscript as it is."""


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


def number(value: float, digits: int = 3, sign: bool = False) -> str:
    """A signed number keeps its sign when it rounds to zero, since a verdict may hang on it."""
    if value is None or not math.isfinite(value):
        return "–"
    return f"{value + 0:{'+' if sign else 'z'},.{digits}f}".replace("-", "−")


def count(value: float) -> str:
    return number(value, 0)


def percent(share: float, digits: int = 1) -> str:
    return f"{number(100 * share, digits)}%"


def interval(source: Any, digits: int = 3, sign: bool = False, times: float = 1, unit: str = "") -> str:
    """ "0.693 [0.689, 0.697]", from an Estimate, stored facts or a table row."""
    estimate = Estimate.of(source)
    if sign and estimate == NO_DIFFERENCE:
        return f"0{unit}"
    value, low, high = (number(part * times, digits, sign) for part in vars(estimate).values())
    return value if value == "–" else f"{value}{unit} [{low},\u00a0{high}]"


def points(source: Any, digits: int = 1, unit: str = " points") -> str:
    """A difference of shares: "+2.4 points [+2.0, +2.8]"."""
    return interval(source, digits, sign=True, times=100, unit=unit)


def counted(size: int, noun: str) -> str:
    """ "1 film", "2,000 films", "no films"."""
    return f"{count(size) if size else 'no'} {noun}{'s' * (int(size) != 1)}"


def listing(items: Iterable[Any], last: str = "and") -> str:
    *others, final = [str(item) for item in items] or ["none"]
    return f"{', '.join(others)} {last} {final}" if others else final


def quoted(text: str) -> str:
    return f"“{text}”"


def verdict(scores: Scores, model: str, other: str, metric: str) -> str:
    if scores.difference(model, other, metric) == NO_DIFFERENCE:
        return "ties with"
    return VERDICTS[scores.advantage(model, other, metric)]


def by_sign(source: Any, above: str, below: str, unclear: str) -> str:
    """One of three wordings, as the interval lies above zero, below it or across it."""
    return {1: above, -1: below, 0: unclear}[Estimate.of(source).sign]


def table(label: str, caption: str, header: Sequence[str], rows: Iterable[Sequence[Any]]) -> Markdown:
    """A table to cite as @tbl-<label>. Cells and caption are text; columns of numbers are set right."""
    cells = [[str(name) for name in header], *([_cell(value) for value in row] for row in rows)]
    columns = list(zip(*cells, strict=True))
    numeric = [
        all(re.match(r"[−+–<]?(\d[\d.,]*([ %×]|$)|$)", cell) for cell in column[1:]) for column in columns
    ]
    widths = _widths(columns)
    rule = [
        "-" * width + ":" if right else ":" + "-" * width
        for width, right in zip(widths, numeric, strict=True)
    ]
    lines = [[escape(cell) for cell in row] for row in cells]
    body = "\n".join("| " + " | ".join(line) + " |" for line in [lines[0], rule, *lines[1:]])
    shares = [math.floor(100 * width / sum(widths)) for width in widths]
    return Markdown(f'\n{body}\n\n: {escape(caption)} {{#tbl-{label} tbl-colwidths="{shares}"}}\n')


def scores_table(
    label: str, caption: str, scores: Scores, models: Sequence[str], metrics: Sequence[str], digits: int = 3
) -> Markdown:
    """One row a model and one column a metric, with intervals. Models that were left out are skipped."""
    rows = [
        [name_of(model)]
        + [
            interval(scores.get(model, metric), digits) if scores.has(model, metric) else "–"
            for metric in metrics
        ]
        for model in models
        if model in scores
    ]
    return table(label, caption, ["Model", *map(name_of, metrics)], rows)


def records(frame: pd.DataFrame) -> list[dict[str, Any]]:
    """Rows as dictionaries. Parquet returns a cell's list as an array, which Jinja cannot test for truth."""
    rows = frame.to_dict("records")
    return [
        {key: cell.tolist() if isinstance(cell, np.ndarray) else cell for key, cell in row.items()}
        for row in rows
    ]


def _cell(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:g}" if isinstance(value, float) else str(value)


def _widths(columns: list[tuple[str, ...]]) -> list[int]:
    """Each column gets room for its longest word; what is left goes to those with more to say."""
    least = [
        max(len(word) for cell in column for word in textwrap.wrap(cell, 1, break_long_words=False) or [""])
        + 3
        for column in columns
    ]
    least = [min(width, LONGEST_WORD + 3) for width in least]
    wanted = [
        max(0, max(map(len, column[1:]), default=0) + 3 - low)
        for column, low in zip(columns, least, strict=True)
    ]
    share = min(1, max(0, TABLE_WIDTH - sum(least)) / max(1, sum(wanted)))
    return [low + round(more * share) for low, more in zip(least, wanted, strict=True)]


FILTERS = (number, count, counted, percent, interval, points, listing, quoted, by_sign, records, name_of)
FUNCTIONS = (verdict, table, scores_table)

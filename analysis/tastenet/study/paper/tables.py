"""A table of the manuscript, as Markdown for the page and as CSV and LaTeX files beside it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from string import ascii_lowercase

import pandas as pd

from tastenet.evaluation.bootstrap import Estimate
from tastenet.spreadsheet import as_text
from tastenet.study.paper.markup import LONGEST_WORD, NO_VALUE, Markdown, Printed, escape

TABLE_WIDTH = 116  # characters that fit across the PDF page
NARROW_TABLE = 90  # a table of fewer characters than this is not stretched across the page
LATEX = str.maketrans(
    {mark: f"\\{mark}" for mark in "#$%&_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "[": "{[}", "]": "{]}", "*": "{*}", "\n": " "}
    | {"−": "$-$", "≤": r"$\le$", "≥": r"$\ge$", "→": r"$\to$", "\u00a0": "~"}
)


@dataclass(frozen=True)
class Table:
    """Cited as @tbl-<name>. The rows at the places in `bold` stand out, and those in `failed` are marked."""

    name: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    bold: Collection[int] = ()
    failed: Collection[int] = ()
    notes: Sequence[str] = ()

    def markdown(self, caption: str) -> Markdown:
        """Columns of numbers are set right. The notes follow, lettered, one to a line."""
        widths = _widths(list(zip(self.header, *self.rows, strict=True)))
        rule = [
            "-" * width + ":" if right else ":" + "-" * width
            for width, right in zip(widths, self._numeric(), strict=True)
        ]
        rows = [[self._styled(place, cell) for cell in row] for place, row in enumerate(self.rows)]
        body = "\n".join(f"| {' | '.join(line)} |" for line in [[*map(escape, self.header)], rule, *rows])
        shares = [math.floor(100 * width / max(sum(widths), NARROW_TABLE)) for width in widths]
        notes = "".join(
            f"**({letter})**\u00a0{escape(note)}\n\n"
            for letter, note in zip(ascii_lowercase, self.notes, strict=False)
        )
        table = f'\n{body}\n\n: {escape(caption)} {{#tbl-{self.name} tbl-colwidths="{shares}"}}\n'
        return Markdown(table + f"\n::: {{.notes typst:text:size=8.5pt}}\n{notes}:::\n" * bool(notes))

    def frame(self) -> pd.DataFrame:
        """Numbers as numbers, with the ends of an interval in columns of their own."""
        columns: dict[str, list[object]] = {}
        for place, name in enumerate(self.header):
            values = [_value(row[place]) for row in self.rows]
            columns[name] = [value.value if isinstance(value, Estimate) else value for value in values]
            if any(isinstance(value, Estimate) for value in values):
                for end in ("low", "high"):
                    columns[f"{name}, {end}"] = [getattr(value, end, None) for value in values]
        return pd.DataFrame(columns)

    def latex(self) -> str:
        header, *rows = (
            " & ".join(cell.translate(LATEX) for cell in row) + r" \\" for row in [self.header, *self.rows]
        )
        columns = "".join("r" if right else "l" for right in self._numeric())
        lines = [rf"\begin{{tabular}}{{{columns}}}", r"\toprule", header, r"\midrule", *rows, r"\bottomrule"]
        return "\n".join([*lines, r"\end{tabular}", ""])

    def save(self, folder: Path) -> None:
        save_listing(self.frame(), folder / f"{self.name}.csv")
        (folder / f"{self.name}.tex").write_text(self.latex(), encoding="utf-8")

    def _numeric(self) -> list[bool]:
        return [
            all(isinstance(row[place], Printed) or row[place] in ("", NO_VALUE) for row in self.rows)
            for place in range(len(self.header))
        ]

    def _styled(self, row: int, cell: str) -> str:
        text = escape(cell).strip()
        if text and row in self.failed:
            return f'[**{text}**]{{.failed typst:text:fill="rgb(166, 61, 0)"}}'
        return f"**{text}**" if text and row in self.bold else text


def save_listing(table: pd.DataFrame, file: Path) -> None:
    safe = table.astype(object).map(as_text).rename(columns=as_text)
    safe.infer_objects().to_csv(file, index=False, float_format="%.6g")


def _value(cell: str) -> object:
    return cell.value if isinstance(cell, Printed) else None if cell == NO_VALUE else cell


def _widths(columns: list[tuple[str, ...]]) -> list[int]:
    """Each column gets room for its longest word or number; what is left goes to those with more to say."""
    least = [
        3 + min(LONGEST_WORD, max(len(word) for cell in column for word in _unbroken(cell)))
        for column in columns
    ]
    wanted = [max(0, max(map(len, column)) + 3 - low) for column, low in zip(columns, least, strict=True)]
    share = min(1, max(0, TABLE_WIDTH - sum(least)) / max(1, sum(wanted)))
    return [low + round(more * share) for low, more in zip(least, wanted, strict=True)]


def _unbroken(cell: str) -> list[str]:
    return [cell] if isinstance(cell, Printed) else cell.split(" ")

"""Any file or DataFrame of rows and columns as a grid."""

import re
from dataclasses import dataclass, field, replace
from mmap import ACCESS_READ, mmap
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from tastenet.data.archive import Archive
from tastenet.data.own.delimited import Text, as_utf8, read_delimited
from tastenet.data.own.formats import frame_columns, read_json, read_parquet, read_workbook
from tastenet.data.own.limits import check_size
from tastenet.data.own.settings import ReadingSettings, setting
from tastenet.data.own.values import as_text, filled
from tastenet.errors import InputError

UNREAD_FORMATS = {
    rb"\xd0\xcf\x11\xe0": "an old or password-protected workbook. Save it as xlsx or CSV",
    rb"\x1f\x8b": "compressed. Unpack it first",
    rb"%PDF|\s*<([?!]|html)": "a document, not a table. Give a CSV, xlsx, JSON or Parquet file",
}


@dataclass(frozen=True)
class Cells:
    """Columns, with each row's number in the file. Only text files have a `separator`.

    Parquet, JSON and DataFrames have `names` and typed columns. Others are trimmed text with no empty row
    or column, and `numbers` says where each column stood. `notes` gathers what the user should be told.
    """

    path: Path
    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    separator: str = ""
    names: tuple[str, ...] | None = None
    numbers: tuple[int, ...] = ()
    notes: list[str] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self, limit: int | None = None) -> list[tuple[str, ...]]:
        return list(zip(*(as_text(column[:limit]).to_pylist() for column in self.columns), strict=True))

    def below(self, row: int) -> "Cells":
        return replace(self, columns=[column[row:] for column in self.columns], lines=self.lines[row:])

    def keep(self, rows: np.ndarray) -> "Cells":
        if rows.all():
            return self
        mask = pa.array(rows)
        return replace(self, columns=[column.filter(mask) for column in self.columns], lines=self.lines[rows])

    def select(self, places: list[int]) -> "Cells":
        columns = [self.columns[place] for place in places]
        return replace(self, columns=columns, numbers=tuple(map(self.number, places)))

    def number(self, place: int) -> int:
        return self.numbers[place] if self.numbers else place + 1

    def has_text(self, place: int) -> bool:
        return bool(filled(self.columns[place][:100]).any() or filled(self.columns[place]).any())

    def line(self, row: int) -> str:
        return f"{'line' if self.separator else 'row'} {self.lines[row]}"

    def fault(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}, {self.line(row)}: {cause}")

    def note(self, kind: str, sentence: str) -> None:
        self.notes.append(f"{kind} in {self.path.name}: {sentence}")


def frame_cells(frame: pd.DataFrame, name: Path) -> Cells:
    columns, names = frame_columns(frame)
    return Cells(name, columns, np.arange(1, len(frame) + 1, dtype=np.int32), names=names)


def read_cells(path: Path, settings: ReadingSettings, member: str = "ratings.csv") -> Cells:
    """The format is told by the content, whatever the file is called. Of a zip, `member` is read."""
    if not path.is_file():
        raise InputError(f"{path} is not a file." if path.exists() else f"{path} does not exist.")
    check_size(path, "bytes", path.stat().st_size)
    with path.open("rb") as stream:
        start = stream.read(100)
        mapped = mmap(stream.fileno(), 0, access=ACCESS_READ) if start else start
    for signature, advice in UNREAD_FORMATS.items():
        if re.match(signature, start):
            raise InputError(f"{path} is {advice}.")
    if start.startswith(b"PAR1"):
        return frame_cells(read_parquet(path), path)
    if not start.startswith(b"PK\x03\x04"):
        return _text_cells(path, mapped, settings)
    archive = Archive(path)
    if "[Content_Types].xml" in archive:
        columns, sheet = read_workbook(path, settings.sheet)
        cells = _occupied(path, list(map(as_text, columns)), "")
        if sheet and not settings.sheet:
            cells.note(
                "Guessed", f"the table is on the sheet {sheet!r}. If not, set {setting('sheet', 'NAME')}."
            )
        return cells
    if member not in archive:
        raise InputError(
            f"{path} is neither an xlsx workbook nor a zip with a {member}. Give the table itself."
        )
    check_size(path, "bytes", archive.size(member))
    with archive.open(member) as packed:
        return _text_cells(path, packed.read(), settings)


def _text_cells(path: Path, data: Text, settings: ReadingSettings) -> Cells:
    data, guessed = as_utf8(path, data, settings.encoding)
    if re.match(rb'\s*(\{\s*"|\[\s*[{\[])', data[:100]):
        return frame_cells(read_json(path, data[:]), path)
    cells = _occupied(path, *read_delimited(path, data, settings.separator))
    if guessed:
        cells.note(
            "Guessed", f"the text is Windows-1252. If names look wrong, set {setting('encoding', 'NAME')}."
        )
    return cells


def _occupied(path: Path, columns: list[pa.ChunkedArray], separator: str) -> Cells:
    cells = Cells(
        path, columns, np.arange(1, len(columns[0]) + 1 if columns else 0, dtype=np.int32), separator
    )
    cells = cells.select([place for place in range(len(columns)) if cells.has_text(place)])
    if not cells.columns:
        raise InputError(f"{path} is empty.")
    occupied = np.zeros(len(cells), bool)
    for column in cells.columns:
        if not occupied.all():
            occupied |= filled(column)
    return cells.keep(occupied)

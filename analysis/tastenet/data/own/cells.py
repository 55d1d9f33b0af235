"""Any file of rows and columns as a grid of text, so that every format is understood by the same rules."""

import zipfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tastenet.data.archive import Archive
from tastenet.data.own.binary import _array_text, read_parquet, read_workbook
from tastenet.data.own.delimited import read_delimited
from tastenet.data.own.limits import check_size
from tastenet.data.own.settings import ReadingSettings
from tastenet.errors import InputError

PADDING = " \t\r\n\u00a0\u202f\u200b\ufeff\x1a"
UNREAD_FORMATS = {
    b"\xd0\xcf\x11\xe0": "an old or password-protected workbook. Save it as xlsx or CSV",
    b"\x1f\x8b": "compressed. Unpack it first",
    b"%PDF": "a PDF, not a table. Give a CSV, xlsx or Parquet file",
}


@dataclass(frozen=True)
class Cells:
    """Columns of trimmed text, with no empty row. `lines` holds each row's number in the file.

    Only text files have a `separator`. `sheet` names a workbook's sheet, unless it is the first.
    """

    path: Path
    columns: list[pa.ChunkedArray]
    lines: np.ndarray
    separator: str = ""
    sheet: str | None = None

    def __len__(self) -> int:
        return len(self.lines)

    def rows(self, limit: int | None = None) -> list[tuple[str, ...]]:
        return list(zip(*(column[:limit].to_pylist() for column in self.columns), strict=True))

    def below(self, row: int) -> "Cells":
        return replace(self, columns=[column[row:] for column in self.columns], lines=self.lines[row:])

    def keep(self, rows: np.ndarray) -> "Cells":
        if rows.all():
            return self
        mask = pa.array(rows)
        return replace(self, columns=[column.filter(mask) for column in self.columns], lines=self.lines[rows])

    def fault(self, row: int, cause: str) -> InputError:
        return InputError(f"{self.path}, line {self.lines[row]}: {cause}")


@dataclass(frozen=True)
class Frame:
    """A DataFrame, and what messages call it."""

    frame: pd.DataFrame
    name: str

    def __str__(self) -> str:
        return self.name


def read_cells(path: Path, settings: ReadingSettings) -> Cells:
    """The format is told by the content, whatever the file is called. Of a zip, ratings.csv is read."""
    columns, separator, sheet = _read_columns(path, settings)
    occupied = np.zeros(len(columns[0]) if columns else 0, bool)
    kept = []
    while columns:
        column = pc.utf8_trim(columns.pop(0), PADDING)
        has_text = filled(column)
        occupied |= has_text
        if has_text.any():
            kept.append(column)
    if not kept:
        raise InputError(f"{path} is empty.")
    return Cells(path, kept, np.arange(1, len(occupied) + 1, dtype=np.int32), separator, sheet).keep(occupied)


def filled(column: pa.ChunkedArray) -> np.ndarray:
    return pc.binary_length(column).to_numpy() > 0


def _read_columns(path: Path, settings: ReadingSettings) -> tuple[list[pa.ChunkedArray], str, str | None]:
    if isinstance(path, Frame):
        parts = (
            (
                pa.array([str(name)]),
                pa.chunked_array(pa.array(column)).combine_chunks()
                if isinstance(pa.array(column), pa.ChunkedArray)
                else pa.array(column),
            )
            for name, column in path.frame.items()
        )
        return [pa.chunked_array([name, _array_text(values)]) for name, values in parts], "", None
    if not path.is_file():
        raise InputError(f"{path} is not a file." if path.exists() else f"{path} does not exist.")
    check_size(path, "bytes", path.stat().st_size)
    with path.open("rb") as stream:
        signature = stream.read(4)
    for start, advice in UNREAD_FORMATS.items():
        if signature.startswith(start):
            raise InputError(f"{path} is {advice}.")
    if signature == b"PAR1":
        return read_parquet(path), "", None
    if signature != b"PK\x03\x04":
        return *read_delimited(path, path.read_bytes, settings), None
    archive = Archive(path)
    if "[Content_Types].xml" in archive:
        columns, sheet = read_workbook(path, settings.sheet)
        return columns, "", sheet
    with zipfile.ZipFile(path) as members:
        check_size(path, "bytes", sum(member.file_size for member in members.infolist()))
    if "ratings.csv" not in archive:
        raise InputError(
            f"{path} is neither an xlsx workbook nor a zip with a ratings.csv. Give the table itself."
        )
    with archive.open("ratings.csv") as stream:
        return *read_delimited(path, stream.read, settings), None

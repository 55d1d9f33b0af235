"""Workbooks, Parquet, JSON and DataFrames, each through its library."""

import json
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tastenet.data.own.delimited import as_columns
from tastenet.data.own.ids import spell_id
from tastenet.data.own.limits import check_size
from tastenet.data.own.settings import setting
from tastenet.errors import InputError


def read_workbook(path: Path, wanted: str | None) -> tuple[list[pa.ChunkedArray], str | None]:
    """The sheet asked for, or else the first visible one that holds a table; its name unless it is first."""
    import openpyxl

    with (
        _explained(path, "xlsx workbook"),
        path.open("rb") as stream,
        warnings.catch_warnings(action="ignore"),
    ):
        with zipfile.ZipFile(stream) as archive:
            check_size(path, "bytes of unpacked workbook", sum(part.file_size for part in archive.infolist()))
        sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False).worksheets
        longest: tuple[list[list[str]], str | None] = ([], None)
        for sheet in _candidates(path, sheets, wanted):
            rows, name = _sheet_rows(path, sheet), None if sheet is sheets[0] else sheet.title
            if sum(sum(map(bool, row)) > 2 for row in rows[:100]) > 1:
                return as_columns(rows), name
            longest = max(longest, (rows, name), key=lambda pair: sum(map(any, pair[0])))
        return as_columns(longest[0]), longest[1]


def _candidates(path: Path, sheets: list[Any], wanted: str | None) -> list[Any]:
    if wanted is None:
        return [sheet for sheet in sheets if sheet.sheet_state == "visible"]
    named = {str(place): sheet for place, sheet in enumerate(sheets, 1)}
    named |= {sheet.title: sheet for sheet in sheets}
    if wanted not in named:
        titles = ", ".join(repr(sheet.title) for sheet in sheets)
        raise InputError(f"{path} has no sheet {wanted!r}, only {titles}. Set {setting('sheet', 'NAME')}.")
    return [named[wanted]]


def _sheet_rows(path: Path, sheet: Any) -> list[list[str]]:
    sheet.reset_dimensions()  # the declared size is often wrong, and may be vast
    rows, width, letters = [], 1, 0
    for values in sheet.iter_rows(values_only=True):
        cells = (spell_id(cell) if isinstance(cell, float) and abs(cell) < 2**53 else cell for cell in values)
        rows.append(["" if cell is None else str(cell) for cell in cells])
        width, letters = max(width, len(values)), letters + sum(map(len, rows[-1]))
        check_size(path, "cells of workbook", len(rows) * width)
        check_size(path, "bytes of unpacked workbook", letters)
    return rows


def read_parquet(path: Path) -> pd.DataFrame:
    """Sizes are checked before anything is expanded, and repeated text stays in its dictionary."""
    import pyarrow.parquet as pq

    with _explained(path, "Parquet file"):
        layout = pq.read_metadata(path)
        check_size(path, "rows", layout.num_rows)
        check_size(path, "columns", layout.num_columns)
        groups = [layout.row_group(number) for number in range(layout.num_row_groups)]
        parts = [group.column(number) for group in groups for number in range(layout.num_columns)]
        check_size(path, "cells", sum(part.num_values for part in parts))
        check_size(path, "bytes", sum(part.total_uncompressed_size for part in parts))
        with pq.ParquetFile(path, read_dictionary=[part.path_in_schema for part in parts]) as file:
            table = file.read()
        check_size(path, "bytes", sum(_expanded_bytes(chunk) for column in table for chunk in column.chunks))
        return table.to_pandas(types_mapper=pd.ArrowDtype)


def _expanded_bytes(values: pa.Array) -> int:
    if hasattr(values, "offsets"):  # lists
        return _expanded_bytes(values.flatten())
    if pa.types.is_dictionary(values.type):
        return pc.sum(pc.binary_length(values.dictionary.cast(pa.string())).take(values.indices)).as_py() or 0
    return values.nbytes


def read_json(path: Path, data: bytes) -> pd.DataFrame:
    """An array of objects, or an object on each line."""
    import pyarrow.json

    with _explained(path, "JSON file"):
        if data.lstrip()[:1] == b"[":
            return pd.json_normalize(json.loads(data))
        return pyarrow.json.read_json(pa.BufferReader(data)).to_pandas(types_mapper=pd.ArrowDtype)


def frame_columns(frame: pd.DataFrame) -> tuple[list[pa.ChunkedArray], tuple[str, ...]]:
    """The columns and their names. An index comes first, unless it only numbers the rows."""
    names = list(map(spell_id, frame.columns))
    columns = [values for _, values in frame.items()]
    for level, name in reversed([*enumerate(frame.index.names)]):
        index = frame.index.get_level_values(level)
        if len(index) and name not in names and (name or not pd.api.types.is_integer_dtype(index)):
            names, columns = [str(name or ""), *names], [index.to_series(), *columns]
    bare = names == list(map(str, range(len(names))))  # as pandas names the columns of an array
    return list(map(_column, columns)), tuple("" if bare else name for name in names)


def _column(values: pd.Series) -> pa.ChunkedArray:
    try:
        column = pa.table([pa.array(values, from_pandas=True)], [""])[0]
        kind = column.type
        if hasattr(kind, "value_field") and not pa.types.is_nested(kind.value_type):  # lists, as of genres
            return pc.binary_join(column.cast(pa.list_(pa.string())), "|")
        if pa.types.is_nested(kind):
            return pa.chunked_array([pa.repeat("", len(column))])
        column[:1].cast(pa.string())
        return column
    except (pa.ArrowException, OverflowError):  # Python objects of several types, or with no text in Arrow
        return pa.chunked_array([[spell_id(value) if pd.notna(value) is True else "" for value in values]])


@contextmanager
def _explained(path: Path, kind: str) -> Iterator[None]:
    try:
        yield
    except (InputError, MemoryError):
        raise
    except Exception as error:  # the libraries raise nearly anything on a damaged file
        cause = str(error).partition("\n")[0][:100]
        raise InputError(f"{path} is not a readable {kind} ({cause}). Save it again.") from error

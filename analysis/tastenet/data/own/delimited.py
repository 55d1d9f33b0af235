"""Delimited text as columns."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice, zip_longest
from mmap import mmap

import numpy as np
import pyarrow as pa
import pyarrow.csv
from charset_normalizer import from_bytes

from tastenet.data.blocks import in_blocks
from tastenet.data.own.limits import check_size
from tastenet.data.own.settings import SEPARATORS, setting
from tastenet.data.own.values import as_text
from tastenet.errors import InputError

type Text = bytes | mmap  # mapping a large file saves copying it
# In order of preference: by its own scores the library takes some short UTF-8 for Windows-1252.
ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252"]
SAMPLE_BYTES = 2**20
SAMPLE_ROWS = 200
BLOCK_BYTES = 2**18  # for each column: small blocks stay in the processor's cache, but each makes a chunk
LONGEST_ROW = 2**23
UNIT_SEPARATOR = "\x1f"  # stands in for "::", since Arrow splits on one character


def as_utf8(path: object, data: Text, encoding: str | None) -> tuple[Text, bool]:
    """The text, and whether it was taken for Windows-1252 because it is not Unicode."""
    guessed = False
    try:
        if encoding:
            data = str(data, encoding).encode(errors="replace")
        elif np.frombuffer(data, np.uint8).max(initial=0) >= 128:
            readings = from_bytes(
                data[:], cp_isolation=ENCODINGS, threshold=np.inf, preemptive_behaviour=False
            )
            best = min(readings, key=lambda reading: ENCODINGS.index(reading.encoding))
            data, guessed = str(best).encode(errors="replace"), best.encoding == "cp1252"
    except ValueError:
        raise InputError(
            f"{path} is not text in {encoding or 'UTF-8, UTF-16 or Windows-1252'}. "
            f"If it is a table, set {setting('encoding', 'NAME')}."
        ) from None
    if data.find(b"\0") >= 0:
        raise InputError(
            f"{path} has a zero byte, so it is damaged or not text. If it is UTF-16 with no byte-order mark, "
            f"set {setting('encoding', 'utf-16-le')}."
        )
    return data[3:] if data[:3] == "\ufeff".encode() else data, guessed


def read_delimited(path: object, data: Text, separator: str | None) -> tuple[list[pa.ChunkedArray], str]:
    """Columns of trimmed text, with a row for every line, and the separator."""
    declared = re.match(rb'"?sep=([\t -!#-~])"?(?=[\r\n])', data)  # Excel's hint
    if declared:
        data, separator = data[declared.end() :], separator or declared[1].decode()
    separator = separator or _find_separator(data[:SAMPLE_BYTES])
    data, mark, quoted = _prepared(data, separator)
    widths = _widths(data[:SAMPLE_BYTES], mark, quoted)
    width = widths.most_common(1)[0][0] if widths else 1
    check_size(path, "columns", width)
    rows = max(_count(data, "\n"), _count(data, "\r"))
    check_size(path, "rows", rows)
    check_size(path, "cells", rows * width)
    return list(map(_trimmed, _split(path, data, mark, quoted, width))), separator


def as_columns(rows: Sequence[Sequence[str]]) -> list[pa.ChunkedArray]:
    return [pa.chunked_array([column], pa.string()) for column in zip_longest(*rows, fillvalue="")]


def _trimmed(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Padding is a space, a control character or not ASCII: as signed bytes, all are 32 or less."""
    lowest = (np.frombuffer(part.buffers()[2], np.int8).min(initial=127) for part in column.chunks)
    parts = [as_text(part) if low <= 32 else part for part, low in zip(column.chunks, lowest, strict=True)]
    return pa.chunked_array(parts, pa.string())


def _count(data: Text, letter: str) -> int:
    """Several times faster than bytes.count."""
    codes = np.frombuffer(data if data.find(letter.encode()) >= 0 else b"", np.uint8)
    return sum(in_blocks(lambda part: int(np.count_nonzero(codes[part] == ord(letter))), len(codes)))


def _prepared(data: Text, separator: str) -> tuple[Text, str, bool]:
    """The text, its one-character separator and whether quotes enclose cells (in .dat files they do not)."""
    if separator == "::":
        return data[:].replace(b"::", UNIT_SEPARATOR.encode()), UNIT_SEPARATOR, False
    if separator == " ":
        return re.sub(rb"(?m)^ +| +(?= |\r?$)", b"", data), " ", True
    if separator != "\t" and f'{separator} "'.encode() in data[:SAMPLE_BYTES]:
        data = re.sub(rf'("[^"]*")|({re.escape(separator)}) +(?=")'.encode(), rb"\1\2", data)
    return data, separator, True


def _rows(text: str, mark: str, quoted: bool) -> Iterator[list[str]]:
    return csv.reader(io.StringIO(text, newline=""), delimiter=mark, quotechar='"' if quoted else None)


def _widths(sample: Text, mark: str, quoted: bool) -> Counter[int]:
    widths: Counter[int] = Counter()
    try:
        for row in islice(filter(None, _rows(str(sample, errors="ignore"), mark, quoted)), SAMPLE_ROWS):
            widths[len(row)] += 1
    except csv.Error:
        pass  # an overlong cell: the rows before it will do
    return widths


def _find_separator(sample: bytes) -> str:
    """The rarest mark that parts most rows. Commas also occur in titles and numbers, so they come late."""
    shares, sample = {}, b"".join(sample.splitlines(keepends=True)[: 5 * SAMPLE_ROWS])
    for separator in SEPARATORS.values():
        widths = _widths(*_prepared(sample, separator))
        parted = [count for width, count in widths.items() if width > 1]
        shares[separator] = (sum(parted) / max(widths.total(), 1), max(parted, default=0))
    spaces = shares.pop(" ")
    most = max(share for share, _ in shares.values())
    if most < 0.5 and spaces[0] > most:
        return " "
    likely = [mark for mark, (share, _) in shares.items() if share >= 0.6 * most and share] or [","]
    if likely[0] == "|" and shares[","] >= shares["|"] and sample.count(b",") > sample.count(b"|"):
        return ","  # the bars are inside a list of genres
    better = [mark for mark in likely if min(np.subtract(shares[mark], shares[likely[0]])) > 0]
    return better[0] if better and likely[0] in "|;" else likely[0]


def _split(path: object, data: Text, mark: str, quoted: bool, width: int) -> list[pa.ChunkedArray]:
    """Arrow reads the rows of the usual width. The others are padded and put back in their places."""
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    names = [str(place) for place in range(width)]
    # Most large files have quotes in their first line alone, and are read faster for it.
    header = re.split(rb"[\r\n]", data[:SAMPLE_BYTES], maxsplit=1)[0]

    def parse(*, evenly: bool) -> list[pa.ChunkedArray]:
        block = min(width * BLOCK_BYTES, LONGEST_ROW) if evenly else LONGEST_ROW
        return pyarrow.csv.read_csv(
            pa.BufferReader(data if data[-1:] == b"\n" else data[:] + b"\n"),
            # Only a single thread knows the number of an odd row.
            pyarrow.csv.ReadOptions(column_names=names, use_threads=evenly, block_size=block),
            pyarrow.csv.ParseOptions(
                delimiter=mark,
                quote_char=quoted and '"',
                newlines_in_values=quoted and data.find(b'"', len(header)) >= 0,
                ignore_empty_lines=False,
                invalid_row_handler=None if evenly else set_aside,
            ),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.string()), check_utf8=False),
        ).columns

    try:
        try:
            columns = parse(evenly=True)
        except pa.ArrowInvalid:
            columns = parse(evenly=False)
        odd_rows = [next(_rows(text, mark, quoted), []) for text in odd.values()]
    except (pa.ArrowInvalid, csv.Error) as error:
        raise InputError(f"{path} has a quote that is never closed, or an endless line.") from error
    usual = len(columns[0])
    total = usual + len(odd)
    if odd:
        widest = max(width, *map(len, odd_rows))
        check_size(path, "columns", widest)
        check_size(path, "cells", total * widest)
        columns += [pa.chunked_array([pa.repeat("", usual)])] * (widest - width)
        odd_rows[0] += [""] * (widest - len(odd_rows[0]))
        order = np.insert(np.arange(usual), np.array([*odd]) - np.arange(len(odd)), np.arange(usual, total))
        parts = zip(columns, as_columns(odd_rows), strict=True)
        columns = [pa.chunked_array([*most.chunks, *rest.chunks]).take(order) for most, rest in parts]
    unclosed = [row + 1 for row, text in odd.items() if "\n" in text and text.count('"') % 2]
    suspect = unclosed or any(column[-1].as_py().endswith("\n") for column in columns)
    if quoted and suspect and _count(data, '"') % 2:
        raise InputError(f"{path}, line {min(unclosed, default=total)}: a quote is never closed.")
    return columns

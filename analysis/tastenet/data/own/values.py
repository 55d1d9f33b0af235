"""Ids and numbers from columns. Typed columns stay typed, and each distinct text is read once."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tastenet.data.blocks import by_block, present, take
from tastenet.data.own.ids import SAVED_AS_FLOAT
from tastenet.data.own.settings import ReadingSettings, setting
from tastenet.errors import InputError

BLANKS = frozenset([
    "", "na", "n/a", "n.a.", "n.a", "#n/a", "<na>", "nan", "nat", "null", "(null)", "none", "nil", "\\n", "?",
    "??", "-", "--", "---", "–", "—", ".", "missing", "unknown", "unrated", "not rated", "unseen", "not seen",
    "(blank)", "#div/0!", "#value!", "#ref!", "#null!",
])  # fmt: skip
PLAIN_NUMBER = r"^-?\d+(\.\d+)?([eE][-+]?\d+)?$"
GROUPED = "[1-9][0-9]{0,2}([,. '’\u00a0\u202f][0-9]{3})+"
WORDS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0}
PADDING = " \t\r\n\u00a0\u202f\u200b\ufeff\x1a"
LARGEST = 1e30  # fits a float32


def is_numeric(column: pa.ChunkedArray) -> bool:
    return pa.types.is_integer(column.type) or pa.types.is_floating(column.type)


def as_text(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Trimmed, and empty where a value is missing."""
    return pc.utf8_trim(column.cast(pa.string()), PADDING).fill_null("")


def filled(column: pa.ChunkedArray) -> np.ndarray:
    return by_block(lambda rows: pc.binary_length(column[rows]).to_numpy() > 0, len(column), bool)


def distinct(column: pa.ChunkedArray) -> tuple[np.ndarray, pa.Array]:
    """Each row's place in a list of the column's texts, and that list."""
    coded = pa.types.is_dictionary(column.type)  # if so, each chunk has a list of its own
    encoded = column.unify_dictionaries() if coded else column.dictionary_encode()
    parts = encoded.chunks or [encoded.combine_chunks()]
    values = parts[0].dictionary
    if pa.types.is_floating(values.type):
        with suppress(pa.ArrowInvalid):  # Arrow would write a long id as 1.2e+11
            values = pc.if_else(pc.less(pc.abs(values), 2.0**53), values, np.inf).cast(pa.int64())
    codes = np.concatenate([part.indices.cast(pa.int32()).fill_null(len(values)) for part in parts])
    return codes, pa.concat_arrays([as_text(values), pa.array([""])])


def cast(column: pa.ChunkedArray, dtype: type | str) -> np.ndarray | None:
    """None unless every cell is of that type or missing."""
    kind = pa.from_numpy_dtype(np.dtype(dtype))
    try:
        column[:1000].cast(kind)  # a failing cast is slow, so it is tried on a few rows first
        if column.type == kind or column.null_count:
            return column.cast(kind).to_numpy()
        return by_block(lambda rows: column[rows].cast(kind).to_numpy(), len(column), np.dtype(dtype))
    except pa.ArrowException:
        return None


def is_blank(text: str) -> bool:
    return text.casefold() in BLANKS


def number(text: str, decimal: str | None = None) -> float:
    """Reads 3.5, 3,5, 3½, ★★★½, "4 stars", "4/5" (as 4) and 80%. Anything else is NaN."""
    if stars := re.fullmatch(r"([★⭐*]*)☆*(½?)", text.replace("\ufe0f", "")):
        return len(stars[1]) + len(stars[2]) / 2 or np.nan
    text = unicodedata.normalize("NFKC", re.sub(r"(?<=\d) ?(½|(?<= )1/2$)", ".5", text)).casefold()
    text = re.sub(r"\s*((/|out of)\s*([4-9]|[1-9]\d|100))?\s*(stars?|[★⭐*%])?$", "", text[:60]).lstrip("'")
    text = re.sub("^[−–]", "-", text)
    if re.fullmatch(r"[-+]?\d{1,3}([ '’]\d{3})+([.,]\d+)?", text):
        text = re.sub("[ '’]", "", text)
    if decimal is None:
        decimal = (
            "comma"
            if text.count(".") > 1 or text.count(",") == 1 > text.count(".", text.find(","))
            else "point"
        )
    grouping, mark = ".," if decimal == "comma" else ",."
    if re.fullmatch(rf"[-+]?[1-9]\d{{0,2}}(\{grouping}\d{{3}})+(\{mark}\d+)?", text):
        text = text.replace(grouping, "")
    text = text.replace(",", ".")
    return (
        float(text) if re.fullmatch(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?", text) else WORDS.get(text, np.nan)
    )


def is_number(text: str) -> bool:
    return not np.isnan(number(text))


def mostly_numbers(texts: Sequence[str]) -> bool:
    given = [text for text in texts if not is_blank(text)]
    return 2 * sum(map(is_number, given)) > len(given)


def read_numbers(
    column: pa.ChunkedArray, settings: ReadingSettings, path: object, dtype: type = np.float64
) -> tuple[np.ndarray, np.ndarray]:
    """The numbers (NaN where there is none), and which cells are neither a number nor blank."""
    values: np.ndarray
    if is_numeric(column):
        with np.errstate(over="ignore"):
            values = np.concatenate([part.to_numpy(False) for part in column.chunks] or [[]], dtype=dtype)
        values[unreadable := np.isinf(values)] = np.nan
        return values, unreadable
    if (whole := _whole_numbers(column)) is not None:
        return whole.astype(dtype), np.zeros(len(whole), bool)
    codes, texts = distinct(column)
    decimal = settings.decimal or _decimal_mark(texts, path)
    plain = pc.match_substring_regex(texts, r"^-?\d+$" if decimal == "comma" else PLAIN_NUMBER).to_numpy(
        False
    )
    values, unreadable = np.full(len(texts), np.nan), np.zeros(len(texts), bool)
    values[plain] = texts.filter(plain).cast(pa.float64()).to_numpy()
    others = texts.filter(~plain).to_pylist()
    values[~plain] = [number(text, decimal) for text in others]
    blanks = BLANKS | {text.casefold() for text in settings.missing}
    unreadable[~plain] = [text.casefold() not in blanks for text in others]
    unreadable[plain] = True
    values[np.abs(values) > LARGEST] = np.nan
    unreadable &= np.isnan(values)
    unreadable = take(unreadable, codes) if unreadable.any() else np.zeros(len(codes), bool)
    return take(values.astype(dtype), codes), unreadable


def _decimal_mark(texts: pa.Array, path: object) -> str | None:
    """One mark holds for a whole column: 2,5 shows that 1.250 is over a thousand. None if it has both."""
    marked = texts.filter(pc.match_substring_regex(texts, r"^-?\d[\d., \xa0\x{202f}]*[.,]\d+$"))
    unclear = pc.match_substring_regex(marked, r"^-?[1-9]\d{0,2}(,\d{3})+$|^-?[1-9]\d{0,2}(\.\d{3})+$")
    marks = pc.unique(pc.replace_substring_regex(marked.filter(pc.invert(unclear)), r".*([.,])\d+$", r"\1"))
    commas = marked.filter(pc.match_substring_regex(marked, r"^[^,]*,\d+$"))
    if len(commas) and not len(marks):
        raise InputError(
            f"{path}: in {shown(commas[0].as_py())} the comma may mark decimals or thousands. "
            f"Set {setting('decimal', 'comma')} or {setting('decimal', 'point')}."
        )
    return {",": "comma", ".": "point"}[marks[0].as_py()] if len(marks) == 1 else None


def same_spelling(labels: pd.Series) -> pd.Series:
    """Labels that differ only in case, spacing, Unicode form or a last full stop get their commonest form."""
    commonest = labels.value_counts().sort_index().sort_values(ascending=False, kind="stable").index
    keys = [
        " ".join(unicodedata.normalize("NFKC", label).casefold().split()).rstrip(".") for label in commonest
    ]
    return labels.map(pd.Series(commonest, commonest).groupby(np.array(keys)).transform("first")).astype(
        "str"
    )


def read_ids(column: pa.ChunkedArray, path: object) -> pd.Categorical:
    """Ids as `spell_id` spells them, and missing only where the cell is empty."""
    whole = _whole_numbers(column)
    if whole is not None and (largest := whole.max()) <= len(whole):  # marking is quicker than hashing
        used = present(whole, largest + 1)
        ids = pd.Index(pa.array(np.flatnonzero(used)).cast(pa.string()).to_pandas())
        return _coded(np.cumsum(used, dtype=np.int32) - 1, ids, whole)
    codes, texts = distinct(column if whole is None or is_numeric(column) else pa.chunked_array([whole]))
    ids = pd.Index(texts.to_pandas(), dtype="str")
    rounded = ids[ids.str.fullmatch(r"\d[.,]\d+[eE]\+\d+")]
    if len(rounded):
        raise InputError(f"{path}: the id {rounded[0]!r} was rounded. Save the column of ids as text.")
    swallowed = ids[ids.str.contains(r"\n.*[,;\t|].*[,;\t|]|[,;\t|].*\n.*[,;\t|]")]
    if len(swallowed):
        raise InputError(f"{path}: the id {shown(swallowed[0])} runs over several rows. Close its quote.")
    if ids.str.fullmatch(rf"\d{{0,3}}|{GROUPED}").all():  # a spreadsheet showed them with thousands marks
        ids = ids.str.replace(r"\D", "", regex=True)
    places, ids = ids.str.replace(SAVED_AS_FLOAT, r"\1", regex=True).where(ids != "").factorize()
    return _coded(places, ids, codes)


def _coded(places: np.ndarray, ids: pd.Index, rows: np.ndarray) -> pd.Categorical:
    """ids[places[rows]]. The few places are narrowed to pandas' type of code, not the many rows."""
    few = pd.Categorical.from_codes(places, ids, validate=False)
    return pd.Categorical.from_codes(take(few.codes, rows), dtype=few.dtype, validate=False)


def _whole_numbers(column: pa.ChunkedArray) -> np.ndarray | None:
    """None unless every cell is a plainly spelt whole number, from 0 up."""
    is_text = pa.types.is_string(column.type)
    numbers = cast(column, np.int32 if is_text else np.int64) if is_text or is_numeric(column) else None
    if numbers is None or column.null_count or not len(numbers) or numbers.min() < 0:
        return None
    if is_text:
        longest = len(str(numbers.max()))
        digits = len(numbers) + sum(np.count_nonzero(numbers >= 10**power) for power in range(1, longest))
        if digits != pc.sum(pc.binary_length(column)).as_py():
            return None  # some are spelt like 007
        if longest >= len("0xFFFFF") and not pc.all(pc.ascii_is_decimal(column)).as_py():
            return None  # Arrow reads hexadecimal, which from here on may be as short
    return numbers


def shown(text: str) -> str:
    """A user's text, quoted and short enough for a message."""
    return repr(text if len(text) <= 40 else f"{text[:37]}...")

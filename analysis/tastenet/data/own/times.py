"""Unix seconds from the usual spellings of a date or time. Times with no zone count as UTC."""

import warnings
from functools import partial

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from tastenet.data.own.settings import setting
from tastenet.data.own.values import BLANKS, cast, distinct, is_numeric, number, shown
from tastenet.errors import InputError

DAY = 86_400
SPREADSHEET_EPOCH = 25_569  # 1970-01-01 as a spreadsheet's day number
LATEST = 1e11  # seconds; anything larger counts in a finer unit
DAY_AND_MONTH = r"^(?P<first>\d{1,2})(?P<mark>[-/.]) ?(?P<second>\d{1,2})[-/.] ?(?P<year>\d{4}|\d{2})\b,?"
DATES = ("%Y-%m-%d", "%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%B %d, %Y")
CLOCKS = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")
# "mixed" reads nearly anything, but slowly.
FORMATS = ("ISO8601", *(date + clock for date in DATES for clock in CLOCKS), "mixed")


def read_times(column: pa.ChunkedArray, day_first: bool | None, path: object) -> np.ndarray:
    """Seconds, with NaN where a cell holds no time."""
    if is_numeric(column):
        return _from_numbers(column.to_numpy())
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        return column.cast(pa.timestamp("s"), safe=False).cast(pa.int64()).to_numpy()
    if pa.types.is_string(column.type):
        for dtype in (np.int64, np.float64, "datetime64[s]"):
            if (values := cast(column, dtype)) is not None:
                return _from_numbers(values) if values.dtype.kind != "M" else _since_1970(values)
    codes, texts = distinct(column)
    spellings = texts.to_pandas().str.replace("[\\s\xa0\u202f]+", " ", regex=True)
    spellings = spellings[~spellings.str.lower().isin(BLANKS)]
    numeric = spellings.str.fullmatch(r"\d+([.,]\d+)?([eE]\+?\d+)?|\d{1,3}([,. '’]\d{3})+([.,]\d+)?")
    seconds = np.full(len(texts), np.nan)
    seconds[spellings.index[numeric]] = _from_numbers(spellings[numeric].map(number).to_numpy(float))
    seconds[spellings.index[~numeric]] = _from_dates(_year_first(spellings[~numeric], day_first, path))
    return seconds[codes]


def _from_numbers(values: np.ndarray) -> np.ndarray:
    """Seconds or finer units since 1970, years, YYYYMMDD, or a spreadsheet's days. Small counts stay."""
    if values.dtype.kind == "f":
        values = np.where(np.isfinite(values), values, np.nan)
    if not len(values):
        return values
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    for least, most, spelling in ((1900, 2100, "%Y"), (19e6, 21e6, "%Y%m%d"), (19e12, 21e12, "%Y%m%d%H%M%S")):
        if least <= low and high <= most:
            dates = pd.to_datetime(
                pd.Series(values // 1).astype("Int64"), format=spelling, errors="coerce", utc=True
            )
            if dates.count() == np.isfinite(values).sum():
                return _seconds(dates)
    if low >= SPREADSHEET_EPOCH and high <= 3 * SPREADSHEET_EPOCH:
        return np.round((values - float(SPREADSHEET_EPOCH)) * DAY)
    while max(high, -low) > LATEST:
        values, low, high = values // 1000, low / 1000, high / 1000
    return values


def _year_first(dates: pd.Series, day_first: bool | None, path: object) -> pd.Series:
    """Rewrites 31/01/2024 or 1/31/24 as 2024-01-31. One order holds for the whole column."""
    ordered = dates[dates.str.match(DAY_AND_MONTH)]
    if ordered.empty:
        return dates
    parts = pc.extract_regex(pa.array(ordered), DAY_AND_MONTH)
    first, second = (pc.struct_field(parts, name).cast(pa.int8()).to_numpy() for name in ("first", "second"))
    if day_first is None:
        dotted = pc.all(pc.equal(pc.struct_field(parts, "mark"), ".")).as_py()
        day_first = bool(second.max() <= 12 and (first.max() > 12 or dotted or (first == second).all()))
        if not day_first and not first.max() <= 12 < second.max():
            raise InputError(
                f"{path}: in dates such as {shown(ordered.iloc[np.argmax(first != second)])} the day "
                "may come first or second. "
                f"Set {setting('day_first', 'true')} or {setting('day_first', 'false')}."
            )
    wrong = (second if day_first else first) > 12
    if wrong.any():
        raise InputError(
            f"{path}: {shown(ordered.iloc[np.argmax(wrong)])} is no date with the day "
            f"{'first' if day_first else 'second'}. Correct it, or change day_first (--day-first)."
        )
    text = pc.replace_substring_regex(
        pa.array(dates), DAY_AND_MONTH, r"@\4-\3-\1" if day_first else r"@\4-\1-\3"
    )
    for year, century in ((r"^@(\d{4}-)", ""), (r"^@([7-9]\d-)", "19"), (r"^@(\d\d-)", "20")):
        text = pc.replace_substring_regex(text, year, century + r"\1")
    return text.to_pandas()


def _from_dates(dates: pd.Series) -> np.ndarray:
    seconds = np.full(len(dates), np.nan)
    dated = dates.str.contains(r"\d\d\d\d|\d\W*[A-Za-z]{3,}\W*\d\d").to_numpy(bool)  # "12:30" is not today
    for spelling in FORMATS:
        left = np.isnan(seconds) & dated
        with warnings.catch_warnings(action="ignore"):
            parse = partial(pd.to_datetime, format=spelling, errors="coerce", utc=True)
            if parse(dates[left].iloc[:: max(1, left.sum() // 100)]).notna().any():
                seconds[left] = _seconds(parse(dates[left]))
    return seconds


def _seconds(dates: pd.Series) -> np.ndarray:
    return _since_1970(dates.dt.tz_localize(None).to_numpy("datetime64[s]")).astype(float)


def _since_1970(dates: np.ndarray) -> np.ndarray:
    seconds, missing = dates.view(np.int64), np.isnat(dates)
    return np.where(missing, np.nan, seconds) if missing.any() else seconds

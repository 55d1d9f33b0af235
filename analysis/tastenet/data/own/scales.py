"""The scale of the ratings, and the codes for "not rated" among them. Where they are not plain, it asks."""

import numpy as np
import pandas as pd

from tastenet.data.blocks import in_blocks
from tastenet.data.own.cells import Cells
from tastenet.data.own.settings import ReadingSettings, setting
from tastenet.data.own.values import number
from tastenet.data.ratings import Scale
from tastenet.errors import InputError

CODES = (
    77, 88, 97, 98, 99, 255, 888, 997, 998, 999, 9999, 99999, 999999,
    -7, -8, -9, -77, -88, -98, -99, -999, -9999, -99999, -999999,
)  # fmt: skip
USUAL_TOPS = (5, 10, 100)
SET_SCALE = setting("scale", "LOW", "HIGH")
ESTABLISHED = 5  # an unusual top, such as 7, is believed once this many ratings have it


def screen(
    ratings: np.ndarray, settings: ReadingSettings, source: Cells, blank_cells: int | None, unrated: str
) -> tuple[np.ndarray, Scale, dict[str, int]]:
    """Which ratings are real, their scale, and the count of the others by reason.

    `blank_cells` is None unless the table is wide. `unrated` is the setting that would read it without its
    ratings. Where a scale is set, nothing is guessed.
    """
    tallies = in_blocks(lambda rows: np.unique_counts(ratings[rows]), len(ratings))
    values, tally = map(np.concatenate, zip(*tallies, strict=True))
    counts = pd.Series(tally).groupby(values).sum()
    # Going through text gives 0.1 back, not the float32 nearest to it.
    counts.index = counts.index.to_numpy().astype(str).astype(float)
    codes = [code for code in dict.fromkeys(map(number, settings.missing)) if code in counts.index]
    if settings.scale is None and len(codes) < len(counts):
        marked = bool(blank_cells or codes)
        guessed = _codes(counts.drop(codes), source.path, full_grid=blank_cells == 0, marked=marked)
        for code in guessed:
            source.note("Guessed", f"{code:g} means 'not rated'. If it is a rating, set {SET_SCALE}.")
        codes += guessed
    dropped = {f"sentinel rating of {code:g}": int(counts[code]) for code in sorted(codes)}
    rest = counts.drop(codes)
    kept = rest.loc[slice(*settings.scale)] if settings.scale else rest
    if kept.empty:
        where = " within the scale" if settings.scale else ", only codes for 'not rated'"
        raise InputError(f"{source.path} has no rating{where}. Check it, or set {SET_SCALE}.")
    dropped["rating outside the scale"] = int(rest.sum() - kept.sum())
    real = ~np.isin(ratings, np.float32(counts.index.difference(kept.index)))
    return real, Scale(*settings.scale) if settings.scale else _scale(kept, source, unrated), dropped


def _scale(counts: pd.Series, source: Cells, unrated: str) -> Scale:
    low, high = float(counts.index[0]), float(counts.index[-1])
    median = counts.index[counts.cumsum().searchsorted(counts.sum() / 2)]
    if 0 <= low < high and (high > max(USUAL_TOPS) or high > max(10, 5 * median)):
        raise InputError(
            f"{source.path}: values of {low:g} to {high:g}, half of them {median:g} or less, may be counts. "
            f"To learn from who chose what, set {unrated}; for ratings, set {setting('scale', low, high)}."
        )
    scale = _usual_scale(counts)
    if low == 0 < high - 1:
        source.note(
            "Guessed", f"0 is the lowest rating. If it means 'not rated', set {setting('missing', 0)}."
        )
    if (scale.low, scale.high) != (low, high):
        taken = f"ratings of {low:g} to {high:g} are on a scale of {scale.low:g} to {scale.high:g}"
        source.note("Guessed", f"{taken}. If not, set {SET_SCALE}.")
    return scale


def _usual_scale(counts: pd.Series) -> Scale:
    """The smallest usual scale that holds the values, since its ends may have gone unused."""
    low, high = float(counts.index[0]), float(counts.index[-1])
    if low == high or low < 0:
        return Scale(low, high)
    if not (low <= 1 and high.is_integer() and high <= 20 and counts.iloc[-1] >= ESTABLISHED):
        high = next((top for top in (1, 5, 10, 20, 100) if top >= high > 0.4 * top), high)
    halves = high == 5 and any(value % 1 == 0.5 for value in counts.index)
    return Scale(min(low, 0.0 if high in (1, 20, 100) and low != 1 else 0.5 if halves else 1.0), float(high))


def _codes(counts: pd.Series, path: object, *, full_grid: bool, marked: bool) -> list:
    """`marked` says that the file shows "not rated" in some other way, so that 0 need not mean it."""
    values = counts.index.to_numpy()
    rest = values[~np.isin(values, (*CODES, -1))]
    if not len(rest):
        return list(values)
    reach = np.abs(rest).max()
    codes = [value for value in values if value in CODES and abs(value) >= 3 * reach]
    negative = [value for value in values if value < 0 and value not in codes]
    if negative and rest.min() >= 0:  # no other rating is below zero
        if reach >= 3 and len(negative) <= 2 and -reach not in negative:
            codes += negative
        elif negative == [-1] and not set(rest) <= {0, 1}:
            raise _doubt(path, counts.drop(codes), -1)
    counts = counts.drop(codes)
    _refuse_strays(counts, path)
    low, high = counts.index[0], counts.index[-1]
    if low < 0 < high and max(-low, high) > 2 * min(-low, high):  # true scales are even about zero
        raise _doubt(path, counts, float(low))
    if low == 0 < high and _zero_is_code(counts, path, full_grid=full_grid, marked=marked or bool(codes)):
        codes.append(low)
    return codes


def _zero_is_code(counts: pd.Series, path: object, *, full_grid: bool, marked: bool) -> bool:
    """The true foot of a scale is not much commoner than the ratings just above it."""
    zeros, rest, top = counts.iloc[0], counts.iloc[1:], counts.index[-1]
    if len(rest) == 1 or top < 3:  # likes and dislikes, unless it is a grid of who saw what
        if len(rest) == 1 and full_grid and not marked:
            raise _doubt(path, counts, 0)
        return False
    towers = zeros > 2 * rest[rest.index <= max(top / 5, rest.index[1])].sum() + 2
    if towers and not marked and (full_grid or zeros > rest.sum()):
        return True
    if towers or top == 5:  # five stars start at 0 in some files, and in others 0 is "not seen"
        raise _doubt(path, counts, 0)
    return False


def _refuse_strays(counts: pd.Series, path: object) -> None:
    """A few values beyond a usual scale are slips or unknown codes, and would stretch every threshold."""
    values, shares = counts.index.to_numpy(), counts.to_numpy() / counts.sum()
    for top in USUAL_TOPS:
        inside = (values >= 0) & (values <= top)
        if inside.all() or inside.sum() < 3 or top not in values:
            continue
        strays, share = values[~inside], shares[~inside].sum()
        far = ((strays < 0) | (strays >= 1.6 * top)).all() and len(strays) <= 3 and -top not in strays
        if (far and share < 0.25) or (share < 0.02 and share < shares[values == top].sum() / 10):
            raise InputError(
                f"{path}: nearly all ratings run from {values[inside][0]:g} to {top}, but "
                f"{counts[~inside].sum():,} do not, such as {strays[-1]:g}. Set "
                f"{setting('scale', float(values[inside][0]), top)} to drop those, "
                "or a wider scale to keep them."
            )


def _doubt(path: object, counts: pd.Series, value: float) -> InputError:
    top = max(counts.index[-1], _usual_scale(counts).high)
    return InputError(
        f"{path}: {value:g} ({counts.loc[value]:,} of {counts.sum():,} values) may be a rating "
        "or mean 'not rated'. "
        f"Set {setting('scale', value, top)} to keep it, or {setting('missing', value)} to drop it."
    )

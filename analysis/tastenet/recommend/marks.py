"""A person's marks, on whatever scale they use, as stars from 0.5 to 5."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from tastenet.data.own.settings import ReadingSettings
from tastenet.data.own.values import number, read_numbers
from tastenet.data.ratings import Scale
from tastenet.errors import InputError
from tastenet.recommend.film_lists import IMDB, LETTERBOXD, MOVIELENS, SAVED_PAGE, TRAKT, FilmList
from tastenet.recommend.typed import out_of

FIVE_STARS, TEN_POINTS = Scale(0.5, 5), Scale(1, 10)
SCALES = {
    LETTERBOXD: FIVE_STARS,
    MOVIELENS: FIVE_STARS,
    SAVED_PAGE: FIVE_STARS,
    IMDB: TEN_POINTS,
    TRAKT: TEN_POINTS,
}
# For each usual top of a scale, the next below it that people also use.
RIVAL_TOPS = {5: 4, 10: 6, 100: 20}
ENOUGH_TO_DOUBT = 4  # fewer marks than this often stay below the top by chance
UNRATED, UNREADABLE, OUTSIDE = "unrated", "unreadable rating", "rating outside the scale"


@dataclass(frozen=True)
class Marks:
    """`reason` says why a row has no usable `stars`, or is empty. `notes` say what was assumed."""

    scale: Scale
    stars: np.ndarray
    reason: np.ndarray
    notes: list[str]


def read_marks(listed: FilmList, settings: ReadingSettings, path: Path) -> Marks:
    place = listed.roles["rating"]
    values, unreadable = read_numbers(listed.table[place], settings, path)
    values[np.isin(values, [number(code) for code in settings.missing])] = np.nan
    texts = listed.text("rating")
    tops = texts.map({text: out_of(text) for text in texts.unique()}).to_numpy(float)
    stated, notes = np.isfinite(tops), []
    scale = Scale(*settings.scale) if settings.scale else SCALES.get(listed.source)
    if scale is None:
        bare = values[~stated & (values >= 0)]
        top = out_of(listed.table.header[place])
        if np.isnan(top):
            top = _top(bare, tops[stated], path)
            if len(bare):
                notes.append(f"Your marks were read as out of {top:g}. If they are not, give --scale.")
        if (bare == 0).any():
            notes.append('A 0 was read as your lowest mark. If it means "not rated", give --missing 0.')
        scale = Scale(0, top)
    reasons = {
        UNREADABLE: unreadable,
        UNRATED: np.isnan(values) | (~stated & (values == 0) & (scale.low > 0)),
        OUTSIDE: np.where(stated, (values < 0) | (values > tops), scale.clip(values) != values),
    }
    stars = np.where(stated, 5 * values / tops, scale.to_stars(values))
    reason = np.select([np.asarray(rows, bool) for rows in reasons.values()], list(reasons), "")
    return Marks(scale, FIVE_STARS.clip(stars).round(6), reason, notes)


def _top(bare: np.ndarray, stated: np.ndarray, path: Path) -> float:
    """The top of the scale of the marks that state none, where the marks leave little doubt."""
    bare = bare[bare > 0]
    if not len(bare):
        return float(stated.max(initial=5))
    highest, above = bare.max(), (bare[bare <= 10] > 5).sum()
    top = 100 if np.median(bare) > 10 else 10 if above else 5
    if len(set(stated)) == 1 and highest <= stated[0] <= top:
        return float(stated[0])
    if top == 10 and above <= len(bare) / 10:
        cause, other = f"only {above} of {len(bare)} marks exceed 5", 5
    elif highest <= RIVAL_TOPS[top] and len(bare) >= ENOUGH_TO_DOUBT and bare.min() < highest:
        cause, other = f"the highest mark is {highest:g}", RIVAL_TOPS[top]
    else:
        return top
    raise InputError(
        f"{path}: {cause}, so the marks may be out of {other} or of {top}. "
        f"Give --scale 0 {other} or --scale 0 {top}."
    )

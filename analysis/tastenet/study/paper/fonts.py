"""The fonts that Typst needs beyond its own, for the figures and for titles in other scripts."""

import re
import sys
import unicodedata
from functools import cache
from importlib.resources import files
from pathlib import Path

INSTALLED = Path(sys.prefix, "fonts")  # by environment.yml; without them Typst looks among the system's
EMOJI = INSTALLED / "NotoColorEmoji.ttf"
BY_PREFERENCE = ("NotoSansCJKjp-VF.ttf", "NotoSans[A-Z]*[a-z]-VF.ttf", "NotoSerif[A-Z]*[a-z]-VF.ttf")
OF_FIGURES = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSans-Oblique.ttf")
FIRST_OTHER_LETTER = "\u0530"  # Latin, Greek and Cyrillic come before it
REGULAR = 400


def gather_fonts(text: str, folder: Path) -> None:
    folder.mkdir()
    for name in OF_FIGURES:
        (folder / name).write_bytes((files("matplotlib") / "mpl-data/fonts/ttf" / name).read_bytes())
    wanted = {mark for mark in set(text) if _needs_a_font(mark)}
    if emoji := {mark for mark in wanted if unicodedata.category(mark) == "So" and EMOJI.exists()}:
        (folder / EMOJI.name).symlink_to(EMOJI)
    for font in _installed():
        if wanted <= emoji:
            break
        wanted -= _regular_weight(font, wanted, folder / font.name)


def fonts_to_outline(text: str) -> list[Path]:
    """The fonts with which a figure must draw this text as outlines, or none if it can stay text.

    In a figure, Typst gives a letter and its vowel signs the width of one, so the scripts of South and
    South-East Asia overlap.
    """
    if not re.search("[\u0900-\u109f\u1780-\u17ff]", text):
        return []
    wanted, fonts = set(filter(_needs_a_font, text)), []
    for font in _installed():
        if found := wanted & _characters(font):
            wanted -= found
            fonts.append(font)
        if not wanted:
            return fonts
    return []


def _installed() -> list[Path]:
    return [font for pattern in BY_PREFERENCE for font in sorted(INSTALLED.glob(pattern))]


@cache
def _characters(font: Path) -> set[str]:
    from fontTools.ttLib import TTFont

    with TTFont(font, lazy=True) as opened:
        return set(map(chr, opened.getBestCmap()))


def _needs_a_font(mark: str) -> bool:
    is_letter = mark >= FIRST_OTHER_LETTER and unicodedata.category(mark).startswith(("L", "M", "Nd"))
    return is_letter or unicodedata.east_asian_width(mark) in "WFH"


def _regular_weight(variable_font: Path, wanted: set[str], target: Path) -> set[str]:
    """Saves those of the characters that the font has, and returns them.

    Typst draws a variable font at its thinnest, and in a figure not at all.
    """
    from fontTools.subset import Subsetter
    from fontTools.ttLib import TTFont
    from fontTools.varLib.instancer import instantiateVariableFont

    if found := wanted & _characters(variable_font):
        with TTFont(variable_font, lazy=True) as font:
            subsetter = Subsetter()
            subsetter.populate(text=" " + "".join(found))
            subsetter.subset(font)
            axes = {axis.axisTag: REGULAR if axis.axisTag == "wght" else None for axis in font["fvar"].axes}
            instantiateVariableFont(font, axes, inplace=True).save(target)
    return found

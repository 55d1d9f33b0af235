"""The fonts that Typst needs beyond its own, for the figures and for titles in other scripts."""

import sys
from importlib.resources import files
from pathlib import Path
from unicodedata import east_asian_width

INSTALLED = Path(sys.prefix, "fonts")  # by environment.yml; without them Typst looks among the system's
CJK, EMOJI = INSTALLED / "NotoSansCJKjp-VF.ttf", INSTALLED / "NotoColorEmoji.ttf"
OF_FIGURES = ("DejaVuSans.ttf", "DejaVuSans-Bold.ttf", "DejaVuSans-Oblique.ttf")
REGULAR = 400
FIRST_OTHER_LETTER = "\u0530"  # Latin, Greek and Cyrillic come before it


def gather_fonts(text: str, folder: Path) -> None:
    folder.mkdir()
    for name in OF_FIGURES:
        (folder / name).write_bytes((files("matplotlib") / "mpl-data/fonts/ttf" / name).read_bytes())
    wide = {mark for mark in set(text) if east_asian_width(mark) in "WFH"}
    others = [EMOJI] * (bool(wide) and EMOJI.exists())
    if any(mark.isalpha() and mark >= FIRST_OTHER_LETTER for mark in set(text) - wide):
        others += INSTALLED.glob("NotoSans*-Regular.ttf")
    for font in others:
        (folder / font.name).symlink_to(font)
    if wide and CJK.exists():
        _fixed_weight(CJK, "".join(wide), folder / "cjk.ttf")


def _fixed_weight(variable_font: Path, glyphs: str, target: Path) -> None:
    """Typst draws a variable font at its thinnest, and in a figure not at all."""
    from fontTools.subset import Options, Subsetter
    from fontTools.ttLib import TTFont
    from fontTools.varLib.instancer import instantiateVariableFont

    font, subsetter = TTFont(variable_font, lazy=True), Subsetter(Options(layout_features=[]))
    subsetter.populate(text=glyphs)
    subsetter.subset(font)
    instantiateVariableFont(font, {"wght": REGULAR}, inplace=True).save(target)

"""The style that every figure shares.

A figure is a list of panels, each half a page wide. Two stand abreast on paper and on a wide screen, and a
phone shows them one above another at their full size.
"""

import io
import re
import textwrap
import unicodedata
import warnings
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager, get_font
from matplotlib.patheffects import Normal
from matplotlib.text import Text
from matplotlib.ticker import LogFormatter, NullFormatter, StrMethodFormatter

from tastenet.study.names import BLACK_BOXES, READABLE_RIVALS
from tastenet.study.paper.fonts import fonts_to_outline

# Each colour has one meaning throughout. They are Okabe and Ito's, which suit every common colour blindness.
OURS = "#0072B2"  # the taste network
STUDIES = "#E69F00"  # a model of one of the five studies
READABLE = "#CC79A7"  # another readable model
BLACK_BOX = "#000000"
NEUTRAL = "#7A8691"  # baselines, and descriptions of the data
UP, DOWN = "#009E73", "#D55E00"  # for and against, together and opposed
RULE = "#C9CED3"
MARKERS = "os^Dv<P"
PANEL_WIDTH, PAGE_WIDTH = 3.2, 6.5  # inches

matplotlib.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=[NEUTRAL]),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 8,
        "axes.titleweight": "bold",
        "font.sans-serif": ["DejaVu Sans", "Verdana"],
        "font.size": 7.5,
        "legend.frameon": False,
        "lines.linewidth": 1.3,
        "lines.markersize": 3.5,
        "svg.fonttype": "none",  # text stays text, so the browser or Typst finds a font for any script
        "svg.hashsalt": "tastenet",
        "text.parse_math": False,  # a "$" in a title or tag is text
    }
)


def panel(height: float = 1.8, title: str = "", width: float = PANEL_WIDTH, **settings: Any) -> Axes:
    figure = Figure(figsize=(width, height), layout="constrained")
    if title:
        figure.suptitle(title, x=0.02, ha="left", size=8, weight="bold")
    return figure.add_subplot(**settings)


def colour_of(model: str) -> str:
    if model in BLACK_BOXES:
        return BLACK_BOX
    roles = {"taste_network": OURS, "network": STUDIES, "user_knn": STUDIES, "baseline": STUDIES}
    return roles.get(model, READABLE if model in READABLE_RIVALS else NEUTRAL)


def short(text: str, width: int = 28, lines: int = 1) -> str:
    """Wraps or cuts a label from the data, which may be of any length and in any script."""
    text = "".join(mark if mark.isprintable() else " " for mark in str(text))
    # A word that is too long breaks better after "colour:" than in its middle.
    text = re.sub(rf"(?<!\S)(?=\S{{{width + 1}}})(\w+[:_/|])", r"\1 ", text)
    room = width * len(text) // max(1, columns(text))
    parts = textwrap.wrap(text, max(1, room))
    if len(parts) <= lines:
        return "\n".join(parts)
    return "\n".join([*parts[: lines - 1], " ".join(parts[lines - 1 :])[: room - 1].rstrip() + "…"])


def columns(text: str) -> int:
    """A text's width in Latin letters."""
    return sum(2 if unicodedata.east_asian_width(mark) in "WF" else 1 for mark in text)


def whiskers(axes: Axes, places: Any, estimates: pd.DataFrame, across: bool = False, **style: Any) -> None:
    """Estimates (columns value, low, high) at these places. Capped ends keep a narrow interval visible."""
    value = estimates["value"].to_numpy(float)
    reach = np.abs([value - estimates["low"], estimates["high"] - value])
    style = {"marker": "o", "markersize": 2.6, "capsize": 2.6, "elinewidth": 0.9, "color": NEUTRAL, **style}
    if across:
        axes.errorbar(value, places, xerr=reach, linestyle="", **style)
    else:
        axes.errorbar(places, value, yerr=reach, **style)


def label_rows(axes: Axes, labels: Sequence[str]) -> None:
    """Names the rows 0, 1, ... from the top down."""
    axes.set_yticks(range(len(labels)), labels)
    axes.set_ylim(len(labels) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)


def histogram(axes: Axes, bins: pd.DataFrame, **style: Any) -> None:
    """From the columns `from`, `to` and `count`."""
    axes.stairs(bins["count"], [*bins["from"], bins["to"].iloc[-1]], fill=True, **style)
    axes.yaxis.set_major_formatter("{x:,.0f}")


def rating_bars(levels: pd.DataFrame, title: str) -> Axes:
    axes = panel(1.8, title, xlabel="Rating", ylabel="Ratings")
    axes.bar(levels["rating"], levels["ratings"], 0.8 * min(np.diff(levels["rating"]), default=1))
    axes.yaxis.set_major_formatter("{x:,.0f}")
    return axes


def _outline_if_needed(text: Text) -> None:
    if fonts := fonts_to_outline(text.get_text()):
        text.set_fontfamily(["DejaVu Sans", *map(_family, fonts)])
        text.set_fontweight("normal")
        text.set_path_effects([Normal()])


@cache
def _family(font: Path) -> str:
    fontManager.addfont(font)
    return get_font(font).family_name


def to_svg(axes: Axes) -> str:
    # Matplotlib writes the ticks of a logarithmic axis as mathematics, which is switched off here.
    for axis in (axes.xaxis, axes.yaxis):
        if isinstance(axis.get_major_formatter(), LogFormatter):
            axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        if isinstance(axis.get_minor_formatter(), LogFormatter):
            axis.set_minor_formatter(NullFormatter())
    stream, figure = io.StringIO(), axes.get_figure()
    assert isinstance(figure, Figure)
    for text in figure.findobj(Text):
        _outline_if_needed(text)
    with warnings.catch_warnings():
        # Matplotlib's font only measures the text. It is not the one that draws it.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(stream, format="svg", facecolor="white", metadata={"Date": None, "Creator": None})
    return stream.getvalue()

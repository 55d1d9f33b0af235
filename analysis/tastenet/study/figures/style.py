"""The style that every figure shares.

A figure module has FIGURES, a list of functions that take the Results and return a Figure, or None
when the study lacks what it shows. The function's name, with hyphens, is the figure's.
"""

import io
import textwrap
import warnings
from collections.abc import Sequence
from typing import Any

import matplotlib
import numpy as np
import pandas as pd
from cycler import cycler
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogFormatter, NullFormatter, StrMethodFormatter

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY = (
    "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9", "#6B6B6B",
)  # fmt: skip
PALETTE = (BLUE, ORANGE, GREEN, RED, PURPLE, SKY, GREY)
MARKERS = "os^Dv<P"
SEQUENTIAL, DIVERGING = "Blues", "PuOr"
PAGE_WIDTH = 6.5  # inches of text in the PDF

matplotlib.rcParams.update(
    {
        "axes.prop_cycle": cycler(color=PALETTE),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlelocation": "left",
        "axes.titlesize": 9,
        "font.size": 8,
        "legend.frameon": False,
        "lines.linewidth": 1.3,
        "lines.markersize": 3.5,
        "svg.hashsalt": "tastenet",
        "text.parse_math": False,  # a "$" in a title or tag is text
    }
)


def canvas(height: float = 2.4, rows: int = 1, columns: int = 1, **options: Any) -> tuple[Figure, Any]:
    """A page-wide figure and its axes, as from `Figure.subplots`."""
    figure = Figure(figsize=(PAGE_WIDTH, height), layout="constrained")
    return figure, figure.subplots(rows, columns, **options)


def short(text: str, width: int = 28, lines: int = 1) -> str:
    """Wraps or cuts a label from the data, which may be of any length."""
    parts = textwrap.wrap("".join(c if c.isprintable() else " " for c in str(text)), width)
    return "\n".join(parts[:lines]) + "…" * (len(parts) > lines)


def dots(axes: Axes, labels: Sequence[str], estimates: pd.DataFrame, offset: float = 0, **style: Any) -> None:
    """One labelled row an estimate (columns value, low, high), from the top down."""
    places = np.arange(len(labels))
    style.setdefault("marker", "o")
    (marks,) = axes.plot(estimates["value"], places + offset, linestyle="", **style)
    axes.hlines(places + offset, estimates["low"], estimates["high"], color=marks.get_color())
    axes.set_yticks(places, labels)
    axes.set_ylim(len(labels) - 0.5, -0.5)
    axes.grid(axis="x", color="#E5E5E5")


def band(axes: Axes, x: Any, estimates: pd.DataFrame, series: int = 0, label: str | None = None) -> None:
    """A line through the estimates with their intervals shaded; `series` picks colour and marker."""
    colour = PALETTE[series % len(PALETTE)]
    axes.plot(x, estimates["value"], color=colour, marker=MARKERS[series % len(MARKERS)], label=label)
    axes.fill_between(x, estimates["low"], estimates["high"], color=colour, alpha=0.15, linewidth=0)


def heat(
    axes: Axes,
    values: np.ndarray,
    rows: Sequence[str],
    columns: Sequence[str],
    text: Any = None,
    **colours: Any,
) -> None:
    """A matrix of coloured cells, with `text[row][column]` written in each."""
    colours.setdefault("cmap", SEQUENTIAL)
    mesh = axes.pcolormesh(values, edgecolors="white", linewidth=0.5, **colours)
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.set_ylim(len(rows), 0)
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    for (row, column), value in np.ndenumerate(values) if text is not None else ():
        dark = np.isfinite(value) and np.dot(mesh.to_rgba(value)[:3], [0.3, 0.59, 0.11]) < 0.55
        ink = "white" if dark else "black"
        axes.text(column + 0.5, row + 0.5, text[row][column], ha="center", va="center", color=ink, size=7)


def to_svg(figure: Figure) -> str:
    # Matplotlib writes the ticks of a logarithmic axis as mathematics, which is switched off here.
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        if isinstance(axis.get_major_formatter(), LogFormatter):
            axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        if isinstance(axis.get_minor_formatter(), LogFormatter):
            axis.set_minor_formatter(NullFormatter())
    stream = io.StringIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(stream, format="svg", facecolor="white", metadata={"Date": None, "Creator": None})
    return stream.getvalue()

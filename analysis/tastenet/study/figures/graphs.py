"""Boxes and arrows, for the graphs of the networks."""

from typing import Any

from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.text import Text

from tastenet.study.figures.style import NEUTRAL, panel


def blank_panel(height: float, title: str = "", **settings: Any) -> Axes:
    """Runs from 0 to 1 both ways."""
    axes = panel(height, title, xlim=(0, 1), ylim=(0, 1), **settings)
    axes.set_axis_off()
    return axes


def node(
    axes: Axes, x: float, y: float, label: str, colour: str, hidden: bool = False, align: str = "center"
) -> Text:
    frame = {
        "boxstyle": "round,pad=0.3",
        "fc": to_rgba(colour, 0 if hidden else 0.16),
        "ec": colour,
        "lw": 0.8,
    }
    return axes.text(x, y, label, ha=align, va="center", size=7, bbox=frame | {"ls": "--" if hidden else "-"})


def arrow(axes: Axes, parent: Text, child: Text, style: str = "-|>", **line: Any) -> None:
    ends = {"patchA": parent.get_bbox_patch(), "patchB": child.get_bbox_patch(), "shrinkA": 0, "shrinkB": 1}
    drawn = {"arrowstyle": style, "color": NEUTRAL, "lw": 0.8} | ends | line
    axes.annotate("", child.get_position(), parent.get_position(), arrowprops=drawn)

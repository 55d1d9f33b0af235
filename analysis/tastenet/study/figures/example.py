"""One prediction explained, and the part of the network that made it."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from tastenet.study.analyses.example import Example
from tastenet.study.figures.graphs import arrow, blank_panel, node
from tastenet.study.figures.style import DOWN, NEUTRAL, OURS, RULE, UP, label_rows, panel, short
from tastenet.study.names import Nouns
from tastenet.study.paper.markup import number
from tastenet.study.results import Results
from tastenet.study.traits import whole_points, worked_example

LEFT, RIGHT = 0.17, 0.68  # the sides of the tastes' boxes


def example(results: Results) -> list[Axes]:
    _, found = worked_example(results)
    height = max(2.1, 0.85 + 0.2 * (len(found.reasons) + 2))
    return [_steps(found, results.nouns, height), _graph(found, height)]


def _steps(found: Example, nouns: Nouns, height: float) -> Axes:
    title = f"{nouns.reworded('Film')} {found.film}" if found.film.isdecimal() else found.film
    axes = panel(
        height, short(title, 40), xlabel="Chance of a like (%)", xlim=(0, 118), xticks=range(0, 101, 25)
    )
    axes.spines["bottom"].set_bounds(0, 100)
    moves = np.array(whole_points(found))
    start, end = round(100 * found.base), round(100 * found.chance)
    stops = start + np.append(0, moves.cumsum())
    colours = [NEUTRAL, *(UP if move > 0 else DOWN for move in moves), OURS]
    lefts, widths = [0, *np.minimum(stops[:-1], stops[1:]), 0], [start, *np.abs(moves), end]
    bars = axes.barh(range(len(widths)), widths, 0.66, left=lefts, color=colours)
    axes.vlines(stops, np.arange(len(stops)) + 0.33, np.arange(len(stops)) + 0.67, RULE, linewidth=0.8)
    axes.bar_label(bars, [f"{start}%", *(number(move, 0, sign=True) for move in moves), f"{end}%"], padding=2)
    axes.set_xlim(min(0, stops.min()), max(118, stops.max() + 14))
    names = ["Quality" if reason.trait is None else short(reason.trait, 19, 2) for reason in found.reasons]
    label_rows(axes, ["Starting chance", *names, "Prediction"])
    return axes


def _graph(found: Example, height: float) -> Axes:
    axes = blank_panel(height, "The network behind it")
    traits = [reason for reason in found.reasons if reason.trait is not None]
    appeal = node(axes, 0.9, 0.72, "Appeal", OURS, hidden=True)
    outcome = node(axes, 0.9, 0.42, "Like or\ndislike", OURS)
    arrow(axes, appeal, outcome)
    arrow(axes, node(axes, 0.9, 0.1, "Use of\nthe scale", OURS), outcome)
    arrow(axes, node(axes, RIGHT, 0.94, "Quality × weight", OURS, hidden=True, align="right"), appeal)
    if traits:
        axes.text(RIGHT, 0.81, "Taste × strength", ha="right", va="center", size=7, style="italic")
    rows = dict(
        zip((reason.trait for reason in traits), np.linspace(0.68, 0.07, max(len(traits), 4)), strict=False)
    )
    line = {"arrowstyle": "-|>", "color": NEUTRAL, "lw": 0.8, "shrinkA": 0, "shrinkB": 1}
    for reason in traits:
        # The boxes are of one width, so that the arcs between them nest and do not merge.
        row = rows[reason.trait]
        axes.add_patch(
            Rectangle((LEFT, row - 0.062), RIGHT - LEFT, 0.124, fill=False, ec=OURS, lw=0.8, ls="--")
        )
        name = short(reason.trait or "", 18, 2)
        axes.text(LEFT + 0.015, row, name, va="center", size=6.5 if "\n" in name else 7, linespacing=0.9)
        axes.text(RIGHT - 0.015, row, f"× {reason.strength:.1f}", ha="right", va="center", size=7)
        axes.annotate(
            "", appeal.get_position(), (RIGHT, row), arrowprops=line | {"patchB": appeal.get_bbox_patch()}
        )
    for parent, child in found.links:
        # A longer arc leaves and enters its boxes further out.
        down, span = np.sign(rows[parent] - rows[child]), abs(rows[parent] - rows[child])
        out = down * (0.15 * span - 0.055)
        arc = line | {"connectionstyle": f"arc3,rad={0.75 * down}"}
        axes.annotate("", (LEFT, rows[child] - out), (LEFT, rows[parent] + out), arrowprops=arc)
    return axes

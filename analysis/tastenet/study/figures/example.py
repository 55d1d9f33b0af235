"""One prediction explained, and the part of the network that made it."""

import numpy as np
from matplotlib.axes import Axes

from tastenet.study.analyses.example import Example
from tastenet.study.figures.graphs import arrow, blank_panel, node
from tastenet.study.figures.style import DOWN, NEUTRAL, OURS, RULE, UP, label_rows, panel, short
from tastenet.study.names import Nouns
from tastenet.study.paper.markup import number
from tastenet.study.results import Results
from tastenet.study.traits import whole_points, worked_example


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
    traits = [reason.trait for reason in found.reasons if reason.trait is not None]
    appeal = node(axes, 0.84, 0.72, "Appeal", OURS, hidden=True)
    outcome = node(axes, 0.84, 0.42, "Like or\ndislike", OURS)
    arrow(axes, appeal, outcome)
    arrow(axes, node(axes, 0.84, 0.1, "Use of\nthe scale", OURS), outcome)
    arrow(axes, node(axes, 0.55, 0.93, "Quality", OURS, align="right"), appeal)
    tastes = {}
    for trait, row in zip(traits, np.linspace(0.66, 0.06, max(len(traits), 4)), strict=False):
        tastes[trait] = node(axes, 0.55, row, short(trait, 19, 2), OURS, hidden=True, align="right")
        arrow(axes, tastes[trait], appeal)
    if traits:
        axes.text(0.55, 0.79, "Taste for", ha="right", va="center", size=7, style="italic")
    for parent, child in found.links:
        # Each link leaves and enters by the left sides of its boxes.
        side = 0.7 if traits.index(parent) < traits.index(child) else -0.7
        line = {
            "arrowstyle": "-|>",
            "color": NEUTRAL,
            "lw": 0.8,
            "connectionstyle": f"arc3,rad={side}",
            "shrinkA": 3,
            "shrinkB": 3,
        }
        axes.annotate("", (0, 0.5), (0, 0.5), tastes[child], tastes[parent], line)
    return axes

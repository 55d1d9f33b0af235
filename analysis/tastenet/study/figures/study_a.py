"""Study A's networks, their errors, and the steps that lead to them."""

from graphlib import TopologicalSorter

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from tastenet.features import compatibility
from tastenet.features.compatibility import Screening
from tastenet.models import network
from tastenet.models.network import FittedOriginal
from tastenet.models.networks.network import TARGET
from tastenet.study.analyses.exploration import Exploration
from tastenet.study.analyses.original import Original
from tastenet.study.figures.graphs import arrow, blank_panel, node
from tastenet.study.figures.style import NEUTRAL, RULE, STUDIES, histogram, label_rows, panel, short, whiskers
from tastenet.study.names import name_of
from tastenet.study.results import Results

CLASSES = ["Dislike", "Like"]


def original_graphs(results: Results) -> list[Axes]:
    _, found = results.first_found(Original)
    parents = found.chances.parents
    height = max(1.6, 0.6 + 0.22 * len(parents))
    fixed = blank_panel(height, name_of("network"))
    label = node(fixed, 0.86, 0.5, "Like or\ndislike", STUDIES)
    for place, name in enumerate(parents):
        row = 1 - (place + 0.5) / len(parents)
        arrow(fixed, node(fixed, 0.48, row, short(name, 24), STUDIES, align="right"), label)
    return [
        fixed,
        *([] if found.learned_edges is None else [_edge_grid(parents, found.learned_edges, height)]),
    ]


def _edge_grid(parents: list[str], edges: list[tuple[str, str]], height: float) -> Axes:
    """The learned graph joins most pairs of nodes, which arrows would show as a tangle."""
    sources = {name: [start for start, end in edges if end == name] for name in [TARGET, *parents]}
    order = list(TopologicalSorter(sources).static_order())
    axes = panel(height, name_of("network_learned"), xlabel="Arrow to", ylabel="Arrow from")
    names = ["like or dislike" if name == TARGET else short(name, 20) for name in order]
    label_rows(axes, [f"{name} ({place})" for place, name in enumerate(names, 1)])
    axes.set_xticks(range(len(order)), [f"({place + 1})" for place in range(len(order))])
    axes.set(xlim=(-0.5, len(order) - 0.5), axisbelow=True)
    axes.grid(color=RULE, linewidth=0.5)
    ends = np.array([[order.index(end), order.index(start)] for start, end in edges]).reshape(-1, 2)
    axes.plot(*ends.T, "s", color=STUDIES, markersize=5.5)
    return axes


def confusion(results: Results) -> list[Axes]:
    trial, _ = results.first_found(Original)
    scores, panels = trial.scores("preference"), []
    shades = LinearSegmentedColormap.from_list("", ["white", STUDIES])
    for model in (name for name in ("network", "network_learned") if name in scores):
        counts = scores.part("confusion", model)["count"].to_numpy().reshape(2, 2)
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        axes = panel(1.3, name_of(model), xlabel="Predicted", ylabel="Actual")
        axes.pcolormesh([-0.5, 0.5, 1.5], [-0.5, 0.5, 1.5], shares, cmap=shades, vmin=0, vmax=1, ec="white")
        label_rows(axes, CLASSES)
        axes.set_xticks([0, 1], CLASSES)
        axes.tick_params(length=0)
        axes.spines["bottom"].set_visible(False)
        for (row, column), rows in np.ndenumerate(counts):
            axes.text(column, row, f"{rows:,.0f} ({shares[row, column]:.0%})", ha="center", va="center")
        panels.append(axes)
    return panels


def exploration(results: Results) -> list[Axes]:
    trial, found = results.first_found(Exploration)
    centred = panel(
        2, "Likes, neutral ratings and dislikes", xlabel="Stars from the user’s mean", ylabel="Ratings"
    )
    edge = results.plan["labels"]["band"]
    histogram(centred, found.centred)
    neutral = found.centred[((found.centred["from"] + found.centred["to"]) / 2).abs() < edge]
    histogram(centred, found.centred.assign(count=neutral["count"]).fillna(0), color=RULE)
    if found.pairs is None:
        return [centred]
    pairs = panel(
        2, "Labels that look alike", xlabel="Similarity of wording", ylabel="Correlation over films"
    )
    pairs.plot(found.pairs["similarity"], found.pairs["correlation"], ".", alpha=0.5, markeredgewidth=0)
    if features := trial.step(compatibility.STEP):
        funnel = Screening.from_result(features).settings.funnel
        pairs.axvline(funnel.merge_similarity, color=NEUTRAL, linestyle=":")
        pairs.axhline(funnel.merge_correlation, color=NEUTRAL, linestyle=":")
    return [centred, pairs]


def selection(results: Results) -> list[Axes]:
    trial, _ = results.first_found(Original)
    survivors = Screening.from_result(trial.step(compatibility.STEP)).survivors
    fitted = FittedOriginal.from_result(trial.step(network.STEP))
    assert fitted.choice is not None
    stages = panel(2, "Labels left after each step", xmargin=0.2)
    stages.bar_label(stages.barh(range(len(survivors)), list(survivors.values())), fmt="{:,.0f}", padding=2)
    label_rows(stages, [name_of(stage) for stage in survivors])
    choice = panel(2, "The number of parents", xlabel="Parents", ylabel="Validation accuracy (%)")
    value, error = 100 * fitted.choice["accuracy"], 100 * fitted.choice["standard_error"]
    curve = fitted.choice.assign(value=value, low=value - error, high=value + error).set_index("k")
    whiskers(choice, curve.index, curve, color=STUDIES)
    choice.axhline(curve["low"][curve["value"].idxmax()], color=NEUTRAL, linestyle=":")
    choice.plot(fitted.k, curve["value"][fitted.k], "o", markersize=10, markerfacecolor="none", color=NEUTRAL)
    choice.set_xticks(curve.index)
    return [stages, choice]

"""The figures of studies B to E."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from matplotlib.colors import LinearSegmentedColormap, LogNorm
from matplotlib.ticker import MaxNLocator, NullLocator

from tastenet.study.analyses.bias_terms import BiasTerms
from tastenet.study.analyses.clusters import Clusters
from tastenet.study.analyses.overview import Overview
from tastenet.study.analyses.personalising import Personalising
from tastenet.study.analyses.residuals import Residuals
from tastenet.study.analyses.sentinels import Sentinels
from tastenet.study.figures.style import (
    MARKERS,
    NEUTRAL,
    RULE,
    STUDIES,
    colour_of,
    histogram,
    panel,
    rating_bars,
    whiskers,
)
from tastenet.study.names import name_of
from tastenet.study.results import Results

ROWS_FOR_A_MEAN = 10


def personalising(results: Results) -> list[Axes]:
    """A panel for each model, and in it a line for each data set."""
    results.first_found(Personalising)
    found, panels = results.all_found(Personalising), []
    caps = sorted({cap for _, each in found for cap in each.caps})
    shifts = 1.11 ** (np.arange(len(found)) - (len(found) - 1) / 2)  # so that whiskers stand side by side
    for model in ("user_knn", "user_knn_centred"):
        axes = panel(
            2.1,
            name_of(model),
            xscale="log",
            xlabel="Ratings known of the user",
            ylabel="RMSE minus film mean’s",
        )
        for (trial, each), shift, marker, line in zip(found, shifts, cycle(MARKERS), cycle(("-", "--", ":"))):
            rows = each.differences.query("against == 'movie_mean' and model == @model")
            style: dict[str, Any] = {
                "marker": marker,
                "linestyle": line,
                "color": colour_of(model),
                "markersize": 3.5,
            }
            whiskers(axes, rows["cap"] * shift, rows, label=trial.heading, **style)
        axes.axhline(0, color=NEUTRAL, linewidth=0.8)
        axes.set_xticks(caps, [str(cap) for cap in caps])
        axes.xaxis.set_minor_locator(NullLocator())
        axes.legend(loc="upper right", handlelength=3, borderaxespad=0)
        panels.append(axes)
    ends = [end for axes in panels for end in axes.get_ylim()]
    for axes in panels:
        axes.set_ylim(min(ends), max(ends))
    return panels


def overview(results: Results) -> list[Axes]:
    _, found = results.first_found(Overview)
    panels = [rating_bars(found.levels, "How people rate")]
    if found.months is not None:
        axes = panel(1.8, "When they rated", xlabel="Year", ylabel="Ratings a month")
        axes.vlines(
            found.months["year"], 0, found.months["ratings"], NEUTRAL, lw=min(4, 130 / len(found.months))
        )
        axes.set_ylim(0)
        axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
        axes.xaxis.set_major_formatter("{x:.0f}")
        axes.yaxis.set_major_formatter("{x:,.0f}")
        panels.append(axes)
    return panels


def clusters(results: Results) -> list[Axes]:
    _, found = results.first_found(Clusters)
    choice = panel(
        2.1, "The number of clusters", xlabel="Clusters", ylabel="Silhouette", xticks=found.by_k["k"]
    )
    whiskers(choice, found.by_k["k"], found.by_k, color=STUDIES)
    choice.axvline(found.k, color=NEUTRAL, linestyle=":")
    films = panel(2.1, "Films by cluster", xlabel="First principal component", ylabel="Second component")
    for place, (_, members) in enumerate(found.map.groupby("cluster")):
        shade = colormaps["turbo"](0.05 + 0.9 * place / max(1, found.k - 1))
        marker = MARKERS[place % len(MARKERS)]
        films.plot(members["x"], members["y"], marker, color=shade, ms=2.6, mew=0, label=str(place + 1))
    films.legend(loc="center left", bbox_to_anchor=(1, 0.5), markerscale=2, handletextpad=0, borderaxespad=0)
    return [choice, films]


def biases(results: Results) -> list[Axes]:
    _, found = results.first_found(BiasTerms)
    panels = []
    for noun, bins in {"film": found.per_film, "user": found.per_user}.items():
        panels.append(
            panel(1.6, f"Ratings per {noun}", xscale="log", xlabel="Ratings", ylabel=f"{noun.title()}s")
        )
        histogram(panels[-1], bins)
    return panels


def residuals(results: Results) -> list[Axes]:
    trial, found = results.first_found(Residuals)
    axes = panel(
        2.1, "Where the predictor misses", xlabel="Predicted rating", ylabel="Rating minus prediction"
    )
    x, y, cells = found.x, found.y, found.cells
    squares = [
        [(x[i], y[j]), (x[i + 1], y[j]), (x[i + 1], y[j + 1]), (x[i], y[j + 1])]
        for i, j in np.argwhere(cells)
    ]
    shades = LinearSegmentedColormap.from_list("", ["#E8EBED", "#39434C"])
    axes.add_collection(PolyCollection(squares, array=cells[cells > 0], cmap=shades, norm=LogNorm(1), lw=0))
    axes.autoscale()
    axes.axhline(0, color=RULE, linewidth=0.8)
    trend = found.trend[found.trend["rows"] >= ROWS_FOR_A_MEAN]
    axes.plot(trend["predicted"], trend["residual"], color=STUDIES)
    return [axes, *([_sentinels(spoiled)] if (spoiled := trial.find(Sentinels)) else [])]


def _sentinels(found: Sentinels) -> Axes:
    axes = panel(2.1, "Codes of −1 taken as ratings", xlabel="Ratings replaced by −1 (%)", ylabel="RMSE")
    table = found.scores[found.scores["model"] == "baseline"]
    patterns = {"spread": ("From all users", "-"), "concentrated": (f"From {found.users:.0%} of users", "--")}
    for pattern, (label, line) in patterns.items():
        rows = table[table["pattern"] == pattern]
        whiskers(axes, 100 * rows["share"], rows, color=STUDIES, linestyle=line, label=label)
    axes.legend(loc="upper left", handlelength=2.5, borderaxespad=0)
    return axes

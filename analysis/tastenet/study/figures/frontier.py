"""Accuracy against the number of reasons, and against what a newcomer has told the model."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tastenet.study.analyses.frontier import Frontier
from tastenet.study.analyses.newcomers import Newcomers
from tastenet.study.figures.graphs import blank_panel
from tastenet.study.figures.style import (
    BLACK_BOX,
    NEUTRAL,
    OURS,
    PAGE_WIDTH,
    PANEL_WIDTH,
    colour_of,
    panel,
    whiskers,
)
from tastenet.study.names import BLACK_BOXES, name_of
from tastenet.study.results import Results, TrialResults
from tastenet.study.traits import showcase

MARKS = {
    "taste_network": "o",
    "explainable_boosting": "s",
    "tag_profiles": "D",
    "similar_films": "^",
    "network": "P",
}
# Rivals with like scores must not hide each other.
STYLES: dict[str, dict[str, Any]] = {
    "explainable_boosting": {"markerfacecolor": "none", "markersize": 6},
    "tag_profiles": {"color": "#5B4B9E", "linestyle": "--", "markersize": 2.5},
    "similar_films": {"color": "#7A2456"},
}


def frontier(results: Results) -> list[Axes]:
    """A panel for each data set, and one for the key."""
    results.first_found(Frontier)
    panels = [_frontier(trial, found) for trial, found in results.all_found(Frontier)]
    key = blank_panel(1.7)
    key.legend(*panels[0].get_legend_handles_labels(), loc="center")
    return [*panels, key]


def frontier_alone(results: Results) -> list[Axes]:
    """One data set with its key, for the README."""
    trial = showcase(results, "analyses/frontier")
    axes = _frontier(trial, trial.found(Frontier), PAGE_WIDTH)
    axes.legend(loc="center left", bbox_to_anchor=(1.02, 0.5))
    return [axes]


def _frontier(trial: TrialResults, found: Frontier, width: float = PANEL_WIDTH) -> Axes:
    axes = panel(2.3, trial.heading, width, xlabel="Reasons kept in each prediction", ylabel="Accuracy (%)")
    points = _in_per_cent(found.points)
    points = points[points["whole"] | (points["reasons"] > 0)]
    counts = sorted(points.loc[~points["whole"], "reasons"].unique())
    axes.set_xticks(range(len(counts) + 1), [*(f"{count:g}" for count in counts), "all"])
    whole = points[points["whole"]].set_index("model")["value"]
    floor = min(
        whole.drop("network", errors="ignore").min() - 1.5, points.loc[~points["whole"], "value"].min() - 0.5
    )
    box = whole[whole.index.isin(BLACK_BOXES)]
    if len(box):
        axes.axhline(box.max(), color=BLACK_BOX, label="Best black box")
    if "movie_mean_lean" in whole:
        axes.axhline(whole["movie_mean_lean"], color=NEUTRAL, linestyle=":", label=name_of("movie_mean_lean"))
    for model in (name for name in MARKS if name in whole):
        rows = points[points["model"] == model]
        style: dict[str, Any] = {"color": colour_of(model), "label": name_of(model)} | STYLES.get(model, {})
        if model == "network" and whole[model] < floor + 0.3:
            # Far below the rest, it would squeeze them together, so only its score is given.
            axes.text(
                1,
                0.03,
                f"Study A: {whole[model]:.1f} ↓",
                transform=axes.transAxes,
                ha="right",
                color=style["color"],
            )
            continue
        places = [
            len(counts) if is_whole else counts.index(count)
            for is_whole, count in rows[["whole", "reasons"]].to_numpy()
        ]
        if model == "taste_network":
            axes.fill_between(places, rows["low"], rows["high"], color=OURS, alpha=0.25, linewidth=0)
        weight = 1.8 if model == "taste_network" else 0.8 * (len(rows) > 1)
        axes.plot(places, rows["value"], marker=MARKS[model], linewidth=weight, zorder=2 + weight, **style)
    axes.set_ylim(floor, points["high"].max() + 0.4)
    return axes


def newcomers(results: Results) -> list[Axes]:
    results.first_found(Newcomers)
    panels = []
    for trial, found in results.all_found(Newcomers):
        axes = panel(2, trial.heading, xlabel="Ratings given", ylabel="Accuracy (%)")
        curve = _in_per_cent(found.curve)
        whiskers(axes, np.arange(len(curve)), curve, color=OURS, label="From ratings")
        axes.set_xticks(
            range(len(curve)), ["all" if np.isnan(size) else f"{size:g}" for size in curve["given"]]
        )
        label = f"From {found.statements} stated tastes"
        axes.axhline(100 * found.stated.value, color=NEUTRAL, linestyle="--", linewidth=1, label=label)
        axes.legend(loc="upper left", borderaxespad=0)
        low, high = axes.get_ylim()
        axes.set_ylim(low, high + 0.3 * (high - low))  # room for the key
        panels.append(axes)
    return panels


def _in_per_cent(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{column: 100 * table[column] for column in ("value", "low", "high")})

"""Accuracy against the number of reasons, and against what a newcomer has told the model."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from tastenet.study.analyses.frontier import Frontier
from tastenet.study.analyses.newcomers import Newcomers
from tastenet.study.figures.graphs import blank_panel
from tastenet.study.figures.style import NEUTRAL, OURS, PAGE_WIDTH, PANEL_WIDTH, colour_of, panel, whiskers
from tastenet.study.names import name_of
from tastenet.study.results import Results, TrialResults
from tastenet.study.traits import showcase

MARKS = {
    "taste_network": "o",
    "named_network": "v",
    "explainable_boosting": "s",
    "tag_profiles": "D",
    "similar_films": "^",
    "network": "P",
}
# Shades of the colours of the taste network, the readable rivals and the black boxes.
SHADES = {
    "named_network": "#7FC4EC",
    "tag_profiles": "#9467BD",
    "similar_films": "#7A2456",
    "bayesian_factors": "#A0A0A0",
}
LINES = {"bayesian_factors": "-", "boosting": "--", "movie_mean_lean": ":"}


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
    counts = sorted(points.loc[~points["whole"], "reasons"].unique())
    axes.set_xticks(range(len(counts) + 1), [*(f"{count:g}" for count in counts), "all"])
    whole = points[points["whole"]].set_index("model")["value"]
    floor = whole.drop("network", errors="ignore").min() - 2.5
    for model in (name for name in [*MARKS, *LINES] if name in set(points["model"])):
        rows = points[points["model"] == model]
        style: dict[str, Any] = {"color": SHADES.get(model, colour_of(model)), "label": name_of(model)}
        if model in LINES:
            weight = 2.6 if model == "bayesian_factors" else 1.2
            axes.axhline(rows["value"].iloc[0], linestyle=LINES[model], linewidth=weight, **style)
            continue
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
        axes.margins(y=0.25)
        panels.append(axes)
    return panels


def _in_per_cent(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(**{column: 100 * table[column] for column in ("value", "low", "high")})

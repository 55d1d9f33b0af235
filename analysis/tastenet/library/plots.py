"""The library's two pictures."""

from typing import TYPE_CHECKING

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter

if TYPE_CHECKING:
    from tastenet.library.explanation import Explanation

FOR, AGAINST, NEUTRAL = "#0072b2", "#d55e00", "#555555"


def waterfall(explanation: "Explanation", ax: Axes | None) -> Axes:
    effects = explanation.reasons["effect"].to_numpy()
    ax = _rows(ax, explanation.reasons["reason"])
    starts = explanation.base + effects.cumsum() - effects
    bars = ax.barh(range(len(effects)), effects, left=starts, color=np.where(effects > 0, FOR, AGAINST))
    ax.bar_label(bars, [f"{100 * effect:+z.0f}" for effect in effects], padding=3)
    ax.axvline(explanation.base, color=NEUTRAL, linestyle=":")
    ax.axvline(explanation.chance, color=NEUTRAL)
    ax.set_xlim(min(0, starts.min()), max(1, starts.max()))
    ax.set_xlabel("Chance of a like")
    ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.set_title(
        f"{explanation.title}: from {explanation.base:.0%} to {explanation.chance:.0%}", parse_math=False
    )
    return ax


def taste_intervals(tastes: pd.DataFrame, ax: Axes | None) -> Axes:
    ax = _rows(
        ax, [f"{trait} ({films:,})" for trait, films in zip(tastes["trait"], tastes["films"], strict=True)]
    )
    places, colours = range(len(tastes)), [FOR if taste > 0 else AGAINST for taste in tastes["taste"]]
    ax.hlines(places, tastes["low"], tastes["high"], colors=colours)
    ax.scatter(
        tastes["taste"],
        places,
        c=np.where(tastes["films"] > 0, colours, "white"),
        edgecolors=colours,
        zorder=3,
    )
    ax.axvline(0, color=NEUTRAL, linestyle=":")
    ax.set(xlabel="Stars more than other people give, with 95% intervals", ylabel="Trait (items rated)")
    return ax


def _rows(ax: Axes | None, labels: "pd.Series | list[str]") -> Axes:
    ax = ax or plt.subplots(figsize=(6.4, 1.2 + 0.3 * len(labels)), layout="constrained")[1]
    ax.set_yticks(range(len(labels)), labels, parse_math=False)
    ax.set_ylim(max(len(labels), 1) - 0.4, -0.6)
    ax.spines[["top", "right"]].set_visible(False)
    return ax

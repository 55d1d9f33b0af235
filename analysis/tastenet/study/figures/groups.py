"""The panel of named groups that studies C and D share."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter

from tastenet.study.figures.style import short

MOST_GROUPS = 21


def group_bars(axes: Axes, groups: pd.DataFrame, title: str) -> None:
    """A bar for each group's `ratings`, labelled with its `name` and followed by its `mean`."""
    groups = groups.head(MOST_GROUPS)
    bars = axes.barh(range(len(groups)), groups["ratings"])
    axes.bar_label(bars, [f"{mean:.2f}".replace("-", "−") for mean in groups["mean"]], padding=2, size=7)
    axes.set_yticks(range(len(groups)), [short(name, 22) for name in groups["name"]], size=7)
    axes.set(ylim=(len(groups) - 0.4, -0.6), xlabel="Ratings", title=title)
    axes.margins(x=0.2)
    axes.locator_params(axis="x", nbins=4)
    axes.xaxis.set_major_formatter(EngFormatter(sep=""))

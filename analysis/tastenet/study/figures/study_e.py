"""Study E's figures."""

import numpy as np
from matplotlib.collections import PolyCollection
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from tastenet.study.figures.style import GREY, RED, SEQUENTIAL, band, canvas
from tastenet.study.names import name_of
from tastenet.study.results import Results

ROWS_FOR_A_MEAN = 10


def residuals(results: Results) -> Figure | None:
    if not (trial := results.first("analyses/residuals")):
        return None
    analysis = trial.analysis("residuals")
    cells, x, y = (analysis.arrays[name] for name in ("cells", "x", "y"))
    squares = [
        [(x[i], y[j]), (x[i + 1], y[j]), (x[i + 1], y[j + 1]), (x[i], y[j + 1])]
        for i, j in np.argwhere(cells)
    ]
    # The scale starts below one, so that a cell with a single row is still visible.
    shades = LogNorm(0.2, max(cells.max(), 10))
    grid = PolyCollection(squares, array=cells[cells > 0], cmap=SEQUENTIAL, norm=shades, linewidths=0)
    figure, axes = canvas(2.8)
    axes.add_collection(grid)
    axes.autoscale()
    axes.axhline(0, color=GREY, linewidth=0.8)
    trend = analysis.tables["trend"].query(f"rows >= {ROWS_FOR_A_MEAN}")
    axes.plot(trend["predicted"], trend["residual"], color=RED, marker=".")
    axes.set(xlabel="Predicted rating", ylabel="Rating less prediction")
    # With few steps, Matplotlib leaves the colour bar as vectors.
    steps = np.geomspace(1, max(cells.max(), 10), 17)
    ticks = 10 ** np.arange(int(np.log10(steps[-1])) + 1)
    bar = figure.colorbar(grid, label="Holdout rows", boundaries=steps, ticks=ticks, format="{x:,.0f}")
    bar.minorticks_off()
    return figure


def sentinels(results: Results) -> Figure | None:
    if not (trial := results.first("analyses/sentinels")):
        return None
    table = trial.analysis("sentinels").tables["scores"]
    figure, panels = canvas(2, columns=2, sharey=True)
    titles = {"spread": "Spread over all users", "concentrated": "Concentrated in some users"}
    for axes, (pattern, title) in zip(panels, titles.items(), strict=True):
        for series, (model, rows) in enumerate(table[table["pattern"] == pattern].groupby("model")):
            band(axes, 100 * rows["share"], rows, series, name_of(model))
        axes.set(xlabel="Ratings replaced by the sentinel (%)", title=title)
    panels[0].set_ylabel("Holdout RMSE")
    panels[0].legend()
    return figure


FIGURES = [residuals, sentinels]

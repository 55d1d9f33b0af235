"""The figures of the report on a user's own ratings that need no model of taste."""

import numpy as np
from matplotlib.axes import Axes

from tastenet.errors import LeftOut
from tastenet.study.analyses.standings import Standings
from tastenet.study.figures.style import NEUTRAL, RULE, panel, rating_bars, short
from tastenet.study.paper.markup import capital
from tastenet.study.results import Results

MOST_DRAWN = 400


def standings(results: Results) -> list[Axes]:
    _, found = results.first_found(Standings)
    if found.shares is None:
        raise LeftOut("the ratings are all the same")
    items = short(results.nouns.items, 20)
    ranks = np.unique(np.linspace(0, len(found.items) - 1, MOST_DRAWN).round().astype(int))
    drawn = found.items.iloc[ranks]
    axes = panel(1.8, f"{capital(items)} from best to worst", xlabel="Rank", ylabel="Adjusted rating")
    axes.vlines(ranks + 1, drawn["low"], drawn["high"], RULE, linewidth=min(3, 170 / len(ranks)))
    axes.plot(ranks + 1, drawn["value"], color="black", linewidth=1)
    axes.axhline(found.items["value"].mean(), color=NEUTRAL, linestyle=":")
    axes.locator_params(axis="x", integer=True, nbins=6)
    return [axes, rating_bars(found.levels, "How often each rating is given")]

"""Study B's figures."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator

from tastenet.study.figures.style import DIVERGING, GREY, band, canvas, heat, short
from tastenet.study.names import name_of
from tastenet.study.results import Results


def survey_similarity(results: Results) -> Figure | None:
    if not (trial := results.first("analyses/survey")):
        return None
    survey = trial.analysis("survey")
    values, users = survey.arrays["similarity"], [short(user, 14) for user in survey.facts["users"]]
    figure, axes = canvas(1 + 0.16 * len(users))
    text = [
        [f"{value:z.2f}".replace("-", "−") if np.isfinite(value) else "" for value in row] for row in values
    ]
    heat(axes, values, users, users, text, cmap=DIVERGING, vmin=-1.3, vmax=1.3)
    axes.tick_params(axis="x", labelrotation=90)
    axes.set(xlabel="User", ylabel="User", facecolor="#EDEDED")
    return figure


def survey_k(results: Results) -> Figure | None:
    if not (trial := results.first("analyses/survey")):
        return None
    by_k = trial.analysis("survey").tables["by_k"]
    figure, axes = canvas(1.8)
    band(axes, by_k["k"], by_k)
    axes.axhline(0, color=GREY, linewidth=0.8)
    axes.set(xlabel="Neighbours, k", ylabel="RMSE less the baseline's", xticks=by_k["k"])
    return figure


def personalising(results: Results) -> Figure | None:
    if not (trials := results.having("analyses/personalising")):
        return None
    figure, panels = canvas(2.6, columns=len(trials), sharey=True, squeeze=False)
    for axes, trial in zip(panels[0], trials, strict=True):
        table = trial.analysis("personalising").tables["differences"]
        for series, (model, rows) in enumerate(table[table["against"] == "movie_mean"].groupby("model")):
            band(axes, rows["cap"], rows, series, name_of(model))
        axes.axhline(0, color=GREY, linewidth=0.8)
        axes.set(xscale="log", xlabel="Ratings in the user's history", title=short(trial.label, 32))
        ticks = rows["cap"].iloc[:: 2 if len(trials) > 1 else 1]
        axes.set_xticks(ticks, ticks)
        axes.xaxis.set_minor_locator(NullLocator())
    panels[0, 0].set_ylabel("RMSE less the film mean's")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside lower center", ncols=3)
    return figure


FIGURES = [survey_similarity, survey_k, personalising]

"""The taste network: its tables, its calibration, and where it does well."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from tastenet.models.networks.network import Network
from tastenet.study.figures.style import GREY, PALETTE, band, canvas, dots, heat
from tastenet.study.names import name_of
from tastenet.study.results import Results

COMPARED = (
    "majority",
    "network",
    "movie_mean",
    "movie_mean_lean",
    "named_network",
    "taste_network",
    "boosting",
)


def comparison(results: Results) -> Figure | None:
    if not (trials := results.having("preference/boosting", "scores/preference")):
        return None
    figure, panels = canvas(2.0, columns=len(trials), sharex=True, sharey=True, squeeze=False)
    models = [model for model in COMPARED if any(model in trial.scores("preference") for trial in trials)]
    for axes, trial in zip(panels[0], trials, strict=True):
        table = trial.scores("preference").table
        table = table[table["metric"] == "accuracy"].set_index("model").reindex(models)
        dots(axes, [name_of(model) for model in models], table)
        axes.grid(False)  # the lines would run through the labels
        for place, value in enumerate(table["value"]):
            if np.isfinite(value):
                axes.annotate(
                    f"{value:.1%}",
                    (table["high"].iloc[place], place),
                    (4, -2.5),
                    textcoords="offset points",
                    size=7,
                )
        axes.set(title=trial.heading, xlabel="Holdout accuracy", xmargin=0.22)
        axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    return figure


def taste_tables(results: Results) -> Figure | None:
    if (trial := results.first("analyses/taste_reading")) is None:
        return None
    figure, (left, right) = canvas(2.6, columns=2)
    effects = trial.analysis("taste_reading").tables["effects"]
    for series, (node, states) in enumerate(effects.groupby("node", sort=False)):
        band(left, np.linspace(0, 1, len(states)), states, series, name_of(node))
    left.set(ylabel="Chance of a like", xlabel="The node's state", ylim=(0, 1))
    left.set_xticks([0, 0.5, 1], ["lowest", "middling", "highest"])
    left.yaxis.set_major_formatter(PercentFormatter(1))
    left.legend(fontsize=7, labelspacing=0.2)
    network = Network.from_facts(trial.model("preference", "taste_network").facts["network"])
    chance, (appeal, *habits) = (
        network.target.table[..., 1],
        [network.nodes[place] for place in network.target.parents],
    )
    for habit in reversed(habits[1:]):
        chance = chance @ habit.table
    chance = chance.reshape(len(appeal.states), -1)[::-1]
    text = [[f"{100 * value:.0f}" for value in row] for row in chance]
    heat(right, chance, appeal.states[::-1], habits[0].states if habits else [""], text, vmin=0, vmax=1)
    right.set(ylabel="Appeal", xlabel=name_of(habits[0].name) if habits else "")
    right.tick_params(axis="x", labelrotation=40, labelrotation_mode="xtick")
    return figure


def reliability(results: Results) -> Figure | None:
    if not (trials := results.having("preference/boosting", "scores/preference")):
        return None
    figure, panels = canvas(2.4, columns=len(trials), sharey=True, squeeze=False)
    for axes, trial in zip(panels[0], trials, strict=True):
        scores = trial.scores("preference")
        axes.plot([0, 1], [0, 1], ":", color=GREY)
        for series, model in enumerate(("taste_network", "boosting", "network")):
            if model in scores:
                table = scores.part("reliability", model)
                band(axes, table["predicted"], table, series, name_of(model))
        axes.set(title=trial.heading, xlabel="Predicted chance")
    panels[0, 0].set_ylabel("Share of likes")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    return figure


def slices(results: Results) -> Figure | None:
    if not (trials := results.having("analyses/slices")):
        return None
    figure, panels = canvas(2.1 * len(trials), len(trials), 2, sharey="row", squeeze=False)
    for row, trial in zip(panels, trials, strict=True):
        table = trial.analysis("slices").tables["accuracy"]
        for axes, (by, label) in zip(row, {"user": "user's", "movie": "film's"}.items(), strict=True):
            for series, (model, groups) in enumerate(table[table["by"] == by].groupby("model", sort=False)):
                band(axes, range(len(groups)), groups, series, name_of(model))
            ranges = [
                f"{least:,}–\n{most:,}" for least, most in zip(groups["least"], groups["most"], strict=True)
            ]
            axes.set_xticks(range(len(groups)), ranges, size=7)
            axes.set_xlabel(f"The {label} ratings in history")
        row[0].set(title=trial.heading, ylabel="Accuracy")
    figure.legend(*panels[0, 0].get_legend_handles_labels(), loc="outside upper right", ncols=3)
    return figure


def fold_in(results: Results) -> Figure | None:
    if not (trials := results.having("analyses/fold_in")):
        return None
    figure, panels = canvas(2.0, columns=2)
    for axes, metric in zip(panels, ("accuracy", "auc_within_user"), strict=True):
        for series, trial in enumerate(trials):
            table = trial.analysis("fold_in").tables["metrics"]
            table = table[table["metric"] == metric].set_index("model")
            curve = table.drop("trained")
            band(axes, list(curve.index), curve, series, trial.heading)
            axes.axhline(table.loc["trained", "value"], color=PALETTE[series], linestyle="--", linewidth=0.8)
        axes.set(ylabel=name_of(metric), xlabel="Ratings given, at most")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=len(trials))
    return figure


FIGURES = [comparison, taste_tables, reliability, slices, fold_in]

"""Study D's figures."""

import pandas as pd
from matplotlib.figure import Figure

from tastenet.study.figures.groups import group_bars
from tastenet.study.figures.style import GREY, canvas, dots
from tastenet.study.names import name_of
from tastenet.study.results import Results


def rating_counts(results: Results) -> Figure | None:
    if not (trial := results.first("analyses/bias_terms")):
        return None
    tables = trial.analysis("bias_terms").tables
    figure, panels = canvas(2.8, columns=2 + bool(len(tables["genres"])))
    for axes, name in zip(panels, ("film", "user"), strict=False):
        bins = tables[f"per_{name}"]
        axes.stairs(bins["count"], [*bins["from"], bins["to"].iloc[-1]], fill=True)
        axes.set(xscale="log", xlabel="Ratings", ylabel=f"{name.capitalize()}s", title=f"Per {name}")
        axes.xaxis.set_major_formatter("{x:,.0f}")
        axes.xaxis.set_minor_formatter("{x:,.0f}" if bins["to"].max() < 8 * bins["from"].min() else "")
    if len(tables["genres"]):
        group_bars(panels[2], tables["genres"], "Per genre")
    return figure


def penalty_curve(results: Results) -> Figure | None:
    trial = results.first("analyses/bias_terms")
    if not trial or "penalties" not in (model := trial.model("rating", "biases")).tables:
        return None
    curve = model.tables["penalties"].sort_values("penalty")
    figure, axes = canvas(1.8)
    axes.plot(curve["penalty"], curve["rmse"], marker="o")
    axes.axvline(model.facts["penalty"], color=GREY, linestyle=":")
    axes.ticklabel_format(useOffset=False)
    axes.set(xlabel="Penalty, λ", ylabel="Validation RMSE")
    return figure


def bias_steps(results: Results) -> Figure | None:
    if not (trial := results.first("analyses/bias_terms")):
        return None
    steps = trial.analysis("bias_terms").facts["steps"]
    figure, axes = canvas(2)
    labels = [name_of(step["step"]) for step in steps]
    dots(axes, labels, pd.DataFrame(step["in_turn"] for step in steps), -0.15, label="In turn")
    dots(axes, labels, pd.DataFrame(step["joint"] for step in steps), 0.15, label="Jointly", marker="s")
    axes.set_xlabel("Holdout RMSE")
    figure.legend(loc="outside right center")
    return figure


FIGURES = [rating_counts, penalty_curve, bias_steps]

"""Study A: its exploration, funnel, choice of k, confusion matrices and edge stability."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from tastenet.study.figures.style import GREY, ORANGE, band, canvas, heat, short
from tastenet.study.names import name_of
from tastenet.study.results import Results


def exploration(results: Results) -> Figure | None:
    if (trial := results.first("analyses/exploration")) is None:
        return None
    found = trial.analysis("exploration")
    figure, panels = canvas(1.9, columns=3)
    ratings, centred, edge = found.tables["ratings"], found.tables["centred"], results.plan["labels"]["band"]
    step = np.diff(ratings["rating"]).min(initial=np.ptp(trial.facts["scale"]))
    panels[0].bar(ratings["rating"], ratings["count"], 0.8 * step)
    panels[0].set(xlabel="Rating", ylabel="Ratings")
    panels[1].axvspan(-edge, edge, color=GREY, alpha=0.2, linewidth=0)
    panels[1].bar(centred["left"], centred["count"], 0.18, align="edge")
    panels[1].set(xlabel="Centred rating, in stars")
    for axes in panels[:2]:
        axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    for name, label, line in (("user_counts", "Users", "-"), ("movie_counts", "Films", "--")):
        sizes = np.quantile(found.arrays[name], shares := np.linspace(0, 1, 201))
        panels[2].semilogy(1 - shares, sizes.clip(1), line, label=label)
    panels[2].set(xlabel="Share with as many", ylabel="Ratings each")
    panels[2].legend()
    return figure


def characteristics(results: Results) -> Figure | None:
    trial = results.first("analyses/exploration")
    if trial is None or "pairs" not in (tables := trial.analysis("exploration").tables):
        return None
    figure, (left, right) = canvas(2.2, columns=2)
    left.plot(tables["variation"]["mean"], tables["variation"]["sd"], ".", alpha=0.5)
    left.set(xlabel="Mean relevance", ylabel="Standard deviation over films")
    right.plot(tables["pairs"]["similarity"], tables["pairs"]["correlation"], ".", alpha=0.5)
    right.set(xlabel="Similarity of the labels", ylabel="Correlation of relevance")
    if features := trial.step("features/compatibility"):
        funnel = features.facts["settings"]["funnel"]
        right.axvline(funnel["merge_similarity"], color=GREY, linestyle=":")
        right.axhline(funnel["merge_correlation"], color=GREY, linestyle=":")
    return figure


def funnel_and_k(results: Results) -> Figure | None:
    if (trial := results.first("preference/network")) is None:
        return None
    figure, (left, right) = canvas(2.0, columns=2)
    survivors = trial.step("features/compatibility").facts["survivors"]
    left.bar_label(left.barh([name_of(stage) for stage in survivors], list(survivors.values())), padding=2)
    left.set(xlabel="Characteristics left", xmargin=0.15)
    left.invert_yaxis()
    model = trial.model("preference", "network")
    curve = model.tables["choice"].rename(columns={"accuracy": "value"})
    curve = curve.assign(
        low=curve["value"] - curve["standard_error"], high=curve["value"] + curve["standard_error"]
    )
    band(right, curve["k"], curve)
    right.axhline(curve["low"][curve["value"].idxmax()], color=GREY, linestyle=":")
    right.plot(
        *curve.loc[curve["k"] == model.facts["k"], ["k", "value"]].T.to_numpy(),
        "o",
        ms=9,
        mfc="none",
        color=ORANGE,
    )
    right.set(xlabel="Parents, k", ylabel="Validation accuracy", xticks=curve["k"])
    return figure


def confusion(results: Results) -> Figure | None:
    if (trial := results.first("preference/network", "scores/preference")) is None:
        return None
    scores = trial.scores("preference")
    models = [name for name in ("network", "network_learned", "taste_network") if name in scores]
    figure, panels = canvas(1.75, columns=len(models), squeeze=False)
    for axes, model in zip(panels[0], models, strict=True):
        counts = scores.part("confusion", model)["count"].to_numpy().reshape(2, 2)
        shares = counts / counts.sum(axis=1, keepdims=True).clip(1)
        text = [
            [f"{counts[row, column]:,.0f}\n{shares[row, column]:.0%}" for column in (0, 1)] for row in (0, 1)
        ]
        heat(axes, shares, ["Dislike", "Like"], ["Dislike", "Like"], text, vmin=0, vmax=1)
        axes.set(title=name_of(model), xlabel="Predicted")
    panels[0, 0].set_ylabel("Actual")
    return figure


def edge_stability(results: Results) -> Figure | None:
    if (trial := results.first("analyses/structures")) is None:
        return None
    found = trial.analysis("structures")
    shares = found.tables["edges"].pivot(index=["first", "second"], columns="method", values="share")
    if shares.empty:
        return None
    shares = (
        shares.reindex(columns=list(found.facts["sizes"]))
        .fillna(0)
        .sort_index(level="second", ascending=False)
    )
    nodes = [*(short(name, 24) for name in found.facts["nodes"][:-1]), "label"]
    figure, axes = canvas(0.6 + 0.16 * len(shares))
    rows = [f"{nodes[first]} – {nodes[second]}" for first, second in shares.index]
    text = shares.map("{:.0%}".format).to_numpy()
    heat(axes, shares.to_numpy(), rows, [name.replace(", ", ",\n") for name in shares], text, vmin=0, vmax=1)
    axes.tick_params(labelsize=7, labeltop=True, labelbottom=False)
    return figure


FIGURES = [exploration, characteristics, funnel_and_k, confusion, edge_stability]

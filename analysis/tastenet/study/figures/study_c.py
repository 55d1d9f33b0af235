"""Study C's figures."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter, MaxNLocator, ScalarFormatter

from tastenet.study.figures.groups import group_bars
from tastenet.study.figures.style import GREY, MARKERS, band, canvas, dots, short
from tastenet.study.names import name_of
from tastenet.study.results import Results

HYBRIDS = ("popularity", "hybrid", "hybrid_no_forest", "hybrid_no_neighbours", "hybrid_no_rules")


def overview_ratings(results: Results) -> Figure | None:
    if not (trial := results.first("analyses/overview")):
        return None
    tables = trial.analysis("overview").tables
    figure, (panels,) = canvas(1.8, columns=1 + ("months" in tables), squeeze=False)
    levels = tables["levels"]
    width = 0.8 * np.diff(levels["rating"]).min() if len(levels) > 1 else 0.8
    panels[0].bar(levels["rating"], levels["ratings"], width)
    panels[0].set(xlabel="Rating", ylabel="Ratings")
    if "months" in tables:
        months = tables["months"]
        panels[1].vlines(months["year"], 0, months["ratings"], linewidth=min(4, 140 / len(months)))
        panels[1].set(xlabel="Year", ylabel="Ratings a month", ylim=(0, None))
        panels[1].xaxis.set_major_locator(MaxNLocator(6, integer=True))
        panels[1].xaxis.set_major_formatter(ScalarFormatter(useOffset=False))
    for axes in panels:
        axes.yaxis.set_major_formatter(EngFormatter(sep=""))
    return figure


def overview_groups(results: Results) -> Figure | None:
    if not (trial := results.first("analyses/overview")):
        return None
    tables = trial.analysis("overview").tables
    people = [tables[name] for name in ("gender", "age") if name in tables]
    groups = {
        "Genre": tables["genres"],
        " and ".join(name for name in ("gender", "age") if name in tables).capitalize(): (
            pd.concat(people) if people else []
        ),
        "Occupation": tables["occupation"].nlargest(99, "ratings") if "occupation" in tables else [],
    }
    if not (groups := {title: table for title, table in groups.items() if len(table)}):
        return None
    figure, (panels,) = canvas(3, columns=len(groups), squeeze=False)
    for axes, (title, table) in zip(panels, groups.items(), strict=True):
        group_bars(axes, table, title)
    return figure


def cluster_choice(results: Results) -> Figure | None:
    if not (trial := results.first("analyses/clusters")):
        return None
    clusters = trial.analysis("clusters")
    by_k = clusters.tables["by_k"]
    figure, (left, right) = canvas(1.9, columns=2)
    left.plot(by_k["k"], by_k["inertia"], marker="o")
    band(right, by_k["k"], by_k)
    for axes, name in ((left, "Inertia"), (right, "Silhouette")):
        axes.axvline(clusters.facts["k"], color=GREY, linestyle=":")
        axes.set(xlabel="Clusters, K", ylabel=name, xticks=by_k["k"])
    return figure


def cluster_map(results: Results) -> Figure | None:
    if not (trial := results.first("analyses/clusters")):
        return None
    tables = trial.analysis("clusters").tables
    figure, axes = canvas(2.7)
    for cluster, films in tables["map"].groupby("cluster"):
        name = f"{short(tables['clusters']['name'][cluster], 30, 2)} ({cluster + 1})"
        marker = MARKERS[cluster % len(MARKERS)]
        axes.plot(films["x"], films["y"], marker, markersize=2.8, markeredgewidth=0, label=name)
    axes.set(xlabel="First principal component", ylabel="Second principal component")
    figure.legend(loc="outside right center", markerscale=2)
    return figure


def hybrid_parts(results: Results) -> Figure | None:
    if not (trial := results.first("ranking/hybrid", "scores/ranking")):
        return None
    scores = trial.scores("ranking")
    models = [model for model in HYBRIDS if model in scores]
    figure, panels = canvas(1.6, columns=4, sharey=True)
    for axes, metric in zip(panels, ("ndcg@10", "recall@10", "coverage", "novelty"), strict=True):
        estimates = pd.DataFrame([scores.get(model, metric) for model in models])
        dots(axes, [name_of(model) for model in models], estimates)
        axes.set_title(name_of(metric))
    return figure


FIGURES = [overview_ratings, overview_groups, cluster_choice, cluster_map, hybrid_parts]

"""The graphs of the networks."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from tastenet.models.networks.network import Network
from tastenet.study.figures.style import GREY, canvas, short
from tastenet.study.names import name_of
from tastenet.study.results import Results

INPUT, HIDDEN, LABEL = "#DCECF7", "white", "#FBE7BF"


def original_dags(results: Results) -> Figure | None:
    if (trial := results.first("preference/network", "preference/network_learned")) is None:
        return None
    figure, panels = canvas(3.3, columns=2, width_ratios=[2, 3])
    fixed, learned = (
        Network.from_facts(trial.model("preference", name).facts["network"])
        for name in ("network", "network_learned")
    )
    k = fixed.n_inputs
    labels = [*(short(name, 15, 2) for name in fixed.inputs), "Preference\nclass"]
    column = [(0.23, 1 - (place + 0.5) / k) for place in range(k)]
    _draw(panels[0], fixed, labels, [*column, (0.84, 0.5)], from_right=True)
    angles = -2 * np.pi * (np.arange(k + 1) + 1) / (k + 1)
    _draw(
        panels[1],
        learned,
        labels,
        list(zip(0.5 + 0.37 * np.cos(angles), 0.5 + 0.43 * np.sin(angles), strict=True)),
    )
    panels[0].set_title("Fixed structure")
    panels[1].set_title("Learned structure")
    return figure


def taste_dag(results: Results) -> Figure | None:
    if (trial := results.first("preference/taste_network")) is None:
        return None
    network = Network.from_facts(trial.model("preference", "taste_network").facts["network"])
    figure, axes = canvas(2.1)
    appeal, target = network.nodes[-2:]
    places = {len(network.nodes) - 1: (0.87, 0.5)}
    habits = list(target.parents[1:])
    middle = [*habits[: len(habits) // 2], target.parents[0], *habits[len(habits) // 2 :]]
    for x, column in ((0.13, appeal.parents), (0.5, middle)):
        places |= {node: (x, 1 - (row + 0.5) / len(column)) for row, node in enumerate(column)}
    labels = [f"{name_of(node.name)}\n{len(node.states)} states" for node in network.nodes]
    labels[-2:] = [
        f"Appeal (hidden)\ntable of {appeal.rows} rows",
        f"Like or dislike\ntable of {target.rows} rows",
    ]
    _draw(axes, network, labels, [places[node] for node in range(len(network.nodes))], size=9)
    return figure


def _draw(
    axes: Axes,
    network: Network,
    labels: Sequence[str],
    places: Sequence[tuple[float, float]],
    size: float = 7,
    from_right: bool = False,
) -> None:
    """With `from_right`, arrows leave a box by its right side, so that a column's do not cross its boxes."""
    axes.set_axis_off()
    boxes = []
    for index, (label, place) in enumerate(zip(labels, places, strict=True)):
        fill = INPUT if index < network.n_inputs else LABEL if index == len(labels) - 1 else HIDDEN
        frame = {
            "boxstyle": "round,pad=0.35",
            "fc": fill,
            "ec": GREY,
            "ls": "--" if fill == HIDDEN else "-",
            "lw": 0.8,
        }
        x, align = (place[0] + 0.22, "right") if from_right and fill == INPUT else (place[0], "center")
        boxes.append(axes.text(x, place[1], label, ha=align, va="center", size=size, bbox=frame))
    for child, node in enumerate(network.nodes):
        for parent in node.parents:
            ends = {"patchA": boxes[parent].get_bbox_patch(), "patchB": boxes[child].get_bbox_patch()}
            arrow = {"arrowstyle": "-|>", "color": GREY, "lw": 0.8, "shrinkA": 0, "shrinkB": 1, **ends}
            axes.annotate("", places[child], boxes[parent].get_position(), arrowprops=arrow)


FIGURES = [original_dags, taste_dag]

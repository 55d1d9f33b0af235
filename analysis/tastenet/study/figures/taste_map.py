"""The map of taste. Traits sit in the cells of a grid, so that no two labels can overlap."""

from itertools import combinations

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from tastenet.errors import LeftOut
from tastenet.study.figures.graphs import arrow, blank_panel
from tastenet.study.figures.style import DOWN, OURS, PAGE_WIDTH, PANEL_WIDTH, UP, short
from tastenet.study.results import Results
from tastenet.study.traits import catalogue

CELL_WIDTH, CELL_HEIGHT = 1.05, 0.5  # inches
HALF_LABEL = (0.42, 0.14)
STARTS, UNTANGLED = 12, 4
CROSSING, HIDDEN = 2, 5  # costs, in squared cells of a link's length
DETOUR = 4  # the extra cost of a link along a row or a column, which passes behind other traits


def taste_map(results: Results, width: float = PAGE_WIDTH) -> list[Axes]:
    links = catalogue(results).drawn_links
    if links.empty:
        raise LeftOut("there are too few traits to link")
    names = pd.Index(pd.unique(links[["first", "second"]].to_numpy().ravel()))
    ends = np.column_stack([names.get_indexer(links[end]) for end in ("first", "second")])
    across = int(width / CELL_WIDTH)
    down = max(2, -(-round(1.35 * len(names)) // across))
    cells = (np.indices((across, down)).reshape(2, -1).T + 0.5) / [across, down]
    weights = np.where(links["correlation"] > 0, links["correlation"], 0.15)
    places = cells[arrange(cells * [across, down], ends, weights)]

    axes = blank_panel(down * CELL_HEIGHT + 0.3, width=width)
    frame = {"boxstyle": "round,pad=0.25", "fc": "#E3F0F7", "ec": OURS, "lw": 0.6}
    boxes = [
        axes.text(x, y, short(name, 16, 2), ha="center", va="center", size=7, bbox=frame, zorder=5)
        for name, (x, y) in zip(names, places, strict=False)
    ]
    for (first, second), correlation in zip(ends, links["correlation"], strict=True):
        line = {"color": UP, "ls": "-"} if correlation > 0 else {"color": DOWN, "ls": "--"}
        bow = f"arc3,rad={_bow(places[: len(names)] * [width, down * CELL_HEIGHT], first, second)}"
        arrow(
            axes,
            boxes[first],
            boxes[second],
            "-",
            lw=0.4 + 2.6 * abs(correlation),
            connectionstyle=bow,
            **line,
        )
    kinds = {1: (UP, "-", "go together"), -1: (DOWN, "--", "are opposed")}
    keys = [
        Line2D([], [], color=colour, ls=dashes, label=label)
        for side, (colour, dashes, label) in kinds.items()
        if (side * links["correlation"] > 0).any()
    ]
    axes.legend(handles=keys, loc="upper center", bbox_to_anchor=(0.5, 0), ncols=2, borderaxespad=0)
    return [axes]


def _bow(places: np.ndarray, first: int, second: int) -> float:
    """The least bend with which a link clears the other labels, so that it does not seem to end in one."""
    start, end, others = places[first], places[second], np.delete(places, [first, second], axis=0)
    along = np.linspace(0, 1, 30)[:, None]

    def clearance(bend: float) -> float:
        control = (start + end) / 2 + bend * (end - start)[::-1] * [1, -1]
        curve = (1 - along) ** 2 * start + 2 * along * (1 - along) * control + along**2 * end
        return np.abs((curve[:, None] - others) / HALF_LABEL).max(axis=-1).min(initial=1)

    return max((0, 0.12, -0.12, 0.25, -0.25, 0.4, -0.4), key=clearance)


def taste_map_on_a_phone(results: Results) -> list[Axes]:
    return taste_map(results, PANEL_WIDTH)


def arrange(cells: np.ndarray, ends: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A cell for each node, such that heavy links are short: the best of several searches by swaps.

    The best few are then untangled.
    """
    steps = np.abs(cells[:, None] - cells).round()
    behind_others = (steps.min(axis=-1) == 0) & (steps.max(axis=-1) > 1)
    distance = np.square(steps).sum(axis=-1) + DETOUR * behind_others
    pull = np.zeros_like(distance)
    np.add.at(pull, tuple(ends.T), weights)
    pull += pull.T
    rng, found = np.random.default_rng(0), []
    for _ in range(STARTS):
        order = rng.permutation(len(cells))
        while True:
            apart = distance[np.ix_(order, order)]
            cost = pull @ apart  # of each node's links, were it in each other node's cell
            change = cost + cost.T - cost.diagonal() - cost.diagonal()[:, None] + 2 * pull * apart
            first, second = np.unravel_index(change.argmin(), change.shape)
            if change[first, second] > -1e-9:
                break
            order[[first, second]] = order[[second, first]]
        found.append((np.trace(cost), order))
    best = [order for _, order in sorted(found, key=lambda search: search[0])[:UNTANGLED]]
    return untangled(best, cells, ends, weights, distance)


def untangled(
    orders: list[np.ndarray], cells: np.ndarray, ends: np.ndarray, weights: np.ndarray, distance: np.ndarray
) -> np.ndarray:
    """Swaps on, now also counting the links that cross, and those that run straight through a trait."""
    start, end, other = cells[:, None, None], cells[None, :, None], cells[None, None]
    along, towards = end - start, other - start
    side = np.sign((along[..., 0] * towards[..., 1] - along[..., 1] * towards[..., 0]).round(6))
    side, between = side.astype(np.int8), (side == 0) & (np.vecdot(towards, other - end) < 0)
    one, two = np.triu_indices(len(ends), 1)
    swaps = np.tile(np.arange(len(cells)), (len(cells) * (len(cells) - 1) // 2 + 1, 1))
    for swap, pair in zip(swaps[1:], combinations(range(len(cells)), 2), strict=True):
        swap[[*pair]] = pair[::-1]

    def costs(orders: np.ndarray) -> np.ndarray:
        first, second = orders[:, ends[:, 0]], orders[:, ends[:, 1]]
        a, b, c, d = first[:, one], second[:, one], first[:, two], second[:, two]
        crossings = (side[a, b, c] * side[a, b, d] < 0) & (side[c, d, a] * side[c, d, b] < 0)
        hidden = between[first[..., None], second[..., None], orders[:, None, : ends.max() + 1]]
        return (
            distance[first, second] @ weights
            + CROSSING * crossings.sum(axis=1)
            + HIDDEN * hidden.sum(axis=(1, 2))
        )

    found = []
    for order in orders:
        while best := (cost := costs(order[swaps]).round(6)).argmin():  # the first swap is none
            order = order[swaps[best]]
        found.append((cost[0], order))
    return min(found, key=lambda search: search[0])[1]

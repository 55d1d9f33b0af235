"""The inner loops of the ordinal likelihood: each user's edges, and the latent ratings between them."""

import numpy as np

from tastenet.compiled import kernel
from tastenet.models.factors.kernels import Array, normal_chance, normal_quantile, uniform

NO_CHANCE = 1e-12  # the least chance that a rating is given, so that ratios stay finite
STEP = 1.5  # of a proposal, in rough posterior standard deviations


@kernel
def _shift(gaps: Array, precision: Array, index: int, change: float) -> float:
    """Adds to one gap from the prior mean, and returns the change in log prior density."""
    slope = precision[index, index] * change / 2
    for other in range(len(gaps)):
        slope += precision[index, other] * gaps[other]
    gaps[index] += change
    return -slope * change


@kernel
def _move_edge(edges: Array, edge: int, target: float, gaps: Array, precision: Array) -> float:
    """Moves an edge, and returns the change in log prior density of its logit between its neighbours.

    The Jacobian cancels against that of the log widths, except for the two outer levels.
    """
    gain = _shift(gaps, precision, 0, (target - edges[edge]) / len(gaps))
    for level in range(edge - 1, edge + 1):
        neighbour = edges[level if level < edge else edge + 1]
        change = np.log((target - neighbour) / (edges[edge] - neighbour))
        gain += _shift(gaps, precision, level, change) if 0 < level < len(gaps) else change
    edges[edge] = target
    return gain


@kernel
def draw_ordinal(
    first: int,
    last: int,
    starts: Array,
    movies: Array,
    levels: Array,
    latent: Array,
    residuals: Array,
    user_precision: Array,
    movie_precision: Array,
    user_edges: Array,
    prior_mean: Array,
    prior_precision: Array,
    parity: int,
    edge_key: int,
    latent_key: int,
) -> None:
    """Moves every second edge of each user, then draws the latent ratings from truncated normals.

    The moves are Metropolis steps with the latent ratings integrated out, since these would pin the
    edges in place. A rating touches only one of the edges that move, so one pass judges them all.
    """
    size = user_edges.shape[1]
    gaps, proposed, ratios, counts = np.empty(size - 2), np.empty(size), np.empty(size), np.empty(size)
    log_ratios, chances = np.empty(size), np.empty((len(movie_precision), 4))
    for user in range(first, last):
        edges, begin, end = user_edges[user], np.uint64(starts[user]), np.uint64(starts[user + 1])
        if begin == end:
            continue
        for edge in range(size):
            proposed[edge], ratios[edge], log_ratios[edge], counts[edge] = edges[edge], 1.0, 0.0, 2.0
        for rating in range(begin, end):
            counts[levels[rating]] += 1
        gaps[0] = -prior_mean[0]
        for edge in range(1, size - 1):
            gaps[0] += edges[edge] / len(gaps)
            below, above = edges[edge] - edges[edge - 1], edges[edge + 1] - edges[edge]
            if edge < len(gaps):
                gaps[edge] = np.log(above) - prior_mean[edge]
            if edge % 2 == parity:
                jump = normal_quantile(uniform(edge_key, 2 * (user * size + edge)))
                odds = below / above * np.exp(jump * STEP * np.sqrt(1 / counts[edge - 1] + 1 / counts[edge]))
                proposed[edge] = edges[edge + 1] - (below + above) / (1 + odds)
        for rating in range(begin, end):
            level, score = np.int64(levels[rating]), latent[rating] - residuals[rating]
            upper = (level + parity) & 1
            moving, place = level + upper, rating - begin
            root = np.sqrt(user_precision[user] * movie_precision[movies[rating]])
            fixed = normal_chance((edges[level + 1 - upper] - score) * root)
            old = normal_chance((edges[moving] - score) * root)
            new = normal_chance((proposed[moving] - score) * root)
            chances[place, 0], chances[place, 1], chances[place, 2], chances[place, 3] = old, new, fixed, root
            ratios[moving] *= (abs(new - fixed) + NO_CHANCE) / (abs(old - fixed) + NO_CHANCE)
            if not 1e-100 < ratios[moving] < 1e100:
                log_ratios[moving] += np.log(ratios[moving])
                ratios[moving] = 1.0
        for edge in range(2 - parity, size - 1, 2):
            before = edges[edge]
            gain = _move_edge(edges, edge, proposed[edge], gaps, prior_precision) + log_ratios[edge]
            if not gain > np.log(uniform(edge_key, 2 * (user * size + edge) + 1) / ratios[edge]):
                _move_edge(edges, edge, before, gaps, prior_precision)
        for rating in range(begin, end):
            level, score = np.int64(levels[rating]), latent[rating] - residuals[rating]
            moving, place = level + ((level + parity) & 1), rating - begin
            moved, fixed = chances[place, np.int64(edges[moving] == proposed[moving])], chances[place, 2]
            drawn = normal_quantile(fixed + uniform(latent_key, rating) * (moved - fixed)) / chances[place, 3]
            residuals[rating] = min(max(drawn, edges[level] - score), edges[level + 1] - score)
            latent[rating] = score + residuals[rating]

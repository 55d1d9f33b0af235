"""The sampler's inner loops.

A kernel that takes a range first writes only within it, so ranges can run on any thread. A random
number is a hash of a key and a position, so no result depends on which thread that was.
"""

import numpy as np
from scipy.special import ndtr, ndtri

from tastenet.compiled import kernel
from tastenet.models.lanes import (
    WIDTH,
    add_outer,
    load,
    multiply,
    multiply_add,
    spread,
    store,
    total,
    zero_square,
)

Array = np.ndarray

# The normal distribution by interpolation, several times faster than erfc and good to about 1e-6.
# Quantiles are tabulated against (2p)^(1/4), which spreads the tail out.
STEPS, REACH = 2048, 8.0
_CHANCES = ndtr(np.linspace(-REACH, REACH, 2 * STEPS + 1)[np.r_[: 2 * STEPS + 1, -1]])
_QUANTILES = ndtri(np.linspace(0, 1, STEPS + 1)[np.r_[1, 1 : STEPS + 1, -1]] ** 4 / 2)


@kernel
def normal_chance(value: float) -> float:
    place = (min(max(value, -REACH), REACH) + REACH) * (STEPS / REACH)
    step = np.uint32(place)
    below = _CHANCES[step]
    return below + (place - step) * (_CHANCES[step + np.uint32(1)] - below)


@kernel
def normal_quantile(chance: float) -> float:
    place = np.sqrt(np.sqrt(np.float32(2 * min(chance, 1 - chance)))) * np.float32(STEPS)
    step = np.uint32(place)
    below = _QUANTILES[step]
    return np.copysign(below + (place - step) * (_QUANTILES[step + np.uint32(1)] - below), chance - 0.5)


@kernel
def uniform(key: int, position: int) -> float:
    """SplitMix64's output at a position in the stream that `key` starts."""
    bits = np.uint64(key) + np.uint64(position) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return (np.int64(bits >> np.uint64(32)) + 0.5) / 2.0**32


@kernel
def _solve(system: Array, information: Array, noise: Array, step: Array) -> None:
    """step = L'⁻¹ (L⁻¹ information + noise), where LL' is the 16 × 16 `system`. Overwrites its inputs."""
    for k in range(WIDTH):
        inverse = np.float32(1) / np.sqrt(system[k, k])
        column = multiply(load(system, k * WIDTH), spread(inverse))
        store(system, k * WIDTH, column)
        for j in range(k + 1, WIDTH):
            store(system, j * WIDTH, multiply_add(column, spread(-system[k, j]), load(system, j * WIDTH)))
        solved = information[k] * inverse
        store(information, 0, multiply_add(column, spread(-solved), load(information, 0)))
        noise[k] += solved
        system[k, k] = inverse
    for k in range(WIDTH - 1, -1, -1):
        rest = noise[k]
        for j in range(WIDTH - 1, k, -1):
            rest -= system[k, j] * step[j]
        step[k] = rest * system[k, k]


@kernel
def draw_block(
    first: int,
    last: int,
    starts: Array,
    partners: Array,
    residuals: Array,
    partner_precision: Array,
    own_precision: Array,
    vectors: Array,
    prior_means: Array,
    precision_scale: Array,
    offset: int,
    design: Array,
    prior_precision: Array,
    stride: float,
    jitter: float,
    key: int,
) -> None:
    """Draws coordinates offset to offset + 16 of each row's vector, and updates the residuals.

    With A = X'WX + Λ[block, block], the vector moves by `stride` times the way to its conditional
    mean, A⁻¹ (X'Wr + Λ[block, :] (prior mean − vector)), plus `jitter` times a draw from N(0, A⁻¹).
    `design` holds this block of the partners' vectors, and `prior_precision` this block's columns.
    """
    scratch = np.empty((WIDTH + 3, WIDTH), np.float32)
    system, information, noise, step = scratch[:WIDTH], scratch[WIDTH], scratch[WIDTH + 1], scratch[WIDTH + 2]
    size = vectors.shape[1]
    for row in range(first, last):
        begin, end = np.uint64(starts[row]), np.uint64(starts[row + 1])
        if begin == end:
            continue
        gram, gradient = zero_square(), spread(0)
        for rating in range(begin, end):
            partner = partners[rating]
            weighted = multiply(load(design, partner * WIDTH), spread(partner_precision[partner]))
            gram = add_outer(gram, design, partner * WIDTH, weighted)
            gradient = multiply_add(weighted, spread(residuals[rating]), gradient)
        # The whole system is divided by the row's scale, which multiplies Λ.
        own, deviation = (
            spread(own_precision[row] / precision_scale[row]),
            jitter / np.sqrt(precision_scale[row]),
        )
        gradient = multiply(gradient, own)
        for k in range(size):
            gap = spread(prior_means[row, k] - vectors[row, k])
            gradient = multiply_add(load(prior_precision, k * WIDTH), gap, gradient)
        store(information, 0, multiply(gradient, spread(stride)))
        for k in range(WIDTH):
            store(system, k * WIDTH, multiply_add(gram[k], own, load(prior_precision, (offset + k) * WIDTH)))
            noise[k] = deviation * normal_quantile(uniform(key, row * WIDTH + k))
        _solve(system, information, noise, step)
        for k in range(min(WIDTH, size - offset)):
            vectors[row, offset + k] += step[k]
        moved = load(step, 0)
        for rating in range(begin, end):
            residuals[rating] -= total(multiply(load(design, partners[rating] * WIDTH), moved))


@kernel
def squared_errors(
    first: int, last: int, starts: Array, partners: Array, residuals: Array, precision: Array, sums: Array
) -> None:
    """Each row's sum of squared residuals, weighted by its partners' precisions."""
    for row in range(first, last):
        summed = 0.0
        for rating in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            summed += precision[partners[rating]] * residuals[rating] * residuals[rating]
        sums[row] = summed


@kernel
def gather(first: int, last: int, source: Array, order: Array, target: Array) -> None:
    for place in range(np.uint64(first), np.uint64(last)):
        target[place] = source[order[place]]


@kernel
def draw_effects(
    groups: Array,
    weights: Array,
    residuals: Array,
    effects: Array,
    owners: Array,
    precisions: Array,
    squares: Array,
    stride: float,
    jitter: float,
    key: int,
) -> None:
    """Draws one effect for each group of ratings, as `draw_block` does, and updates the residuals.

    Adds the square of each effect to its owner's entry in `squares`.
    """
    sums = np.zeros((len(effects), 2), np.float32)
    for rating in range(len(groups)):
        sums[groups[rating], 0] += weights[rating]
        sums[groups[rating], 1] += weights[rating] * residuals[rating]
    for group in range(len(effects)):
        precision = precisions[owners[group]]
        deviation = np.float32(1) / np.sqrt(sums[group, 0] + precision)
        information = (sums[group, 1] - precision * effects[group]) * deviation
        sums[group, 1] = (stride * information + jitter * normal_quantile(uniform(key, group))) * deviation
        effects[group] += sums[group, 1]
        squares[owners[group]] += effects[group] * effects[group]
    for rating in range(len(groups)):
        residuals[rating] -= sums[groups[rating], 1]


@kernel
def pair_moments(users: Array, movies: Array, left: Array, right: Array, moments: Array) -> None:
    """The mean and variance over samples of each pair's two biases plus the product of its factors.

    The vectors are rows × samples × a multiple of 16, with the bias first.
    """
    samples, size = left.shape[1:]
    for pair in range(len(users)):
        user, movie, summed, squared = users[pair], movies[pair], 0.0, 0.0
        for sample in range(samples):
            own, other = (user * samples + sample) * size, (movie * samples + sample) * size
            products = spread(0)
            for offset in range(0, size, WIDTH):
                products = multiply_add(load(left, own + offset), load(right, other + offset), products)
            user_bias, movie_bias = left[user, sample, 0], right[movie, sample, 0]
            score = np.float64(total(products) - user_bias * movie_bias + user_bias + movie_bias)
            summed += score
            squared += score * score
        moments[pair, 0] = summed / samples
        moments[pair, 1] = max(squared / samples - (summed / samples) ** 2, 0.0)

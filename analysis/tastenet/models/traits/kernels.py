"""The inner loops of training. They use the fact that few of a film's features are not zero."""

import numpy as np

from tastenet.compiled import kernel
from tastenet.models.lanes import (
    WIDTH,
    add_outer,
    aligned_zeros,
    load,
    multiply,
    multiply_add,
    reciprocal,
    spread,
    store,
    total,
    zero_square,
)
from tastenet.models.traits.posterior import Design, Rated

Array = np.ndarray


class CompiledDesign(Design):
    """For many people. It inverts in single precision, which moves a chance by less than 0.0001."""

    def __init__(self, features: Array, reliability: Array) -> None:
        super().__init__(features, reliability)
        width = np.count_nonzero(features, axis=1).max()
        columns = np.sort(np.argsort(features == 0, axis=1, kind="stable")[:, :width], axis=1)
        self._columns, self._values = columns.astype(np.uint32), np.take_along_axis(features, columns, axis=1)
        # What a rating of each film adds to a lower triangle that is packed row by row, and where.
        later, earlier = np.tril_indices(width)
        cells = columns[:, later] * (columns[:, later] + 1) // 2 + columns[:, earlier]
        products = self._values[:, later] * self._values[:, earlier] * self.reliability[:, None]
        self._cells = np.ascontiguousarray(cells * WIDTH, np.uint32)
        self._products = np.ascontiguousarray(products, np.float32)

    def summed(self, rated: Rated, values: Array) -> Array:
        sums = np.zeros((len(rated.counts), self.features.shape[1]))
        _add_features(*self._ratings(rated), self._columns, self._values, values, sums)
        return sums

    def scores(self, rated: Rated, weights: Array) -> Array:
        scores = np.zeros(len(rated.films))
        _add_scores(*self._ratings(rated), self._columns, self._values, np.ascontiguousarray(weights), scores)
        return scores

    def solved(self, rated: Rated, precision: Array, sides: Array) -> tuple[Array, Array, Array]:
        people, count, size = sides.shape
        lower, groups = np.tril_indices(size), -(-people // WIDTH)
        # Sixteen people at a time, one in each lane: groups × values × lanes.
        padded = np.pad(sides, ((0, groups * WIDTH - people), (0, 0), (0, 0)))
        lanes = np.ascontiguousarray(padded.reshape(groups, WIDTH, -1).mT, np.float32)
        solutions, variances = np.zeros_like(lanes), np.empty((groups, size, WIDTH), np.float32)
        summed, covariance = np.zeros(len(lower[0])), np.empty((size, size))
        ratings = (*self._ratings(rated), self._cells, self._products, precision[lower].astype(np.float32))
        scratch = aligned_zeros(len(summed) * WIDTH), aligned_zeros(size * WIDTH), aligned_zeros(WIDTH)
        _solve(*ratings, lanes, *scratch, solutions, variances, summed)
        covariance[lower] = covariance.T[lower] = summed
        solutions, variances = (
            part.mT.reshape(groups * WIDTH, -1)[:people].astype(float) for part in (solutions, variances)
        )
        return solutions.reshape(people, count, size), variances, covariance

    def _ratings(self, rated: Rated) -> tuple[Array, Array]:
        return rated.starts, rated.films.astype(np.int32, copy=False)


@kernel
def _add_features(starts: Array, films: Array, columns: Array, values: Array, by: Array, sums: Array) -> None:
    for person in range(len(sums)):
        for row in range(starts[person], starts[person + 1]):
            film, factor = films[row], by[row]
            for slot in range(columns.shape[1]):
                sums[person, columns[film, slot]] += factor * values[film, slot]


@kernel
def _add_scores(
    starts: Array, films: Array, columns: Array, values: Array, weights: Array, scores: Array
) -> None:
    for person in range(len(weights)):
        for row in range(starts[person], starts[person + 1]):
            film, score = films[row], 0.0
            for slot in range(columns.shape[1]):
                score += weights[person, columns[film, slot]] * values[film, slot]
            scores[row] = score


@kernel
def _solve(
    starts: Array,
    films: Array,
    cells: Array,
    products: Array,
    precision: Array,
    sides: Array,
    matrix: Array,
    column: Array,
    real: Array,
    solutions: Array,
    variances: Array,
    summed: Array,
) -> None:
    size = variances.shape[1]
    for group in range(len(sides)):
        for cell in range(len(precision)):
            store(matrix, cell * WIDTH, spread(precision[cell]))
        for lane in range(WIDTH):
            person = group * WIDTH + lane
            real[lane] = person < len(starts) - 1
            if real[lane]:
                for row in range(starts[person], starts[person + 1]):
                    film = films[row]
                    for pair in range(cells.shape[1]):
                        matrix[cells[film, pair] + np.uint32(lane)] += products[film, pair]
        _invert(matrix, column, size)
        given, solved, cell = sides[group], solutions[group], 0
        for i in range(size):
            for j in range(i + 1):
                entry = multiply(load(matrix, cell * WIDTH), spread(-1))
                summed[cell] += total(multiply(entry, load(real, 0)))
                for side in range(0, len(given), size):
                    at_i, at_j = (side + i) * WIDTH, (side + j) * WIDTH
                    store(solved, at_i, multiply_add(entry, load(given, at_j), load(solved, at_i)))
                    if i != j:
                        store(solved, at_j, multiply_add(entry, load(given, at_i), load(solved, at_j)))
                if i == j:
                    store(variances, (group * size + i) * WIDTH, entry)
                cell += 1


@kernel
def _invert(matrix: Array, column: Array, size: int) -> None:
    """Replaces packed positive definite matrices by minus their inverses: the sweep operator."""
    for pivot in range(size):
        for i in range(size):
            store(column, i * WIDTH, load(matrix, _place(i, pivot)))
        inverse = reciprocal(load(column, pivot * WIDTH))
        minus = multiply(inverse, spread(-1))
        for i in range(size):
            factor, row = multiply(load(column, i * WIDTH), minus), _place(i, 0)
            for j in range(0, (i + 1) * WIDTH, WIDTH):
                store(matrix, row + j, multiply_add(factor, load(column, j), load(matrix, row + j)))
        for i in range(size):
            store(matrix, _place(i, pivot), multiply(load(column, i * WIDTH), inverse))
        store(matrix, _place(pivot, pivot), minus)


@kernel
def _place(i: int, j: int) -> int:
    return (max(i, j) * (max(i, j) + 1) // 2 + min(i, j)) * WIDTH


@kernel
def film_moments(
    starts: Array, columns: Array, people: Array, ratings: Array, weights: Array, trust: Array
) -> Array:
    """For each film, the sum of z zᵀ over its raters, whose rows run from `starts[film]`. It is padded.

    z is their `trust` × their weights in the film's `columns`, with the first taken from their rating.
    `weights` is people × (mean, draw) × features, and the draw's rating is 0.
    """
    size = -(-columns.shape[1] // WIDTH) * WIDTH
    own, moments = np.zeros(size, np.float32), np.empty((len(columns), size, size), np.float32)
    for film in range(len(columns)):
        for left in range(0, size, WIDTH):
            for right in range(0, size, WIDTH):
                square = zero_square()
                for row in range(starts[film], starts[film + 1]):
                    person = people[row]
                    for kind in range(2):
                        for slot in range(columns.shape[1]):
                            own[slot] = trust[person] * weights[person, kind, columns[film, slot]]
                        own[0] = (0 if kind else trust[person] * ratings[row]) - own[0]
                        square = add_outer(square, own, left, load(own, right))
                for i in range(WIDTH):
                    store(moments, (film * size + left + i) * size + right, square[i])
    return moments


@kernel
def descend(gram: Array, target: Array, most: Array, values: Array) -> None:
    """Coordinate descent on each film's x'Gx / 2 - t'x. Every value but the first lies from 0 to `most`."""
    for film in range(len(values)):
        for _ in range(8):
            for i in range(values.shape[1]):
                moved = 0.0
                if most[film, i] > 0:
                    slope = target[film, i]
                    for j in range(values.shape[1]):
                        slope -= gram[film, i, j] * values[film, j]
                    moved = values[film, i] + slope / gram[film, i, i]
                values[film, i] = min(max(moved, 0.0), most[film, i]) if i else moved

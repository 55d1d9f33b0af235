"""Pearson correlation of one user with all others, so that no users × users array is needed."""

from typing import Any, NamedTuple

import numba
import numpy as np
from llvmlite import ir
from numba.extending import intrinsic

from tastenet.compiled import compiled
from tastenet.data.dataset import Dataset

LANES = 8  # n, Σx, Σx², Σy, Σy², Σxy, and two spare to fill a vector register
NO_VARIANCE = 1e-5  # a smaller share of the sum of squares is rounding


class RatingIndex(NamedTuple):
    """The ratings by user, and again by film with the raters in row order.

    Values are ratings less their user's `anchor`, a whole number near the user's mean. Correlation
    ignores the shift, and it keeps single-precision sums of whole and half stars exact.

    With `lengths`, the norm of each user's values, the anchor is the mean itself and the similarity is
    the cosine of whole histories: Pearson's r with each film that a user did not rate counted as average.
    """

    anchor: np.ndarray
    user_starts: np.ndarray
    movie: np.ndarray
    user_value: np.ndarray
    movie_starts: np.ndarray
    rater: np.ndarray
    rater_value: np.ndarray
    lengths: np.ndarray


def index_ratings(history: Dataset, cosine: bool = False) -> RatingIndex:
    anchor = (history.user_means if cosine else history.user_means.round()).astype(np.float32)
    value = history.ratings.rating - anchor[history.ratings.user]
    lengths = np.sqrt(np.bincount(history.ratings.user, value**2, history.n_users)) if cosine else np.empty(0)
    by_movie = history.matrix(value).tocsc()
    starts, rater = by_movie.indptr.astype(np.int64), by_movie.indices.astype(np.uint32)
    movie = history.ratings.movie.astype(np.uint32)
    return RatingIndex(anchor, history.user_starts, movie, value, starts, rater, by_movie.data, lengths)


def similarities(history: Dataset, users: np.ndarray, min_shared: int = 2) -> np.ndarray:
    """The correlation of these users with everyone: NaN where it is undefined, and with themselves."""
    index, sums = index_ratings(history), empty_sums(history.n_users)
    rows = np.full((len(users), history.n_users), np.nan, np.float32)
    for user, row in zip(users, rows, strict=True):
        correlate(index, int(user), min_shared, 0.0, sums, row)
    return rows


@compiled()
def empty_sums(n_users: int) -> np.ndarray:
    return np.zeros(n_users * LANES, np.float32)


@compiled(error_model="numpy")
def correlate(
    index: RatingIndex, user: int, min_shared: int, shrinkage: float, sums: np.ndarray, out: np.ndarray
) -> bool:
    """Writes r · n / (n + shrinkage) to `out`, with r over the n films that both users rated.

    `sums` is scratch space, which is zero before and after. `out` must start as NaN. Returns whether
    the user shares films with so few others that only their entries were visited.
    """
    rater, rater_value, lengths, overlap = index.rater, index.rater_value, index.lengths, 0
    for row in range(index.user_starts[user], index.user_starts[user + 1]):
        movie, x = index.movie[row], index.user_value[row]
        overlap += index.movie_starts[movie + 1] - index.movie_starts[movie]
        for place in range(np.uint64(index.movie_starts[movie]), np.uint64(index.movie_starts[movie + 1])):
            _add_moments(sums, np.int64(rater[place]) * LANES, x, rater_value[place])
    few = overlap < len(out)
    if few:
        for row in range(index.user_starts[user], index.user_starts[user + 1]):
            movie = index.movie[row]
            for place in range(index.movie_starts[movie], index.movie_starts[movie + 1]):
                other = int(np.int64(rater[place]))
                if sums[other * LANES] >= min_shared and len(lengths):
                    out[other] = _cosine(sums, other, lengths[user] * lengths[other], min_shared, shrinkage)
                elif sums[other * LANES] >= min_shared:
                    out[other] = _pearson(sums, other, min_shared, shrinkage)
                for lane in range(LANES):
                    sums[other * LANES + lane] = 0
    else:
        for other in range(len(lengths)):
            out[other] = _cosine(sums, other, lengths[user] * lengths[other], min_shared, shrinkage)
        for other in range(0 if len(lengths) else len(out)):
            out[other] = _pearson(sums, other, min_shared, shrinkage)
        sums[:] = 0
    out[user] = np.nan
    return few


@compiled()
def forget(index: RatingIndex, user: int, few: bool, out: np.ndarray) -> None:
    """Sets what `correlate` wrote back to NaN."""
    if not few:
        out[:] = np.nan
        return
    for row in range(index.user_starts[user], index.user_starts[user + 1]):
        for place in range(index.movie_starts[index.movie[row]], index.movie_starts[index.movie[row] + 1]):
            out[index.rater[place]] = np.nan


@compiled(error_model="numpy", forceinline=True)
def _cosine(sums: np.ndarray, other: int, lengths: float, min_shared: int, shrinkage: float) -> float:
    n, together = sums[other * LANES], sums[other * LANES + 5]
    return together / lengths * n / (n + shrinkage) if n >= min_shared else np.nan


@compiled(error_model="numpy", forceinline=True)
def _pearson(sums: np.ndarray, other: int, min_shared: int, shrinkage: float) -> np.float32:
    at = other * LANES
    n, sum_x, sum_y = np.float64(sums[at]), np.float64(sums[at + 1]), np.float64(sums[at + 3])
    squares_x, squares_y = n * sums[at + 2], n * sums[at + 4]
    spread_x, spread_y = squares_x - sum_x**2, squares_y - sum_y**2
    together = n * sums[at + 5] - sum_x * sum_y
    # One division of exact numbers, so that equal correlations tie exactly.
    squared = np.float32((together * n) ** 2 / (spread_x * spread_y * (n + shrinkage) ** 2))
    varies = (spread_x > NO_VARIANCE * squares_x) & (spread_y > NO_VARIANCE * squares_y)
    size = np.sqrt(min(squared, np.float32(1)))
    return (size if together >= 0 else -size) if varies & (n >= min_shared) else np.float32(np.nan)


@intrinsic
def _add_moments(typing: Any, sums: Any, start: Any, x: Any, y: Any) -> Any:
    """sums[start : start + 6] += (1, x, x², y, y², xy), as one vector addition.

    Nearly all the time is spent here, and numba would otherwise make six separate additions.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        array, offset, first, second = arguments
        vector = ir.VectorType(ir.FloatType(), LANES)

        def lanes(value: Any, *places: int) -> Any:
            """`value` in these places, and 1 elsewhere."""
            source = builder.insert_element(vector([1.0] * LANES), value, ir.IntType(32)(0))
            picks = [0 if lane in places else 1 for lane in range(LANES)]
            return builder.shuffle_vector(source, source, ir.VectorType(ir.IntType(32), LANES)(picks))

        of_x = builder.fmul(lanes(first, 1, 2, 5), lanes(first, 2))
        of_y = builder.fmul(lanes(second, 3, 4, 5), lanes(second, 4))
        data = context.make_array(signature.args[0])(context, builder, array).data
        target = builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())
        builder.store(builder.fadd(builder.load(target, align=4), builder.fmul(of_x, of_y)), target, align=4)

    return numba.void(sums, numba.int64, numba.float32, numba.float32), generate

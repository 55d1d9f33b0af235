"""The largest entries in each row of a product of sparse matrices, at a cost that follows their overlap."""

from typing import TYPE_CHECKING

import numpy as np

from tastenet.compiled import compiled
from tastenet.models.contract import NO_FILM

if TYPE_CHECKING:
    from scipy.sparse import csr_array

type Parts = tuple[np.ndarray, np.ndarray, np.ndarray]


def top_products(
    left: "csr_array", right: "csr_array", barred: "csr_array", k: int, also: np.ndarray | None = None
) -> tuple[np.ndarray, np.ndarray]:
    """The columns of the k largest positive entries in each row of left @ right, and their values.

    Columns are best first, padded with NO_FILM, and a tie goes to the earlier one. The cells stored
    in `barred` count as zero. The values at each row's `also` columns follow the k others.
    """
    rows = left.shape[0]
    also = np.empty((rows, 0), np.int32) if also is None else np.ascontiguousarray(also, np.int32)
    columns, values = np.full((rows, k), NO_FILM, np.int32), np.zeros((rows, k + also.shape[1]), np.float32)
    _fill(_parts(left), _parts(right), _parts(barred), right.shape[1], also, columns, values)
    return columns, values


def as_matrix(columns: np.ndarray, values: np.ndarray, width: int) -> "csr_array":
    """What `top_products` returns, as a sparse matrix."""
    from scipy.sparse import csr_array

    found = columns != NO_FILM
    starts = np.append(0, found.sum(axis=1).cumsum())
    return csr_array((values[found], columns[found], starts), (len(columns), width))


def _parts(matrix: "csr_array") -> Parts:
    return matrix.indptr.astype(np.uint64), matrix.indices.astype(np.uint32), matrix.data.astype(np.float32)


@compiled()
def _fill(
    left: Parts,
    right: Parts,
    barred: Parts,
    width: int,
    also: np.ndarray,
    best: np.ndarray,
    values: np.ndarray,
) -> None:
    sums, touched, k = np.zeros(width, np.float32), np.empty(width + 1, np.uint32), best.shape[1]
    last_row = np.full(width, -1, np.int32)
    starts, columns, entries = right
    for row in range(len(best)):
        count = 0
        for place in range(left[0][row], left[0][row + 1]):
            middle, weight = left[1][place], left[2][place]
            for entry in range(starts[middle], starts[middle + 1]):
                column = columns[entry]
                touched[count] = column
                count += last_row[column] != row
                last_row[column] = row
                sums[column] += weight * entries[entry]
        for place in range(barred[0][row], barred[0][row + 1]):
            sums[barred[1][place]] = 0
        for extra in range(also.shape[1]):
            if also[row, extra] != NO_FILM:
                values[row, k + extra] = sums[also[row, extra]]
        for turn in range(count):
            column, rank = touched[turn], k
            value, sums[column] = sums[column], 0
            while rank and (
                value > values[row, rank - 1]
                or (value == values[row, rank - 1] and column < best[row, rank - 1])
            ):
                rank -= 1
                if rank + 1 < k:
                    values[row, rank + 1], best[row, rank + 1] = values[row, rank], best[row, rank]
            if rank < k:
                values[row, rank], best[row, rank] = value, column

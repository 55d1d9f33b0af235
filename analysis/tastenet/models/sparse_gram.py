"""XᵀX of a sparse matrix, as a dense one. SciPy's product would first count, and then store, its entries."""

import numpy as np

from tastenet.compiled import kernel


@kernel
def add_gram(starts: np.ndarray, columns: np.ndarray, values: np.ndarray, gram: np.ndarray) -> None:
    """The first three are those of a CSR matrix."""
    for row in range(len(starts) - 1):
        own, weights = columns[starts[row] : starts[row + 1]], values[starts[row] : starts[row + 1]]
        for i in range(len(own)):
            sums, weight = gram[own[i]], weights[i]
            for j in range(len(own)):
                sums[np.uint32(own[j])] += weight * weights[j]

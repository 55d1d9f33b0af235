"""Groups of rows as padded blocks, so that NumPy solves many small regressions in one call."""

from collections.abc import Iterator

import numpy as np

BLOCK_VALUES = 400_000  # stays in the processor's cache
LEAST_FILL = 0.7


def padded_batches(counts: np.ndarray, width: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """Yields groups of like size, their rows (groups × longest), and which of those rows are not padding.

    Group g holds `counts[g]` consecutive rows, and each row will become `width` values.
    """
    starts, order = counts.cumsum() - counts, np.argsort(-counts, kind="stable")
    falling, done = -counts[order].astype(float), 0
    while done < len(order):
        longest = counts[order[done]]
        room = max(1, BLOCK_VALUES // (max(longest, width) * width))
        end = min(done + room, int(np.searchsorted(falling, -LEAST_FILL * longest, "right")))
        groups, done = order[done:end], end
        real = np.arange(longest) < counts[groups, None]
        yield groups, (starts[groups, None] + np.arange(longest)) * real, real

"""Shares work among the threads that numba may use: every core, or in a workflow the job's own."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor


def in_threads[T, R](work: Callable[[T], R], parts: Iterable[T]) -> list[R]:
    """The result for each part, in order. Parts must not depend on the threads, so that results do not."""
    from numba import config

    with ThreadPoolExecutor(config.NUMBA_NUM_THREADS) as pool:
        return list(pool.map(work, parts))


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]

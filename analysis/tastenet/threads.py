"""Shares work among the threads that numba may use: every core, or in a workflow the job's own."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor


def in_threads[T, R](work: Callable[[T], R], parts: Iterable[T]) -> list[R]:
    """The result for each part, in order. Parts must not depend on the threads, so that results do not."""
    with _pool() as pool:
        return list(pool.map(work, parts))


def beside[T, R](other: Callable[[], T], work: Callable[[], R]) -> tuple[T, R]:
    """Both results. With one thread, the two take turns."""
    with _pool() as pool:
        first, second = pool.submit(other), pool.submit(work)
        return first.result(), second.result()


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]


def _pool() -> ThreadPoolExecutor:
    from numba import config

    return ThreadPoolExecutor(config.NUMBA_NUM_THREADS)

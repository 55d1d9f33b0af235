"""Shares work among the threads that numba may use: every core, or in a workflow the job's own."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from typing import Any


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


def one_blas_thread() -> AbstractContextManager[Any]:
    """BLAS adds up in an order that depends on its threads. The limit starts with this call."""
    return _blas().limit(limits=1)


@contextmanager
def _pool() -> Iterator[ThreadPoolExecutor]:
    from numba import config

    # MKL's limit holds only in the thread that set it. Another's may be global, and is restored here.
    with one_blas_thread(), ThreadPoolExecutor(config.NUMBA_NUM_THREADS, initializer=one_blas_thread) as pool:
        yield pool


@cache
def _blas() -> Any:
    import scipy.linalg  # noqa: F401  (SciPy may bring a BLAS of its own, and only loaded ones are found)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController().select(user_api="blas")

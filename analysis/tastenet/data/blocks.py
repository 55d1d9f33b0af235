"""Passes over long arrays, in blocks that stay in the processor's cache and on the threads that Arrow has."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from tastenet.threads import slices

BLOCK = 2**18


def side_by_side[T](work: Callable[..., T], *arguments: Sequence) -> list[T]:
    if min(len(arguments[0]), pa.cpu_count()) < 2:
        return list(map(work, *arguments))
    with ThreadPoolExecutor(pa.cpu_count()) as pool:
        return list(pool.map(work, *arguments))


def blocks(length: int) -> list[slice]:
    """At least one, so that there is always a result to join."""
    return slices(length, BLOCK) or [slice(0, 0)]


def in_blocks[T](work: Callable[[slice], T], length: int) -> list[T]:
    return side_by_side(work, blocks(length))


def by_block(
    work: Callable[[slice], np.ndarray | pa.Array], length: int, dtype: np.dtype | type
) -> np.ndarray:
    """One array of what `work` gives for each block."""
    # Arrow's pool has just been given back a table's worth of memory, and fresh pages are slow.
    whole = np.frombuffer(pa.allocate_buffer(length * np.dtype(dtype).itemsize), dtype)
    in_blocks(lambda rows: whole.__setitem__(rows, work(rows)), length)
    return whole


def take(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """values[places], which Arrow gathers twice as fast as NumPy. No place may be negative."""
    source = pa.array(values.view(f"u{values.itemsize}"))  # Arrow would pack booleans into bits
    return by_block(
        lambda rows: pc.take(source, places[rows]).to_numpy().view(values.dtype), len(places), values.dtype
    )


def present(numbers: np.ndarray, size: int) -> np.ndarray:
    """Which of the numbers below `size` occur."""
    found = np.zeros(size, bool)
    in_blocks(lambda rows: found.__setitem__(numbers[rows].astype(np.intp, copy=False), True), len(numbers))
    return found

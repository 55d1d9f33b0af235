"""numba's `njit` with a cache that cannot go stale.

numba compiles a function again only when its own file changes, although the machine code also holds the
functions and constants that it takes from other files. This cache is keyed by those files too.
"""

import hashlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import FunctionCache

from tastenet.imports import with_imports


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """Use `@compiled(**options)` in place of `@numba.njit(cache=True, **options)`."""

    def decorate(function: Callable[..., Any]) -> Any:
        dispatcher = numba.njit(**options)(function)
        dispatcher._cache = _Cache(function)
        return dispatcher

    return decorate


kernel = compiled(nogil=True, error_model="numpy", fastmath={"contract"})  # an inner loop, fit for threads


class _Cache(FunctionCache):
    def _index_key(self, sig: Any, codegen: Any) -> tuple[Any, ...]:
        return (*super()._index_key(sig, codegen), _digest(Path(self._py_func.__code__.co_filename)))


@cache
def _digest(file: Path) -> str:
    return hashlib.sha256(b"".join(source.read_bytes() for source in with_imports([file]))).hexdigest()

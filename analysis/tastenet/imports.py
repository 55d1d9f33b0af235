"""Which of the library's files a file imports. Reruns and numba's cache both follow this graph."""

import ast
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.util import resolve_name
from pathlib import Path

from tastenet.bundle import PACKAGE


def source_of(module: str) -> Path | None:
    """The file of one of the library's modules or packages; None for any other name."""
    first, *parts = module.split(".")
    return _modules().get(tuple(parts)) if first == PACKAGE.name else None


def with_imports(files: Iterable[Path]) -> list[Path]:
    """The files, and every file of the library that they import, directly or not."""
    found: set[Path] = set()
    waiting = list(files)
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += imported(file)
    return sorted(found)


def imported(file: Path) -> list[Path]:
    """The library's files that this one imports, at its top or in a function."""
    return [source for module in imported_names(file) if (source := source_of(module))]


@cache
def imported_names(file: Path) -> list[str]:
    names: list[str] = []
    for statement in _statements(ast.parse(file.read_bytes(), file)):
        if isinstance(statement, ast.Import):
            names += [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom) and (not statement.level or PACKAGE in file.parents):
            module = statement.module or ""
            if statement.level:
                package = ".".join(file.parent.relative_to(PACKAGE.parent).parts)
                module = resolve_name("." * statement.level + module, package)
            members = (f"{module}.{alias.name}" for alias in statement.names)
            names += [member if source_of(member) else module for member in members]
    return names


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """The statements that can run, at any depth. Skipping expressions makes this several times faster."""
    for_types_only = isinstance(node, ast.If) and getattr(node.test, "id", "") == "TYPE_CHECKING"
    for block in ("orelse",) if for_types_only else ("body", "orelse", "finalbody", "handlers", "cases"):
        for statement in getattr(node, block, ()):
            yield statement
            yield from _statements(statement)


@cache
def _modules() -> dict[tuple[str, ...], Path]:
    """From a listing, since a case-blind file system would take the class `Dataset` for `dataset.py`."""
    return {
        (file.parent if file.stem == "__init__" else file.with_suffix("")).relative_to(PACKAGE).parts: file
        for file in PACKAGE.rglob("*.py")
    }

"""Loads a step's module, and lists the source files whose edit should rerun the step."""

import importlib.util
import re
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from tastenet.bundle import PACKAGE
from tastenet.errors import InputError
from tastenet.settings import StrictSettings

IMPORT = re.compile(
    r"^\s*(?:from (tastenet[\w.]*) import (\([^)]*\)|.*)|import (tastenet[\w.]*))", re.MULTILINE
)


def load(module: str) -> ModuleType:
    """A module of the library by its dotted name, or a user's file by its path."""
    if not module.endswith(".py"):
        if not source_of(module).is_file():
            raise InputError(f"The configuration names {module}, which does not exist.")
        return importlib.import_module(module)
    spec = importlib.util.spec_from_file_location(f"tastenet_extra_{Path(module).stem}", module)
    if spec is None or spec.loader is None or not Path(module).is_file():
        raise InputError(f"The model file {module} does not exist.")
    loaded = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(loaded)
    return loaded


def settings_class(module: ModuleType) -> type[StrictSettings]:
    return getattr(module, "Settings", StrictSettings)


def source_of(module: str) -> Path:
    return Path(module) if module.endswith(".py") else PACKAGE.parent / f"{module.replace('.', '/')}.py"


@cache
def sources(*modules: str) -> list[str]:
    """The modules' files, and every file of the library that they import, directly or not."""
    found: set[Path] = set()
    waiting = [source_of(module) for module in modules]
    while waiting:
        if (file := waiting.pop()) not in found:
            found.add(file)
            waiting += imported(file)
    return sorted(map(str, found))


@cache
def imported(file: Path) -> list[Path]:
    modules = []
    for package, names, whole in IMPORT.findall(file.read_text(encoding="utf-8")):
        modules += (
            [whole] if whole else [package, *(f"{package}.{name}" for name in re.findall(r"\w+", names))]
        )
    # Upper-case names are classes, which a case-blind file system would take for modules.
    return [source_of(module) for module in modules if module.islower() and source_of(module).is_file()]

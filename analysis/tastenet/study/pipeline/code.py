"""Loads a step's module, and lists the source files whose edit should rerun the step."""

import importlib.util
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from tastenet.errors import InputError
from tastenet.imports import source_of, with_imports
from tastenet.settings import StrictSettings


def load(module: str) -> ModuleType:
    """A module of the library by its dotted name, or a user's file by its path."""
    file = _file(module)
    if not module.endswith(".py"):
        return importlib.import_module(module)
    spec = importlib.util.spec_from_file_location(f"tastenet_extra_{file.stem}", file)
    assert spec and spec.loader
    loaded = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(loaded)
    return loaded


def settings_class(module: ModuleType) -> type[StrictSettings]:
    return getattr(module, "Settings", StrictSettings)


@cache
def sources(*modules: str) -> list[str]:
    """The modules' files, and every file of the library that they import, directly or not."""
    return [str(file) for file in with_imports(map(_file, modules))]


def _file(module: str) -> Path:
    if module.endswith(".py"):
        if not Path(module).is_file():
            raise InputError(f"The model file {module} does not exist.")
        return Path(module)
    if (file := source_of(module)) is None:
        raise InputError(f"The configuration names {module}, which does not exist.")
    return file

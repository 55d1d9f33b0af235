"""Loads a step's module, and lists the source files whose edit should rerun the step."""

import importlib.util
import sys
from functools import cache
from pathlib import Path
from types import ModuleType

from tastenet.bundle import PACKAGE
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
    """The modules' files, every file of the library that they import, directly or not, and their data."""
    return [str(path) for file in with_imports(map(_file, modules)) for path in (file, *_data_of(file))]


@cache
def _data_of(file: Path) -> list[Path]:
    """The other files in a library module's folder that share its name, such as lexicon.toml.

    A package's `__init__.py` has them all.
    """
    pattern = "[!.]*.*" if file.stem == "__init__" else f"{file.stem}.*"
    beside = sorted(file.parent.glob(pattern)) if PACKAGE in file.parents else []
    return [path for path in beside if path.suffix != ".py"]


def _file(module: str) -> Path:
    if module.endswith(".py"):
        if not Path(module).is_file():
            raise InputError(f"The model file {module} does not exist.")
        return Path(module)
    if (file := source_of(module)) is None:
        raise InputError(f"The configuration names {module}, which does not exist.")
    return file

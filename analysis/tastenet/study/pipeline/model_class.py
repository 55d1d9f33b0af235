"""A user's model that is a class with `fit` and `predict`, as a step."""

import inspect
from pathlib import Path
from types import ModuleType
from typing import Any

from tastenet.errors import InputError
from tastenet.library.estimators import solve
from tastenet.models.contract import Prediction, Problem
from tastenet.settings import StrictSettings
from tastenet.study.pipeline import code


class Settings(StrictSettings):
    """`arguments` go to the class, with the trial's seed if it takes one."""

    file: str
    arguments: dict[str, Any]


def predict(problem: Problem, settings: Settings) -> Prediction:
    model = class_in(code.load(settings.file), settings.file)
    seed = {"seed": problem.seed} if "seed" in inspect.signature(model).parameters else {}
    return solve(model(**seed | settings.arguments), problem, Path(settings.file).stem)


def class_in(module: ModuleType, file: str) -> type:
    """The file's one class with fit and predict, apart from any that it imports or builds on."""
    found = {
        member
        for _, member in inspect.getmembers(module, inspect.isclass)
        if member.__module__ == module.__name__ and hasattr(member, "fit") and hasattr(member, "predict")
    }
    found -= {base for member in found for base in member.__mro__[1:]}
    if len(found) != 1:
        raise InputError(
            f"{file} must define a function predict(), or one class with fit() and predict(). "
            f"It has {len(found)} such classes."
        )
    return found.pop()

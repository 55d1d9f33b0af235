"""The steps that the configuration defines, with their checked settings and what each may read."""

import inspect
import re
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import create_model

from tastenet.errors import InputError
from tastenet.features.labels import TASKS
from tastenet.settings import StrictSettings
from tastenet.study.pipeline import code, model_class
from tastenet.study.pipeline.config import Config
from tastenet.study.pipeline.loading import checked, look_up, merged
from tastenet.study.pipeline.specs import HOLDOUT, Step, Terms, stamps

PACKAGES = {
    "features": "tastenet.features",
    "model": "tastenet.models",
    "analysis": "tastenet.study.analyses",
}
LEAKY = "_leaky"
# A default of 10 does not rule out 2.5.
ARGUMENT_TYPES: dict[Any, Any] = {int: int | float, float: float, bool: bool, str: str, Any: Any}


class Steps:
    """Steps by path, such as "rating/baseline", "features/synonyms" or "analyses/clusters"."""

    def __init__(self, config: Config) -> None:
        self._config = config
        self._load = cache(code.load)  # a user's file is run once
        self._entries = {f"features/{name}": entry for name, entry in config.features.items()}
        self._entries |= {f"analyses/{name}": entry for name, entry in config.analyses.items()}
        for task, models in config.models.items():
            self._entries |= {f"{task}/{name}": entry for name, entry in models.items()}
        self.extras: list[str] = []
        for file in config.extra_models:
            self._add_extra(file)
        self.terms = Terms(seed=config.first_seed, labels=config.labels, cutoff=config.list_length)
        steps = {path: self.step(path, {}, self.terms) for path in self._entries}
        for path in config.holdout_access:
            if look_up(steps, path, "step in holdout_access").kind != "model" or not path.endswith(LEAKY):
                raise InputError(
                    f"holdout_access names {path}. It is only for models whose names end in {LEAKY}, "
                    "so that nobody takes their scores for fair ones."
                )

    def of_experiments(self, names: Iterable[str], analyses: list[str] | None = None) -> list[str]:
        """The paths of their models, and of their analyses or else of those given."""
        paths = []
        for name in names:
            experiment = look_up(self._config.experiments, name, "experiment")
            paths += [f"{task}/{model}" for task, models in experiment.models.items() for model in models]
            paths += [f"analyses/{analysis}" for analysis in experiment.analyses if analyses is None]
        return paths + [f"analyses/{analysis}" for analysis in analyses or []]

    def with_needs(
        self, paths: Iterable[str], overrides: Mapping[str, Mapping[str, Any]], terms: Terms
    ) -> dict[str, Step]:
        """These steps and all that they need, each after its needs. `overrides` are settings by path."""
        planned: dict[str, Step] = {}

        def add(path: str, waiting: tuple[str, ...]) -> None:
            if path in waiting:
                raise InputError(f"These steps need each other: {' needs '.join([*waiting, path])}.")
            if path in planned:
                return
            step = self.step(path, overrides.get(path, {}), terms)
            needs = [need for need in step.needs if need != HOLDOUT]
            for need in needs:
                add(need, (*waiting, path))
            _check_access(step, [planned[need] for need in needs])
            planned[path] = step

        for path in paths:
            add(path, ())
        return planned

    def step(self, path: str, overrides: Mapping[str, Any], terms: Terms) -> Step:
        group, _, name = path.partition("/")
        kind = {"features": "features", "analyses": "analysis"}.get(group, "model")
        # An analysis with no settings needs no entry.
        entry = self._entries.get(path, {}) if kind == "analysis" else look_up(self._entries, path, "step")
        settings = merged(entry, overrides)
        stem = str(settings.pop("module", name))
        dotted = stem if stem.endswith(".py") else f"{PACKAGES[kind]}.{stem}"
        module = self._load(dotted)
        if kind == "model" and group not in getattr(module, "TASKS", ()):
            raise InputError(f"The model {name} cannot do the task {group}.")
        where = f"models.{group}.{name}" if kind == "model" else f"{group}.{name}"
        files = self._found(getattr(module, "INPUTS", {})) if kind == "analysis" else {}
        if kind == "model" and not hasattr(module, "predict"):
            arguments = _checked_arguments(model_class.class_in(module, dotted), settings, where)
            settings, files = {"file": dotted, "arguments": arguments}, {"inputs": {"model": dotted}}
            dotted, module = model_class.__name__, model_class
        return Step.model_validate(
            {
                "kind": kind,
                "name": name,
                "task": group if kind == "model" else None,
                "module": dotted,
                "settings": checked(code.settings_class(module), settings, where).model_dump(mode="json"),
                "needs": getattr(module, "NEEDS", ()),
                "terms": terms,
                "holdout_granted": path in self._config.holdout_access,
                **files,
            }
        )

    def _found(self, inputs: Mapping[str, str]) -> dict[str, Any]:
        files = {name: self._config.data_dir / file for name, file in inputs.items()}
        for name, file in files.items():
            if not file.is_file():
                return {"left_out": f"the optional file {inputs[name]} is not in the data folder (data_dir)"}
        return {"inputs": files, "stamps": stamps(list(files.values()))}

    def _add_extra(self, file: Path) -> None:
        if not re.fullmatch(r"[A-Za-z]\w*\.py", file.name, re.ASCII):
            raise InputError(f"The model file {file} must have a name like my_model.py.")
        module = self._load(str(file))
        if not set(getattr(module, "TASKS", [None])) <= set(TASKS):
            raise InputError(f"{file} must define TASKS, a tuple drawn from {', '.join(TASKS)}.")
        for path in (f"{task}/{file.stem}" for task in module.TASKS):
            if path in [*self.of_experiments(self._config.experiments), *self.extras]:
                raise InputError(f"There is already a model {file.stem}: rename {file}.")
            self.extras.append(path)
            self._entries[path] = {**self._entries.get(path, {}), "module": str(file)}


def _check_access(step: Step, needs: list[Step]) -> None:
    """Whatever has seen the holdout may pass it on, so reading such a step takes the grant too."""
    if step.kind == "analysis" or step.holdout_granted:
        return
    if HOLDOUT in step.needs:
        raise InputError(f"{step.path} asks for the holdout, and holdout_access does not grant it.")
    for need in needs:
        if need.kind == "analysis" or need.holdout_granted:
            raise InputError(
                f"{step.path} needs {need.path}, which sees the holdout, and is not in holdout_access."
            )


def _checked_arguments(model: type, arguments: dict[str, Any], where: str) -> dict[str, Any]:
    """Snakemake reads every value in braces as text, so each takes its parameter's type."""
    fields: dict[str, Any] = {}
    for name, parameter in inspect.signature(model).parameters.items():
        if parameter.kind not in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
            required = parameter.default is parameter.empty and name != "seed"
            kinds = (
                kind for kind in (parameter.annotation, type(parameter.default)) if kind in ARGUMENT_TYPES
            )
            fields[name] = (ARGUMENT_TYPES[next(kinds, Any)], ... if required else None)
    shape = create_model(model.__name__, __base__=StrictSettings, **fields)
    return checked(shape, arguments, where).model_dump(mode="json", exclude_unset=True)

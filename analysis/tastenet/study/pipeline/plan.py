"""Turns the configuration into the list of jobs, refusing any mistake before one starts."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from tastenet.data.archive import checksum
from tastenet.data.releases import find
from tastenet.errors import InputError
from tastenet.features.labels import Task
from tastenet.study.pipeline import code
from tastenet.study.pipeline.config import NAME, TrialConfig
from tastenet.study.pipeline.loading import checked, hint, load_config, merged, read_yaml
from tastenet.study.pipeline.sources import locate

TASKS = get_args(Task)
OPTIONAL = ("records.csv", "benchmarks.csv")
FEATURE_MODULES = {
    "synonyms": "tastenet.features.synonyms",
    "compatibility": "tastenet.features.compatibility",
    "signals": "tastenet.models.taste.signals",
}


@dataclass(frozen=True)
class Step:
    """A model, an analysis or a set of features, and the paths in its trial that it reads."""

    module: str
    settings: dict[str, Any]
    needs: list[str]
    part: int | None = None


@dataclass
class TrialPlan:
    dataset: str
    protocol: dict[str, Any]
    left_out: str | None = None
    steps: dict[str, Step] = field(default_factory=dict)

    def models(self, task: str) -> list[str]:
        return [path for path in self.steps if path.startswith(f"{task}/")]

    def scores(self) -> list[str]:
        return [f"scores/{task}" for task in TASKS if self.models(task)]

    def paths(self) -> list[str]:
        return ["history", "holdout", *self.steps, *self.scores()]


class Plan:
    def __init__(self, overrides: Mapping[str, Any]) -> None:
        self.config, reading = load_config(overrides)
        self.folder = Path("results", self.config.study)
        self._specs, self._extras = self._known_steps()
        datasets, self._stand_ins = dict(self.config.datasets), {}
        for name, dataset in self.config.datasets.items():
            # The survey is optional. Its stand-in has its own name, so that nobody confuses the two.
            if dataset.source == "survey" and find("survey", self.config.data_dir) is None:
                self._stand_ins[name] = "corner"
                del datasets[name]
        self.sources = {
            name: locate(name, dataset, self.config, reading) for name, dataset in datasets.items()
        }
        self.trials = {name: self._plan_trial(trial) for name, trial in self.config.trials.items() if trial}
        self.records = {
            name: self._plan_trial(trial)
            for name, trial in self.config.records.items()
            if trial and trial.dataset in datasets
        }
        self.every_trial = self.trials | self.records
        if len(self.every_trial) < len(self.trials) + len(self.records):
            raise InputError("A trial and a record have the same name.")
        for name in [*self.every_trial, *datasets]:
            if not re.fullmatch(NAME, name):
                raise InputError(f"{name!r} cannot name a trial or a data set: use letters, digits, - and _.")
        catalogue = code.load("tastenet.models.recommender").Settings
        self.catalogue_settings = checked(
            catalogue,
            merged(self._specs["ranking/recommender"], self.config.catalogue.settings),
            "catalogue.settings",
        ).model_dump(mode="json")
        _look_up(self.sources, self.config.catalogue.dataset, "data set")

    def path(self, trial: str, step: str) -> str:
        return str(self.folder / "trials" / trial / step)

    def outputs(self) -> list[str]:
        return [self.path(name, step) for name, trial in self.trials.items() for step in trial.paths()]

    def scored(self, trials: Mapping[str, TrialPlan]) -> list[dict[str, str]]:
        """The evaluator's results in these trials, with the columns that name them in metrics.csv."""
        return [
            {
                "task": step.removeprefix("scores/"),
                "dataset": trial.dataset,
                "split": trial.protocol["split"],
                "path": self.path(name, step),
            }
            for name, trial in trials.items()
            for step in trial.scores()
        ]

    def summary(self) -> dict[str, Any]:
        """What the figures and the manuscript may know of the plan."""
        used = {trial.dataset for trial in self.trials.values()}
        return {
            **self.config.model_dump(mode="json", include={"study", "seed", "labels"}),
            "datasets": {
                name: {"label": source.label, "folder": str(source.folder), "source": source.spec["source"]}
                for name, source in self.sources.items()
                if name in used
            },
            "trials": {
                name: {"dataset": trial.dataset, "protocol": trial.protocol, "steps": trial.paths()}
                for name, trial in self.trials.items()
            },
            "extra_models": self._extras,
            "reported": read_yaml("config/reported.yaml"),
            "targets": read_yaml("config/targets.yaml"),
            # By checksum and not as inputs, so that an ordinary build never starts the long runs.
            "optional": {
                name: checksum(self.folder / name) for name in OPTIONAL if (self.folder / name).exists()
            },
        }

    def _known_steps(self) -> tuple[dict[str, dict[str, Any]], list[str]]:
        specs = {f"features/{name}": spec for name, spec in self.config.features.items()}
        specs |= {f"analyses/{name}": spec for name, spec in self.config.analyses.items()}
        specs |= {
            f"{task}/{name}": spec
            for task, models in self.config.models.items()
            for name, spec in models.items()
        }
        extras = []
        for file in self.config.extra_models:
            if not re.fullmatch(r"[A-Za-z]\w*\.py", file.name, re.ASCII):
                raise InputError(f"The model file {file} must have a name like my_model.py.")
            module = code.load(str(file))
            if not hasattr(module, "predict") or not set(getattr(module, "TASKS", [None])) <= set(TASKS):
                raise InputError(
                    f"{file} must define predict() and TASKS, a tuple drawn from {', '.join(TASKS)}."
                )
            for task in module.TASKS:
                if any(f"{task}/{file.stem}" == path for path in self._in_experiments()):
                    raise InputError(f"There is already a model {file.stem}: rename {file}.")
                extras.append(f"{task}/{file.stem}")
                specs[extras[-1]] = {**specs.get(extras[-1], {}), "module": str(file)}
        for path, spec in specs.items():
            _step(path, spec)
        return specs, extras

    def _in_experiments(self, names: list[str] | None = None) -> list[str]:
        paths = []
        for name in self.config.experiments if names is None else names:
            experiment = _look_up(self.config.experiments, name, "experiment")
            paths += [f"{task}/{model}" for task, models in experiment.models.items() for model in models]
            paths += [f"analyses/{analysis}" for analysis in experiment.analyses]
        return paths

    def _plan_trial(self, trial: TrialConfig) -> TrialPlan:
        dataset = self._stand_ins.get(trial.dataset, trial.dataset)
        _look_up(self.sources, dataset, "data set")
        protocol = _look_up(self.config.protocols, trial.protocol, "protocol")
        plan = TrialPlan(dataset, protocol.model_dump())
        if self.config.test and protocol.split == "random":
            plan.protocol = type(protocol)(split="given").model_dump()
        elif self.config.test:
            plan.left_out = "it needs a split of its own, and the test file is the holdout of every task"

        def add(path: str) -> list[str]:
            """Plans a step and all that it needs. A step that is done in folds has several paths."""
            spec = (
                self._specs.get(path, {})
                if path.startswith("analyses/")
                else _look_up(self._specs, path, "step")
            )
            step = _step(path, merged(spec, trial.settings.get(path, {})))
            if "holdout" in step.needs and not path.endswith("_leaky"):
                raise InputError(f"{path} asks for the holdout, which only a model named ..._leaky may see.")
            needs = [part for need in step.needs for part in ([need] if need == "holdout" else add(need))]
            folds = step.settings.get("folds", 0) if path.startswith("features/") else 0
            parts = {path: None} | {f"{path}-{fold}": fold for fold in range(folds)}
            plan.steps |= {
                name: Step(step.module, step.settings, needs, fold) for name, fold in parts.items()
            }
            return [*parts]

        for path in self._in_experiments(trial.experiments):
            add(path)
        for path in self._extras:
            if plan.models(path.partition("/")[0]):
                add(path)
        for path in trial.settings:
            _look_up(plan.steps, path, "step")
        return plan


def _step(path: str, spec: Mapping[str, Any]) -> Step:
    group, _, name = path.partition("/")
    settings = dict(spec)
    stem = settings.pop("module", name)
    if group == "features":
        dotted = _look_up(FEATURE_MODULES, name, "set of features")
    else:
        dotted = (
            stem
            if stem.endswith(".py")
            else f"tastenet.{'models' if group in TASKS else f'study.{group}'}.{stem}"
        )
    module = code.load(dotted)
    if group in TASKS and group not in module.TASKS:
        raise InputError(f"The model {name} cannot do the task {group}.")
    where = f"models.{group}.{name}" if group in TASKS else f"{group}.{name}"
    values = checked(code.settings_class(module), settings, where).model_dump(mode="json")
    return Step(dotted, values, list(getattr(module, "NEEDS", ())))


def _look_up[T](known: Mapping[str, T], name: str, kind: str) -> T:
    if name not in known:
        raise InputError(f"The configuration names an unknown {kind}: {name}.{hint(name, known)}")
    return known[name]

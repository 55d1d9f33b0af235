"""Turns the configuration into the list of jobs, refusing any mistake before one starts."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tastenet.data.archive import checksum
from tastenet.data.splits import Protocol
from tastenet.errors import InputError
from tastenet.features.labels import TASKS, Task
from tastenet.study.pipeline.catalogue import CatalogueSource
from tastenet.study.pipeline.config import NAME, Config, TrialConfig
from tastenet.study.pipeline.loading import load_config, look_up, read_yaml
from tastenet.study.pipeline.sources import locate
from tastenet.study.pipeline.specs import Scored, Scoring, Split, Step, Terms
from tastenet.study.pipeline.split_names import Entry, split_names
from tastenet.study.pipeline.steps import Steps

OPTIONAL = ("records.csv", "benchmarks.csv")
STAND_IN = "corner"  # for the survey, under its own name, so that nobody confuses the two
BINARY_TASKS = {"like", "like_no3", "ranking"}


@dataclass(frozen=True)
class TrialPlan:
    """`steps` are by path, each after those that it needs.

    A trial that runs another's models with a further seed names that trial in `repeats`.
    """

    dataset: str
    split: Split
    terms: Terms
    steps: dict[str, Step]
    config: TrialConfig = field(repr=False)
    repeats: str | None = None

    @property
    def protocol(self) -> Protocol:
        return self.split.protocol

    @property
    def scorings(self) -> dict[Task, Scoring]:
        return {
            task: Scoring(task=task, models=models, terms=self.terms)
            for task in TASKS
            if (models := [path for path, step in self.steps.items() if step.task == task])
        }

    def paths(self) -> list[str]:
        return ["history", "holdout", *self.steps, *(scoring.path for scoring in self.scorings.values())]


class Plan:
    """`overrides` are the user's settings alone: those of --config and --configfile."""

    def __init__(self, overrides: Mapping[str, Any], defaults: Mapping[str, Any] | None = None) -> None:
        config, reading = load_config(overrides, defaults)
        self.config, self.folder = config, Path("results", config.study)
        for name in [*config.trials, *config.records, *config.datasets]:
            if not re.fullmatch(NAME, name):
                raise InputError(f"{name!r} cannot name a trial or a data set: use letters, digits, - and _.")
        self._steps = Steps(config)
        located = {name: locate(name, config, reading) for name in config.datasets}
        self.sources = {name: source for name, source in located.items() if source}
        self.trials = self._plan_trials(config.trials, _chosen_protocol(config))
        self.records = self._plan_trials(
            {name: trial for name, trial in config.records.items() if trial and trial.dataset in self.sources}
        )
        self.every_trial = self.trials | self.records
        if len(self.every_trial) < len(self.trials) + len(self.records):
            raise InputError("A trial and a record have the same name.")
        if config.benchmark and not self.trials:
            raise InputError(f"The study {config.study} has no model for {' or '.join(config.benchmark)}.")
        self.catalogue = CatalogueSource.of(overrides, config, reading)

    @property
    def writes_paper(self) -> bool:
        return self.config.paper and not self.config.benchmark

    @property
    def bare_targets(self) -> list[str]:
        """What a build makes when it writes no paper."""
        if not self.trials:
            return [str(self.folder / "catalogue")]
        names = ["metrics.csv", "scores", *([] if self.config.benchmark else ["replication.csv"])]
        return [str(self.folder / name) for name in names]

    def path(self, trial: str, step: str) -> str:
        return str(self.folder / "trials" / trial / step)

    def outputs(self) -> list[str]:
        return [self.path(name, step) for name, trial in self.trials.items() for step in trial.paths()]

    def scored(self, trials: Mapping[str, TrialPlan]) -> list[Scored]:
        """The evaluator's results in these trials, with the columns that name them in metrics.csv."""
        names = _split_names(trials)
        return [
            Scored(
                task=task,
                dataset=trial.dataset,
                split=names[trial.repeats or name, task],
                seed=trial.terms.seed,
                further_seed=trial.repeats is not None,
                path=Path(self.path(name, scoring.path)),
            )
            for name, trial in trials.items()
            for task, scoring in trial.scorings.items()
        ]

    def summary(self) -> dict[str, Any]:
        """What the figures and the manuscript may know of the plan."""
        config, used = self.config, {trial.dataset for trial in self.trials.values()}
        wanted = {trial.dataset for trial in config.trials.values() if trial}
        described = {
            name: {
                "dataset": trial.dataset,
                "protocol": trial.protocol.model_dump(),
                "seed": trial.terms.seed,
                "steps": trial.paths(),
                "repeats": [other for other, plan in self.trials.items() if plan.repeats == name],
            }
            for name, trial in self.trials.items()
        }
        return {
            **config.model_dump(
                mode="json", include={"study", "labels", "list_length", "title", "user_noun", "item_noun"}
            ),
            "user_plural": config.user_plural or f"{config.user_noun}s",
            "item_plural": config.item_plural or f"{config.item_noun}s",
            "seed": config.first_seed,
            "own": config.ratings is not None,
            "datasets": {
                name: {
                    "label": source.label,
                    "folder": str(source.folder),
                    "source": source.spec.source,
                    "films": config.datasets[name].films,
                }
                for name, source in self.sources.items()
                if name in used
            },
            "absent": {
                dataset.label: "it is an optional input that is not in the data folder (data_dir)"
                for name, dataset in config.datasets.items()
                if name in wanted and name not in self.sources
            },
            "trials": {name: described[name] for name, trial in self.trials.items() if not trial.repeats},
            "repeats": {name: described[name] for name, trial in self.trials.items() if trial.repeats},
            "extra_models": self._steps.extras,
            "reported": read_yaml("config/reported.yaml"),
            "targets": read_yaml("config/targets.yaml"),
            # By checksum and not as inputs, so that an ordinary build never starts the long runs.
            "optional": {
                name: checksum(self.folder / name) for name in OPTIONAL if (self.folder / name).exists()
            },
        }

    def _plan_trials(
        self, trials: Mapping[str, TrialConfig | None], chosen: Protocol | None = None
    ) -> dict[str, TrialPlan]:
        """With a `chosen` protocol, the trials that split at random follow it, and the others are dropped."""
        planned: dict[str, TrialPlan] = {}
        further: dict[str, TrialPlan] = {}
        for name, trial in trials.items():
            if trial and (dataset := self._dataset_for(trial)):
                protocol = look_up(self.config.protocols, trial.protocol, "protocol")
                if chosen and protocol.split != "random":
                    continue
                plan = self._plan_trial(trial, dataset, protocol.split_as(chosen) if chosen else protocol)
                if plan.steps:
                    planned[name] = plan
                    further |= self._further_seeds(name, plan)
        if clashes := planned.keys() & further.keys():
            raise InputError(
                f"The name {min(clashes)} is taken by a run with a further seed: rename the trial."
            )
        return planned | further

    def _dataset_for(self, trial: TrialConfig) -> str | None:
        """None if the data set is an absent optional one, and nothing stands in for it."""
        dataset = look_up(self.config.datasets, trial.dataset, "data set")
        if trial.dataset in self.sources:
            return trial.dataset
        return STAND_IN if dataset.source == "survey" and STAND_IN in self.sources else None

    def _plan_trial(self, trial: TrialConfig, dataset: str, protocol: Protocol) -> TrialPlan:
        config, terms, left_out = self.config, self._steps.terms, None
        if config.test and protocol.split == "random":
            protocol = Protocol(split="given", **protocol.model_dump(include={"times", "tags", "binary"}))
        elif config.test and protocol.split != "given":
            left_out = "it needs a split of its own, and the test file is the holdout of every task"
        steps = self._steps_for(trial, self._steps.of_experiments(trial.experiments, trial.analyses), terms)
        for path in trial.settings:
            look_up(steps, path, "step")
        if protocol.binary and (graded := {step.task for step in steps.values() if step.task} - BINARY_TASKS):
            name = config.protocol or trial.protocol
            raise InputError(f"The protocol {name} is binary, and {min(graded)} needs graded ratings.")
        if config.benchmark:
            steps = self._steps_for(trial, _fair_models(steps, config.benchmark), terms)
        split = Split(
            dataset=self.sources[dataset].folder,
            protocol=protocol,
            seed=terms.seed,
            like=config.labels.like,
            left_out=left_out,
        )
        return TrialPlan(dataset, split, terms, steps, trial)

    def _steps_for(self, trial: TrialConfig, paths: list[str], terms: Terms) -> dict[str, Step]:
        """The steps with their needs, and the user's own models for the same tasks."""
        tasks = {path.partition("/")[0] for path in paths}
        extras = [path for path in self._steps.extras if path.partition("/")[0] in tasks]
        return self._steps.with_needs([*paths, *extras], trial.settings, terms)

    def _further_seeds(self, name: str, first: TrialPlan) -> dict[str, TrialPlan]:
        """The user's `seeds` repeat every model. Without them, a trial may repeat a few of its own."""
        seeds, paths = self.config.seeds[1:], _fair_models(first.steps, list(TASKS))
        if not self.config.seeds and (own := first.config.further_seeds):
            seeds = [(first.terms.seed + step) % 2**31 for step in range(1, own.count + 1)]
            paths = [path for path in self._steps.of_experiments(own.experiments) if path in paths]
        repeats = {}
        for seed in seeds if paths else []:
            terms = first.terms.model_copy(update={"seed": seed})
            split = first.split.model_copy(update={"seed": seed})
            steps = self._steps_for(first.config, paths, terms)
            repeats[f"{name}.seed{seed}"] = replace(
                first, split=split, terms=terms, steps=steps, repeats=name
            )
        return repeats


def _chosen_protocol(config: Config) -> Protocol | None:
    if config.protocol is None:
        return None
    if not config.benchmark or config.test:
        raise InputError("protocol=NAME goes with benchmark=true, and not with a test file.")
    return look_up(config.protocols, config.protocol, "protocol")


def _fair_models(steps: Mapping[str, Step], tasks: list[Task]) -> list[str]:
    return [path for path, step in steps.items() if step.task in tasks and not step.holdout_granted]


def _split_names(trials: Mapping[str, TrialPlan]) -> dict[tuple[str, Task], str]:
    entries = [
        Entry(
            name, task, trial.dataset, trial.config, trial.protocol, [trial.steps[m] for m in scoring.models]
        )
        for name, trial in trials.items()
        for task, scoring in trial.scorings.items()
        if not trial.repeats
    ]
    return split_names(entries, built_in=read_yaml("config/config.yaml")["protocols"])

"""A finished study's results, as the figures and the manuscript read them."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from tastenet.data.ratings import Scale
from tastenet.errors import LeftOut
from tastenet.evaluation.scores import Scores
from tastenet.store import Result, Stored
from tastenet.study.names import Nouns

NOT_PLANNED = Result(left_out="it is not part of this study")
_load = cache(Result.load)


def step_of(kind: type[Stored]) -> str:
    """An analysis has the name of its module."""
    return f"analyses/{kind.__module__.rpartition('.')[2]}"


@dataclass(frozen=True)
class TrialResults:
    """One data set under one split. Whatever was left out or not planned is a false Result."""

    name: str
    spec: dict[str, Any]
    study: "Results"

    @property
    def dataset(self) -> str:
        """The name in metrics.csv, such as "ml-1m"."""
        return self.spec["dataset"]

    @property
    def label(self) -> str:
        """The data set's name in prose, such as "MovieLens 1M"."""
        return self.study.plan["datasets"][self.dataset]["label"]

    @property
    def heading(self) -> str:
        """The label as it starts a title or a table cell."""
        label = self.label.removeprefix("the ")
        return label[0].upper() + label[1:]

    @property
    def protocol(self) -> dict[str, Any]:
        return self.spec["protocol"]

    @property
    def facts(self) -> dict[str, Any]:
        """ratings, users, movies, history, holdout (all counts), scale, and kind of characteristics."""
        return self.step("history").facts

    @property
    def scale(self) -> Scale:
        return Scale(*self.study.data(self.dataset).facts["scale"])

    def step(self, path: str) -> Result:
        return (
            _load(self.study.folder / "trials" / self.name / path)
            if path in self.spec["steps"]
            else NOT_PLANNED
        )

    def analysis(self, name: str) -> Result:
        return self.step(f"analyses/{name}")

    def found[T: Stored](self, kind: type[T]) -> T:
        """What an analysis found, by the class that its module declares. Raises LeftOut if it did not run."""
        return kind.from_result(self.step(step_of(kind)))

    def find[T: Stored](self, kind: type[T]) -> T | None:
        return self.found(kind) if self.step(step_of(kind)) else None

    def model(self, task: str, name: str) -> Result:
        """The model's details, with its `settings` and `cost` (seconds, peak_mb) among the facts."""
        return self.step(f"{task}/{name}")

    def scores(self, task: str) -> Scores:
        return Scores(self.step(f"scores/{task}"))


@dataclass(frozen=True)
class Results:
    folder: Path

    @cached_property
    def plan(self) -> dict[str, Any]:
        """The study's settings, as checked before the build."""
        return json.loads((self.folder / "plan.json").read_text(encoding="utf-8"))

    @cached_property
    def nouns(self) -> Nouns:
        return Nouns(*(self.plan[key] for key in ("user_noun", "user_plural", "item_noun", "item_plural")))

    @property
    def list_metric(self) -> str:
        return f"ndcg@{self.plan['list_length']}"

    @cached_property
    def trials(self) -> list[TrialResults]:
        return [TrialResults(name, spec, self) for name, spec in self.plan["trials"].items()]

    def having(self, *steps: str) -> list[TrialResults]:
        """The trials, in the study's order, that finished all these steps, such as "analyses/clusters"."""
        return [trial for trial in self.trials if all(trial.step(step) for step in steps)]

    def first(self, *steps: str) -> TrialResults | None:
        return next(iter(self.having(*steps)), None)

    def all_found[T: Stored](self, kind: type[T]) -> list[tuple[TrialResults, T]]:
        return [(trial, trial.found(kind)) for trial in self.having(step_of(kind))]

    def first_found[T: Stored](self, kind: type[T]) -> tuple[TrialResults, T]:
        """Raises LeftOut, with the reason, if no trial has it."""
        if (trial := self.first(step_of(kind))) is None:
            raise LeftOut(self.why_not(step_of(kind)))
        return trial, trial.found(kind)

    def why_not(self, step: str) -> str:
        """Why no trial has this step; it completes "left out because ..."."""
        planned = (trial.step(step) for trial in self.trials if step in trial.spec["steps"])
        return next(planned, NOT_PLANNED).left_out or ""

    def data(self, dataset: str) -> Result:
        """A data set before any split; its facts hold `inputs` and `dropped`."""
        return _load(Path(self.plan["datasets"][dataset]["folder"]))

    def optional(self, name: str) -> pd.DataFrame | None:
        """records.csv or benchmarks.csv, if it has been made."""
        return pd.read_csv(self.folder / name) if name in self.plan["optional"] else None

"""What an analysis is given.

An analysis is a module with
    Settings   a StrictSettings class (optional)
    NEEDS      results of the same trial that it reads, such as "rating/baseline" (optional)
    INPUTS     files under data_dir that it reads, by name (optional); without one it is left out
    run(trial, settings) -> Result

It describes or scores, and never feeds a model, so it may read the holdout.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Ratings
from tastenet.evaluation.evaluator import evaluate
from tastenet.evaluation.scores import Scores
from tastenet.features.labels import Labels, Task
from tastenet.models.contract import LIST_LENGTH, Prediction, Predictor, Problem, predict_holdout
from tastenet.store import Result


@dataclass(frozen=True)
class Trial:
    """One data set under one split. `inputs` has the path of each of the analysis's INPUTS."""

    history: Dataset
    holdout: Ratings
    seed: int
    labels: Labels = field(default_factory=Labels)
    needs: Mapping[str, Result] = field(default_factory=dict)
    inputs: Mapping[str, Path] = field(default_factory=dict)
    cutoff: int = LIST_LENGTH

    def problem(self, task: Task) -> Problem:
        queries = self.holdout.pairs()[:0] if task == "ranking" else self.holdout.pairs()
        return Problem(task, self.history, queries, self.seed, self.labels, self.needs, self.cutoff)

    def whole(self) -> Dataset:
        """History and holdout together, for descriptions of the data."""
        return self.history if self.history.facts.get("split") == "loo" else self.history.joined(self.holdout)

    def predict(self, task: Task, predictor: Predictor, settings: Any) -> Prediction:
        return predict_holdout(predictor, self.problem(task), settings)

    def stored(self, need: str) -> Prediction:
        """The prediction of a model in NEEDS. Its settings are in `details.facts["settings"]`."""
        return Prediction.from_result(self.needs[need])

    def score(
        self, task: Task, predictions: Mapping[str, Prediction], rows: np.ndarray | None = None
    ) -> Scores:
        return evaluate(self.problem(task), self.holdout, predictions, rows)

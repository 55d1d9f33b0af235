"""Accuracy on the holdout's likes and dislikes, for analyses that compare many variants of one model."""

from dataclasses import dataclass

import numpy as np

from tastenet.data.ratings import Pairs
from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Bootstrap
from tastenet.features.labels import UNLABELLED
from tastenet.study.analyses.trial import Trial


@dataclass(frozen=True)
class Judge:
    """`rows` are the places of `pairs` in the holdout. Scores come as one value a resample of users."""

    rows: np.ndarray
    pairs: Pairs
    liked: np.ndarray
    bootstrap: Bootstrap

    @classmethod
    def of(cls, trial: Trial, among: np.ndarray | bool = True) -> "Judge":
        label = trial.labels.of("preference", trial.history, trial.holdout)
        if not len(rows := np.flatnonzero((label != UNLABELLED) & among)):
            raise LeftOut("no holdout row is a like or a dislike")
        pairs = trial.holdout.pairs()[rows]
        return cls(rows, pairs, label[rows] == 1, Bootstrap(pairs.user, trial.seed))

    def accuracy(self, verdicts: np.ndarray) -> np.ndarray:
        """From whether a like is predicted for each of `pairs`."""
        return self.bootstrap.mean(verdicts == self.liked)

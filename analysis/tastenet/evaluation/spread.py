"""A score over several seeds, each of which draws its own split and its own fit."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from tastenet.evaluation.bootstrap import Estimate


@dataclass(frozen=True)
class Spread:
    """The mean over seeds, and the standard deviation between them.

    Every seed scores the same users, so more seeds do not make the users any more typical. The mean's
    interval is therefore the mean of the seeds' intervals, and no narrower.
    """

    mean: Estimate
    sd: float
    seeds: int

    @classmethod
    def of(cls, runs: Sequence[Estimate]) -> "Spread":
        """From two runs or more."""
        parts = np.array([[run.value, run.low, run.high] for run in runs])
        return cls(Estimate(*parts.mean(axis=0).tolist()), float(parts[:, 0].std(ddof=1)), len(runs))

    @property
    def sd_estimate(self) -> Estimate:
        """With the chi-squared 95% interval, which shows how little a few seeds say of their spread."""
        from scipy.special import chdtri

        low, high = self.sd * np.sqrt((self.seeds - 1) / chdtri(self.seeds - 1, [0.025, 0.975]))
        return Estimate(self.sd, float(low), float(high))

"""A trial's scores over its seeds."""

from dataclasses import dataclass

from tastenet.evaluation.scores import Scores
from tastenet.evaluation.spread import Spread
from tastenet.study.results import TrialResults


@dataclass(frozen=True)
class OverSeeds:
    """One Scores for each seed, the trial's own first. A model is `in` it if it was run with them all."""

    runs: list[Scores]

    def __contains__(self, model: str) -> bool:
        return all(model in run for run in self.runs)

    def get(self, model: str, metric: str) -> Spread:
        return Spread.of([run.get(model, metric) for run in self.runs])

    def difference(self, model: str, other: str, metric: str) -> Spread:
        """`model` less `other`, paired within each seed."""
        return Spread.of([run.difference(model, other, metric) for run in self.runs])


def over_seeds(trial: TrialResults, task: str) -> OverSeeds | None:
    """None if the task was scored with one seed only."""
    study = trial.study
    repeats = [TrialResults(name, study.plan["repeats"][name], study) for name in trial.spec["repeats"]]
    runs = [scores for each in (trial, *repeats) if (scores := each.scores(task))]
    return OverSeeds(runs) if len(runs) > 1 else None

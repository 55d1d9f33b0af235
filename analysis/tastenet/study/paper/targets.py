"""The taste network's scores against the goals of config/targets.yaml."""

from dataclasses import dataclass
from typing import Literal

from tastenet.evaluation.bootstrap import Estimate
from tastenet.evaluation.scores import LOWER_IS_BETTER
from tastenet.settings import StrictSettings
from tastenet.study.results import Results, TrialResults

MODEL = "taste_network"


class Goal(StrictSettings):
    """A goal is judged on the estimate or, if `clearly`, on the paired interval against every rival."""

    dataset: str
    split: str = "random"
    metric: str
    against: Literal["black_box", "readable"] | None = None
    target: float
    clearly: bool = False


@dataclass(frozen=True)
class JudgedGoal:
    """`ours` is the network's score, less that of `rival`, the best of the group, if the goal has one."""

    goal: Goal
    trial: TrialResults
    rival: str | None
    ours: Estimate
    met: bool


def direction(metric: str) -> int:
    """1 if higher is better, and -1 if lower is."""
    return -1 if metric in LOWER_IS_BETTER else 1


def reaches(value: float, target: float, metric: str) -> bool:
    return (value - target) * direction(metric) >= 0


def network_goals(results: Results) -> list[JudgedGoal]:
    """Each goal that this study measures."""
    targets, judged = results.plan["targets"], []
    trials = results.having(f"preference/{MODEL}", "scores/preference")
    for goal in map(Goal.model_validate, targets["networks"]):
        matching = (
            one for one in trials if (one.dataset, one.protocol["split"]) == (goal.dataset, goal.split)
        )
        if (trial := next(matching, None)) is None:
            continue
        scores = trial.scores("preference")
        if goal.against is None:
            ours = scores.get(MODEL, goal.metric)
            judged.append(JudgedGoal(goal, trial, None, ours, reaches(ours.value, goal.target, goal.metric)))
        elif rivals := [model for model in targets["groups"][goal.against] if model in scores]:
            gaps = {rival: scores.difference(MODEL, rival, goal.metric) for rival in rivals}
            ends = [(gap.low, gap.high) if goal.clearly else (gap.value,) for gap in gaps.values()]
            margin = min((end - goal.target) * direction(goal.metric) for pair in ends for end in pair)
            best = scores.best(goal.metric, rivals)
            judged.append(
                JudgedGoal(goal, trial, best, gaps[best], margin > 0 if goal.clearly else margin >= 0)
            )
    return judged

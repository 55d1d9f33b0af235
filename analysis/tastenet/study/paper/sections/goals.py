"""The appendix on the taste network: its goals, and scores other than accuracy."""

from tastenet.errors import LeftOut
from tastenet.evaluation.classification import CALIBRATION_BINS
from tastenet.study.names import name_of
from tastenet.study.paper import wording
from tastenet.study.paper.markup import interval, number
from tastenet.study.paper.sections.price import main_prices
from tastenet.study.paper.tables import Table
from tastenet.study.paper.targets import JudgedGoal, network_goals
from tastenet.study.prices import OURS
from tastenet.study.results import Results


class FurtherScores:
    def __init__(self, results: Results) -> None:
        metrics = ("auc", "auc_within_user", "ece")
        rows = [
            [
                each.heading,
                name_of(model),
                *(interval(each.trial.scores("preference").get(model, metric)) for metric in metrics),
            ]
            for each in main_prices(results)
            for model in (OURS, each.black_box)
        ]
        self.scores = Table("further-scores", ["Data", "Model", *map(name_of, metrics)], rows)
        self.bins = CALIBRATION_BINS


class Goals:
    def __init__(self, results: Results) -> None:
        if not (judged := network_goals(results)):
            raise LeftOut("no goal was set for this data")
        self.goals, self.met = len(judged), sum(each.met for each in judged)
        self.missed = [missed(each) for each in judged if not each.met]


def missed(judged: JudgedGoal) -> str:
    goal, where = judged.goal, judged.trial.label + " split by time" * (judged.goal.split == "temporal")
    if goal.against == "readable":
        same = judged.rival == "named_network" and judged.ours == wording.NO_DIFFERENCE
        why = (
            " It is missed because the goal counted “Given labels only”, which is the very same model there."
        ) * bool(same)
        return f"To be clearly ahead of every readable rival on {where}.{why}"
    what = "A price" if goal.against else "A calibration error"
    target, ours = (number(100 * abs(value), 2) for value in (goal.target, judged.ours.value))
    return f"{what} of at most {target} points on {where}. It is {ours}."

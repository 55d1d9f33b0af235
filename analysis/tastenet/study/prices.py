"""The price of readability on each data set: the accuracy that the best black box has over the network."""

from collections.abc import Sequence
from dataclasses import dataclass

from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.names import BASELINES, BLACK_BOXES, READABLE_RIVALS
from tastenet.study.paper.seeds import over_seeds
from tastenet.study.paper.wording import NO_DIFFERENCE
from tastenet.study.results import Results, TrialResults

OURS = "taste_network"


class Accuracies:
    """A trial's scores on the preference task, as the mean over its seeds if it has several."""

    def __init__(self, trial: TrialResults) -> None:
        self._first, self._seeds = trial.scores("preference"), over_seeds(trial, "preference")
        self.seeds = len(self._seeds.runs) if self._seeds else 1

    def __contains__(self, model: str) -> bool:
        return model in self._first

    def get(self, model: str, metric: str = "accuracy") -> Estimate:
        if self._seeds and model in self._seeds:
            return self._seeds.get(model, metric).mean
        return self._first.get(model, metric)

    def difference(self, model: str, other: str) -> Estimate:
        if self._seeds and model in self._seeds and other in self._seeds:
            return self._seeds.difference(model, other, "accuracy").mean
        return self._first.difference(model, other, "accuracy")

    def between_seeds(self, model: str, other: str) -> float | None:
        """The standard deviation of a difference."""
        if self._seeds and model in self._seeds and other in self._seeds:
            return self._seeds.difference(model, other, "accuracy").sd
        return None

    def best(self, models: Sequence[str]) -> str | None:
        return max(
            (model for model in models if model in self),
            key=lambda model: self.get(model).value,
            default=None,
        )


@dataclass(frozen=True)
class Price:
    """`price` is the black box's accuracy minus ours. `lead` is ours minus that of `rival`, the most
    accurate of the other readable models and the baselines."""

    trial: TrialResults
    place: str
    accuracies: Accuracies
    black_box: str
    price: Estimate
    rival: str
    lead: Estimate

    @property
    def accuracy(self) -> Estimate:
        return self.accuracies.get(OURS)

    @property
    def heading(self) -> str:
        return self.trial.heading + self.place.removeprefix(self.trial.label)


def prices(results: Results) -> list[Price]:
    """Raises LeftOut if the network never met a black box. Tests of the future are reported apart."""
    found = []
    for trial in results.having(f"preference/{OURS}", "scores/preference"):
        accuracies = Accuracies(trial)
        # Where there is nothing to infer, the network on given labels only is this very model.
        others = [
            model
            for model in (*BASELINES, *READABLE_RIVALS)
            if model in accuracies
            and not (model == "named_network" and accuracies.difference(OURS, model) == NO_DIFFERENCE)
        ]
        box, rival = accuracies.best(BLACK_BOXES), accuracies.best(others)
        if box and rival and trial.protocol["split"] in ("random", "given"):
            price, lead = accuracies.difference(box, OURS), accuracies.difference(OURS, rival)
            found.append(Price(trial, _place(trial), accuracies, box, price, rival, lead))
    if not found:
        raise LeftOut(
            results.why_not(f"preference/{OURS}") or "no black box was run beside the taste network"
        )
    return found


def _place(trial: TrialResults) -> str:
    if trial.dataset == "coat":
        return f"{trial.label} ({'random' if trial.protocol['split'] == 'given' else 'chosen'} coats)"
    return trial.label

"""Ranks unseen films by (the score for watching) × (the taste network's chance of a like) ^ power.

The chance of liking a film if seen favours obscure masterpieces that few would choose to see.
"""

from dataclasses import dataclass

from tastenet.features.labels import UNLABELLED
from tastenet.models.contract import Problem
from tastenet.models.item_regression import ItemRegression
from tastenet.models.taste.design import NetworkSettings, TasteNetwork, fit_network
from tastenet.models.taste.signals import SignalSettings, fit_signals
from tastenet.models.watching import WatchSettings, fit_watching
from tastenet.models.watching import predict as predict

TASKS = ("ranking",)


class Settings(WatchSettings):
    signals: SignalSettings = SignalSettings()
    network: NetworkSettings = NetworkSettings()


@dataclass(frozen=True)
class Tuned:
    watching: ItemRegression
    network: TasteNetwork | None
    power: float


def tune(problem: Problem, settings: Settings) -> Tuned:
    smaller, hidden = problem.validation(settings.validation)
    inner, labels, network = smaller.history, problem.labels, None
    if not inner.scale.implicit:
        signals, _, _ = fit_signals(inner, hidden.pairs(), labels, problem.seed, settings.signals)
        rows = signals.assign(label=labels.of("preference", inner, hidden))
        network, _ = fit_network(rows[rows["label"] != UNLABELLED], 2, settings.network)
    return Tuned(fit_watching(problem.history, labels, problem.seed, settings).regression, network, 0.25)

"""Does a prediction move as its explanation says? It is made again without its top reason."""

from dataclasses import dataclass

import numpy as np

from tastenet.evaluation.bootstrap import Estimate
from tastenet.models.taste_network import STEP, FittedNetwork
from tastenet.models.traits.model import FIRST_TRAIT, QUALITY
from tastenet.models.traits.people import reasons, sigmoid
from tastenet.models.traits.person import effects
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.judging import Judge
from tastenet.study.analyses.trial import Trial

NEEDS = (STEP,)
MAX_ROWS = 200_000
CLOSE = 0.05


@dataclass(frozen=True)
class Deletion(Stored):
    """Means over holdout rows, as changes in chance: the size of the top reason's `stated` effect, how far
    its removal `moved` the chance, and the `error` between them. `close` is the share of errors within
    five points. They differ as the curve from log odds to chance bends; `log_odds_error` is the largest
    error before that curve.

    `without_top` and `without_second` are the changes in accuracy when the largest reason, or the next, is
    removed. Unlike the rest, they need the reasons to be right about people, and not just about the model.
    `top_is_quality` is the share of rows whose largest reason is the film's quality, and not a trait.
    """

    rows: int
    stated: Estimate
    moved: Estimate
    error: Estimate
    close: Estimate
    same_direction: float
    correlation: float
    log_odds_error: float
    without_top: Estimate
    without_second: Estimate
    top_is_quality: Estimate


def run(trial: Trial, settings: StrictSettings) -> Deletion:
    fitted, size = FittedNetwork.from_result(trial.needs[STEP]), len(trial.holdout)
    judge = Judge.of(trial, np.arange(size) % -(-size // MAX_ROWS) == 0)
    model, people, user, film = fitted.model, fitted.people, judge.pairs.user, judge.pairs.movie
    rows, terms = np.arange(len(user)), reasons(model, people, user, film)
    top, second = np.argsort(-np.abs(terms), axis=1, kind="stable").T[:2]
    stated, weights = effects(people.base[user], terms)[rows, top], people.weights[user]

    def log_odds(deleted: np.ndarray | None = None) -> np.ndarray:
        features = model.design[film]
        if deleted is not None:
            column = np.where(deleted == 0, QUALITY, FIRST_TRAIT + model.films.traits[film, deleted - 1])
            real = terms[rows, deleted] != 0
            features[rows[real], column[real]] = 0
        return people.base[user] + people.slope[user] * np.vecdot(weights[:, QUALITY:], features[:, QUALITY:])

    before, after = log_odds(), log_odds(top)
    moved, accuracy = sigmoid(before) - sigmoid(after), judge.accuracy(before > 0)
    error = np.abs(moved - stated)
    means = (
        Estimate.from_draws(judge.bootstrap.mean(each))
        for each in (np.abs(stated), np.abs(moved), error, error <= CLOSE)
    )
    size_stated, size_moved, mean_error, close = means
    return Deletion(
        len(rows),
        size_stated,
        size_moved,
        mean_error,
        close,
        float(np.mean(np.sign(moved) == np.sign(stated))),
        float(np.corrcoef(moved, stated)[0, 1]),
        float(np.abs(before - after - terms[rows, top]).max()),
        Estimate.from_draws(judge.accuracy(after > 0) - accuracy),
        Estimate.from_draws(judge.accuracy(log_odds(second) > 0) - accuracy),
        Estimate.from_draws(judge.bootstrap.mean((top == 0) & (terms[:, 0] != 0))),
    )

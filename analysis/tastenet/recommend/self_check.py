"""How well the network knows one person: each of their ratings is predicted from their other ones."""

from dataclasses import dataclass

import numpy as np

from tastenet.features.labels import LIKE, NEUTRAL
from tastenet.models.traits.people import log_odds, read_people
from tastenet.recommend.catalogue import Catalogue
from tastenet.recommend.fan import INTERVAL

FOLDS = 10
LEAST_TESTED = 10


@dataclass(frozen=True)
class SelfCheck:
    """Shares right among `films` likes and dislikes. `low` and `high` bound the lead over the baseline."""

    films: int
    accuracy: float
    baseline: float
    low: float
    high: float

    def __str__(self) -> str:
        verdict = "That is too close to call."
        if self.low > 0:
            verdict = "So knowing you helps."
        elif self.high < 0:
            verdict = "So for you, trust the crowd before me."
        return (
            f"Tested on {self.films:,} of your likes and dislikes, each hidden in turn, I got "
            f"{self.accuracy:.0%} right. Each film's average rating alone gets {self.baseline:.0%}. {verdict}"
        )


def self_check(catalogue: Catalogue, films: np.ndarray, stars: np.ndarray) -> SelfCheck | None:
    """Ten-fold cross-validation, or None with too few likes and dislikes. Stated tastes play no part.

    The baseline expects a like of any film whose mean is above that of the person's other films.
    """
    if len(films) < LEAST_TESTED:
        return None
    model, order = catalogue.network, np.argsort(films)
    films, stars = films[order], stars[order]
    fold = np.random.default_rng(0).permutation(len(films)) % FOLDS
    given = fold != np.arange(FOLDS)[:, None]
    counts, rows = given.sum(axis=1), given.nonzero()[1]
    people = read_people(model, films[rows], stars[rows], counts, to_come=0)
    classes = model.labels.classes(stars - people.centre[fold])
    tested, liked = classes != NEUTRAL, classes == LIKE
    if (size := int(tested.sum())) < LEAST_TESTED:
        return None
    means = catalogue.film_means[films]
    ours = ((log_odds(model, people, fold, films) > 0) == liked)[tested]
    baseline = ((means > (given @ means / counts)[fold]) == liked)[tested]
    # Agresti and Min's interval for paired shares: half a film is added to each cell, for short lists.
    won, lost, total = (ours & ~baseline).sum() + 0.5, (baseline & ~ours).sum() + 0.5, size + 2
    lead, margin = (won - lost) / total, INTERVAL * np.sqrt(won + lost - (won - lost) ** 2 / total) / total
    return SelfCheck(size, *map(float, (ours.mean(), baseline.mean(), lead - margin, lead + margin)))

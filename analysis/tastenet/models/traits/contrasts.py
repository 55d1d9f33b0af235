"""Keeps a taste for a decade from standing in for a person's generosity.

Some sets of labels share out the films, so that each film has one: the decades, or the values of a column.
A liking for all of a set says nothing of any of them, and with fitted strengths it would be a hidden factor
under their names. So a person's tastes in such a set average zero.
"""

from dataclasses import dataclass

import numpy as np

from tastenet.models.traits.model import FIRST_TRAIT, GENEROSITY

NEARLY_ALL = 0.95  # of the ratings; the rarest decades may not be among the traits


@dataclass(frozen=True)
class Contrasts:
    """Weights × sets. `weights @ levels` are a person's average tastes in the sets, which should be zero.

    A column of `members` raises its own level by one.
    """

    members: np.ndarray
    levels: np.ndarray

    @classmethod
    def of(cls, relevance: np.ndarray, shares: np.ndarray) -> "Contrasts":
        """`relevance` is films × labels, and `shares` holds each film's share of the ratings."""
        has = (relevance > 0) & (shares > 0)[:, None]
        rates = shares @ has
        sets, rates = _partitions(has, rates), np.pad(rates, (FIRST_TRAIT, 0))
        members = np.zeros((len(rates), len(sets)))
        for column, labels in enumerate(sets):
            members[FIRST_TRAIT + labels, column] = 1
        return cls(members, rates[:, None] * members / (rates @ members))

    def levelling(self, usual: np.ndarray) -> np.ndarray:
        """weights @ this has the levels moved into generosity, so that a `usual` film scores the same."""
        moved = self.levels @ self.members.T
        moved[:, GENEROSITY] = -moved @ usual
        return np.eye(len(moved)) - moved


def _partitions(has: np.ndarray, rates: np.ndarray) -> list[np.ndarray]:
    """From each label, gathers those that share no film with any gathered so far, the commonest first."""
    meet = has.T.astype(np.float32) @ has > 0
    free, sets = [label for label in np.argsort(-rates, kind="stable") if rates[label]], []
    while free:
        gathered = [free.pop(0)]
        for label in free:
            if not meet[label, gathered].any():
                gathered.append(label)
        if len(gathered) > 1 and rates[gathered].sum() >= NEARLY_ALL:
            sets.append(np.array(gathered))
            free = [label for label in free if label not in gathered]
    return sets

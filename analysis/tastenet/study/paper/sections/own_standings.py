"""The best and worst items of a user's own ratings."""

import numpy as np
import pandas as pd

from tastenet.evaluation.bootstrap import Estimate
from tastenet.study.analyses.standings import Standings
from tastenet.study.paper.markup import count, counted, interval, joined, number
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results

SHOWN = 10


class BestAndWorst:
    def __init__(self, results: Results) -> None:
        _, found = results.first_found(Standings)
        nouns, items = results.nouns, found.items
        self.items, self.shares = items.rename(columns={"value": "adjusted"}), found.shares
        shown, item = min(SHOWN, max(1, len(items) // 2)), nouns.reworded("Film")
        first, last = (nouns.named(items["item"].iloc[end]) for end in (0, -1))
        self.only_choices = found.shares is None
        if found.shares is None:
            rows = [[row["item"], count(row["ratings"])] for row in items.head(2 * SHOWN).to_dict("records")]
            self.best = Table("most-chosen", [item, nouns.reworded("Users")], rows)
            users = counted(items["ratings"].iloc[0], nouns.user, nouns.users)
            self.finding = f"The most chosen {nouns.item} is {first}, with {users}."
            return
        header = [item, "Adjusted rating", "Plain mean", "Ratings"]
        self.best = Table("best", header, _rows(items.head(shown)))
        self.worst = Table("worst", header, _rows(items[::-1].head(shown)))
        self.median = counted(round(found.median_per_item), "rating")
        self.rest = 1 - round(found.shares.items, 2) - round(found.shares.users, 2)
        average = items["value"].mean()
        self.average = number(average, 2)
        self.above, self.below = int((items["low"] > average).sum()), int((items["high"] < average).sum())
        top, bottom = (Estimate.of(items.iloc[end]) for end in (0, -1))
        self.finding = joined(
            f"After allowing for who rated them, {first} comes first with {number(top.value, 2)}, "
            f"and {last} comes last with {number(bottom.value, 2)}.",
            doubt_of_places(contenders(items, top), contenders(items, bottom), len(items)),
        )


def doubt_of_places(for_first: int, for_last: int, items: int) -> str:
    """From the numbers of contenders."""
    if for_first == items - 1:
        return "Even these two do not clearly differ, so the order is uncertain."
    if not (for_first or for_last):
        return ""
    return (
        f"Allowing for chance, {counted(for_first, 'other')} could be as good as the first, "
        f"and {counted(for_last, 'other')} as bad as the last."
    )


def contenders(items: pd.DataFrame, one: Estimate) -> int:
    """How many of the other items do not clearly differ from this one of them."""
    reach = np.hypot(items["high"] - items["low"], one.high - one.low) / 2
    return int(((items["value"] - one.value).abs() <= reach).sum()) - 1


def _rows(items: pd.DataFrame) -> list[list[str]]:
    return [
        [row["item"], interval(row, 2), number(row["mean"], 2), count(row["ratings"])]
        for row in items.to_dict("records")
    ]

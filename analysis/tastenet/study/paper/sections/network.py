"""The taste network: one prediction, its traits and its map of taste."""

import pandas as pd

from tastenet.models.traits.settings import TraitSettings
from tastenet.study.analyses.example import Reason
from tastenet.study.paper.markup import capital, count, counted, listing, number, percent, quoted
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results
from tastenet.study.traits import STEP, catalogue, showcase, whole_points, worked_example

SHOWN = 12


class WorkedExample:
    def __init__(self, results: Results) -> None:
        trial, found = worked_example(results)
        nouns = results.nouns
        self.label, self.film, self.candidates = trial.label, found.film, found.candidates
        self.margin = results.plan["labels"]["band"]
        self.named = nouns.named(found.film)
        self.rated = counted(found.ratings, nouns.item, nouns.items)
        self.base, self.chance = percent(found.base, 0), percent(found.chance, 0)
        self.outcome = "a like" if found.liked else "a dislike"
        if found.liked != (found.chance > 0.5):
            self.outcome += ", so here the model was wrong"
        self.moves = [
            (reason.trait, move) for reason, move in zip(found.reasons, whole_points(found), strict=True)
        ]
        self.quality = _moves(self.moves[0][1])
        traits = list(zip(found.reasons, whole_points(found), strict=True))[1:]
        openings = {1: "They have a taste for", -1: "They have a distaste for", 0: "They are indifferent to"}
        self.traits = " ".join(
            f"{opening} {listing(named)}."
            for side, opening in openings.items()
            if (named := [_trait(reason, move) for reason, move in traits if _sign(move) == side])
        )


def _sign(move: int) -> int:
    return (move > 0) - (move < 0)


def _trait(reason: Reason, move: int) -> str:
    guessed = ", a guess from their other tastes" * (not reason.rated)
    return quoted(reason.trait or "") + f" ({number(move, 0, sign=True)}{guessed})" * bool(move)


def _moves(move: int) -> str:
    return (
        f"{'adds' if move > 0 else 'takes away'} {counted(abs(move), 'point')}"
        if move
        else "hardly moves that"
    )


class Method:
    def __init__(self, results: Results) -> None:
        self.settings = TraitSettings(**showcase(results).step(STEP).facts["settings"])


class Traits:
    def __init__(self, results: Results) -> None:
        found = catalogue(results)
        self.label, self.traits, self.links, self.inferred = (
            found.trial.label,
            found.traits,
            found.links,
            found.inferred,
        )
        self.by_example = int(found.traits["by_example"].sum())
        self.table = Table(
            "most-used-traits",
            ["Trait", capital(results.nouns.items), "Examples"],
            [
                [row["trait"], count(row["items"]), row["examples"]]
                for row in found.traits.head(SHOWN).to_dict("records")
            ],
        )
        drawn = found.drawn_links
        self.together, self.opposed = (
            _first_pair(drawn[side * drawn["correlation"] > 0]) for side in (1, -1)
        )


def _first_pair(links: pd.DataFrame) -> str:
    return (
        "" if links.empty else f"{quoted(links['first'].iloc[0])} and for {quoted(links['second'].iloc[0])}"
    )

"""The taste network: one prediction, its traits and its map of taste."""

from collections.abc import Sequence

import pandas as pd

from tastenet.models.traits.fitting import FEW_LABELS, MANY_LABELS
from tastenet.models.traits.settings import TraitSettings
from tastenet.study.analyses.example import Reason
from tastenet.study.paper.markup import capital, count, counted, joined, listing, number, percent, quoted
from tastenet.study.paper.tables import Table
from tastenet.study.results import Results
from tastenet.study.traits import STEP, catalogue, showcase, whole_points, worked_example

SHOWN = 12


class WorkedExample:
    def __init__(self, results: Results) -> None:
        trial, found = worked_example(results)
        nouns = results.nouns
        self.label, self.film = trial.label, found.film
        self.margin = results.plan["labels"]["band"]
        self.named = nouns.named(found.film)
        self.rated = counted(found.ratings, nouns.item, nouns.items)
        self.base, self.chance = percent(found.base, 0), percent(found.chance, 0)
        self.outcome = outcome(found.liked, found.chance)
        self.moves = [
            (reason.trait, move) for reason, move in zip(found.reasons, whole_points(found), strict=True)
        ]
        self.quality = _moves(self.moves[0][1])
        traits = list(zip(found.reasons, whole_points(found), strict=True))[1:]
        self.traits = tastes(traits, nouns.user if results.plan["own"] else "person")
        self.arrows = (
            "An arrow between two tastes helps to estimate them, and adds nothing to the sum."
            * bool(found.links)
        )
        self.choice = (
            f"We chose this one among {count(found.candidates)} random predictions for much-rated "
            f"{nouns.items}, favouring a high chance{' and traits that pull both ways' * (len(traits) > 1)}."
        )


def outcome(liked: bool, chance: float) -> str:
    return ("a like" if liked else "a dislike") + ", so here the model was wrong" * (liked != (chance > 0.5))


def tastes(traits: Sequence[tuple[Reason, int]], who: str) -> str:
    """From each trait's reason and its move in points."""
    named = {
        side: [_trait(reason, move) for reason, move in traits if _sign(move) == side] for side in (1, -1, 0)
    }
    sides = [
        f"{kind} for {listing(named[side])}"
        for side, kind in {1: "a taste", -1: "a distaste"}.items()
        if named[side]
    ]
    return joined(
        f"The model estimates that the {who} has {', and '.join(sides)}." * bool(sides),
        f"Next to nothing comes from {listing(named[0])}." * bool(named[0]),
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
        self.without_factors = f"{FEW_LABELS + 1} to {MANY_LABELS}"


class Traits:
    def __init__(self, results: Results) -> None:
        found = catalogue(results)
        self.label, self.traits, self.links = found.trial.label, found.traits, found.links
        self.origin = origin_of_traits(int(found.traits["by_example"].sum()), found.inferred)
        self.per_film = Method(results).settings.per_film
        self.table = Table(
            "most-used-traits",
            ["Trait", capital(results.nouns.items), "Examples"],
            [
                [row["trait"], count(row["items"]), row["examples"]]
                for row in found.traits.head(SHOWN).to_dict("records")
            ],
        )
        drawn = found.drawn_links
        self.has_map, self.extremes = not drawn.empty, extreme_links(drawn)


def origin_of_traits(by_example: int, inferred: float) -> str:
    if by_example:
        return (
            f"This data has too few labels, so groups of films with a common audience make up {by_example} "
            "of them, each named by its examples."
        )
    return f"Of the traits that it gives to rated films, {percent(inferred, 0)} are inferred." * bool(
        inferred
    )


def extreme_links(drawn: pd.DataFrame) -> str:
    openings = {1: "The closest tastes there are those for", -1: "The most opposed are those for"}
    return " ".join(
        f"{opening} {quoted(first)} and for {quoted(second)}."
        for side, opening in openings.items()
        for first, second in drawn.loc[side * drawn["correlation"] > 0, ["first", "second"]].to_numpy()[:1]
    )

"""One holdout prediction of the taste network, explained in full. Its outcome plays no part in the choice."""

from dataclasses import dataclass

import numpy as np

from tastenet.errors import LeftOut
from tastenet.features.labels import UNLABELLED
from tastenet.models.traits.model import FIRST_TRAIT, TraitModel
from tastenet.models.traits.person import FILM_QUALITY, Person, Reasons
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.describing import film_titles
from tastenet.study.analyses.trial import Trial

NEEDS = ("preference/taste_network",)
FILMS, CANDIDATES = 30, 100
CONFIDENT = 0.75


@dataclass(frozen=True)
class Reason:
    """`trait` is None for the film's quality. `rated` counts the person's films that have the trait,
    and `strength` is how much of it this film has."""

    trait: str | None
    effect: float
    rated: int
    strength: float = 1


@dataclass(frozen=True)
class Example(Stored):
    """`base` + the reasons' effects = `chance`. `links` joins the film's traits whose tastes the map links,
    as (parent, child). `candidates` is how many predictions this one was chosen from."""

    film: str
    ratings: int
    base: float
    chance: float
    reasons: list[Reason]
    links: list[tuple[str, str]]
    liked: bool
    candidates: int


def run(trial: Trial, settings: StrictSettings) -> Example:
    """Of some random likes and dislikes of much-rated films, a confident one whose traits pull both ways."""
    model, history = TraitModel.from_result(trial.needs[NEEDS[0]]), trial.history
    label = trial.labels.of("preference", history, trial.holdout)
    scored = np.flatnonzero(label != UNLABELLED)
    if not len(scored):
        raise LeftOut("no holdout rating is a like or a dislike")
    films = np.unique(trial.holdout.movie[scored])
    famous = films[np.argsort(-history.movie_counts[films], kind="stable")[:FILMS]]
    rows = np.random.default_rng(trial.seed).permutation(scored[np.isin(trial.holdout.movie[scored], famous)])
    # One row a user, or the most active users would supply nearly all of them.
    rows = rows[np.sort(np.unique(trial.holdout.user[rows], return_index=True)[1])]

    def explained(row: int) -> tuple[int, Person, Reasons]:
        user = trial.holdout.user[row]
        own = history.ratings[history.user_starts[user] : history.user_starts[user + 1]]
        person = Person.of(model, own.movie, history.scale.to_stars(own.rating.astype(float)), complete=True)
        return row, person, person.explain(trial.holdout.movie[row])

    row, person, why = max(map(explained, rows[:CANDIDATES]), key=lambda found: _both_ways(found[2]))
    film, traits = trial.holdout.movie[row], why.traits[why.traits != FILM_QUALITY]
    strengths = model.design[film, FIRST_TRAIT:]
    reasons = [
        Reason(None, effect, 0)
        if trait == FILM_QUALITY
        else Reason(model.names[trait], effect, int(person.films_with_trait[trait]), float(strengths[trait]))
        for trait, effect in zip(why.traits, why.effects.tolist(), strict=True)
    ]
    links = model.prior.taste_map.links[FIRST_TRAIT:, FIRST_TRAIT:]
    return Example(
        film=film_titles(history, [film])[0],
        ratings=len(person.films),
        base=why.base,
        chance=why.chance,
        reasons=sorted(reasons, key=lambda reason: (reason.trait is not None, -reason.effect)),
        links=[
            (model.names[parent], model.names[child])
            for child in traits
            for parent in traits
            if links[child, parent]
        ],
        liked=bool(label[row]),
        candidates=min(CANDIDATES, len(rows)),
    )


def _both_ways(why: Reasons) -> tuple[bool, bool, float, float]:
    """A figure adds the reasons one by one, so those whose running total stays a chance come first."""
    effects = why.effects[why.traits != FILM_QUALITY]
    with_quality = why.chance - effects.sum()
    is_a_chance = with_quality >= 0 and with_quality + effects.clip(0).sum() <= 1
    return (
        is_a_chance,
        why.chance >= CONFIDENT,
        min(effects.clip(0).sum(), -effects.clip(max=0).sum()),
        np.abs(effects).sum(),
    )

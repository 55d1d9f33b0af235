"""From a person's ratings to their tastes, and from tastes to chances.

`posterior.py` gives a person's weights, and so their expected rating of any film. The log odds of a like
are linear in how far that lies above the person's mean. For one person it needs NumPy alone.
"""

from dataclasses import dataclass

import numpy as np

from tastenet.features.labels import ROUNDING
from tastenet.models.traits.model import FIRST_TRAIT, Link, Prior, TraitModel
from tastenet.models.traits.posterior import Posterior, Rated, posterior

TO_COME = 50  # ratings that a newcomer has yet to give; they leave the person's mean uncertain
# Imagined typical ratings, which steady what a short list says of...
LEAN_ROWS = 20  # ...their shares of likes and dislikes
MEAN_ROWS = 3  # ...their mean
STATED_SIZE = 1.25  # "more" moves a taste by this many of its standard deviations between people
LEAST_STATED = 0.25  # in stars: a smaller move would not show in a list
PROBIT_TO_LOGIT = 1.7


@dataclass(frozen=True)
class People:
    """A row for each person. `weights` and their standard deviations, `spread`, are in stars.

    log odds of a like = base + slope × (weights · the film's features, without the first).
    `centre` is their mean rating in stars, and `habits` holds what `base` and `slope` were made from.
    """

    weights: np.ndarray
    spread: np.ndarray
    centre: np.ndarray
    habits: np.ndarray
    base: np.ndarray
    slope: np.ndarray


def sigmoid(log_odds: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh(log_odds / 2)


def read_people(
    model: TraitModel,
    films: np.ndarray,
    stars: np.ndarray,
    counts: np.ndarray,
    to_come: float | np.ndarray,
    stated: np.ndarray | None = None,
) -> People:
    """Person p gave the next `counts[p]` of these ratings. `stated` is people × traits: 1 for "more", -1
    for "less". With no ratings `to_come`, a like is measured from the mean of those given."""
    return people_and_posterior(model, Rated(films, counts), stars, to_come, stated)[0]


def people_and_posterior(
    model: TraitModel, rated: Rated, stars: np.ndarray, to_come: float | np.ndarray, stated: np.ndarray | None
) -> tuple[People, Posterior]:
    prior, counts, person = model.prior, rated.counts, rated.person
    belief = posterior(model.design, model.films.reliability, prior, rated, stars - model.mean)
    weights, noise = belief.weights, belief.noise
    if stated is not None:
        weights = weights + np.pad(_stated_moves(prior, stated, belief), ((0, 0), (FIRST_TRAIT, 0)))
    future = model.mean + np.vecdot(weights, prior.usual + belief.watched)
    to_come = np.where(counts > 0, to_come, TO_COME)
    centre = (np.bincount(person, stars, len(counts)) + to_come * future) / (counts + to_come)
    centre_spread = np.sqrt(noise / (counts + MEAN_ROWS) * to_come / (counts + to_come))
    like, dislike = class_shares(model.link, model.labels.band, person, stars, counts, centre, centre_spread)
    habits = np.column_stack(
        [
            np.ones(len(counts)),
            np.log(like / dislike),  # lean
            -np.log(like + dislike),  # neutrality
            -np.log(noise / prior.noise) / 2,  # steadiness
            centre - model.mean,
            centre_spread,
        ]
    )
    slope = np.exp(habits @ model.link.slope)
    base = habits @ model.link.intercept + slope * (model.mean + weights[:, 0] - centre)
    return People(weights, np.sqrt(belief.variances * noise[:, None]), centre, habits, base, slope), belief


def _stated_moves(prior: Prior, stated: np.ndarray, belief: Posterior) -> np.ndarray:
    """People × traits. A statement resets a contrary taste to zero, and then moves it.

    It moves those akin to it as far as the ratings leave them open. Spreading it over the whole map
    would move unrelated films.
    """
    variance = prior.taste_map.covariance.diagonal()[FIRST_TRAIT:]
    step = STATED_SIZE * np.sqrt(variance * prior.noise)
    contrary = np.maximum(-np.sign(stated) * belief.weights[:, FIRST_TRAIT:], 0)
    still_open = belief.variances[:, FIRST_TRAIT:] / variance
    akin = (stated @ prior.kinship).clip(-1, 1) * still_open * step
    return np.where(stated != 0, stated * (np.maximum(step, LEAST_STATED) + contrary), akin)


def class_shares(
    link: Link,
    band: float,
    person: np.ndarray,
    stars: np.ndarray,
    counts: np.ndarray,
    centre: np.ndarray,
    centre_spread: np.ndarray,
) -> list[np.ndarray]:
    """Each person's shares of likes and of dislikes, steadied by those of people with their mean."""
    fractions = np.bincount(person, np.abs(stars - stars.round()) > 0.01, len(counts)) > 0.1 * counts
    typical = _tilted(link.usage[fractions.astype(np.intp)], link.levels, centre)
    sharpness = PROBIT_TO_LOGIT / np.maximum(centre_spread, ROUNDING / 100)
    shares = []
    for side in (1, -1):
        edge = side * centre + band + ROUNDING
        own = np.bincount(person, sigmoid((side * stars - edge[person]) * sharpness[person]), len(counts))
        others = np.vecdot(typical, sigmoid((side * link.levels - edge[:, None]) * sharpness[:, None]))
        shares.append(np.maximum((own + LEAN_ROWS * others) / (counts + LEAN_ROWS), 0.003))
    return shares


def _tilted(usage: np.ndarray, levels: np.ndarray, means: np.ndarray) -> np.ndarray:
    """The shares nearest to `usage` that have these means: an exponential tilt, by Newton's method."""
    tilt = np.zeros(len(means))
    for _ in range(8):
        shares = usage * np.exp(tilt[:, None] * levels)
        shares /= shares.sum(axis=1, keepdims=True)
        mean = shares @ levels
        tilt += ((means - mean) / (shares @ levels**2 - mean**2 + 1e-9)).clip(-1, 1)
    return shares


def reasons(model: TraitModel, people: People, person: np.ndarray, film: np.ndarray) -> np.ndarray:
    """Pairs × reasons, in log odds: the film's quality, then each of its traits. Films may be UNKNOWN."""
    films, known = model.films, film >= 0
    quality = people.weights[person, 1] * model.design[film, 1]
    tastes = people.weights[
        person[:, None], np.minimum(FIRST_TRAIT + films.traits[film], len(model.names) + 1)
    ]
    terms = np.column_stack([quality, tastes * films.strengths[film] * known[:, None]])
    return people.slope[person, None] * terms


def log_odds(model: TraitModel, people: People, person: np.ndarray, film: np.ndarray) -> np.ndarray:
    """Of a like rather than a dislike: the person's base and the reasons, and nothing else."""
    return people.base[person] + reasons(model, people, person, film).sum(axis=1)


def neutral_features(habits: np.ndarray, odds: np.ndarray) -> np.ndarray:
    """A neutral rating is likeliest where a like and a dislike are equally so."""
    neutral = np.clip(1 - np.exp(-habits[:, 2]), 0.003, 0.997)
    balance = np.logaddexp(odds / 2, -odds / 2)
    return np.column_stack([habits[:, 0], np.log(neutral / (1 - neutral)), habits[:, 3], balance])


def three_classes(model: TraitModel, people: People, person: np.ndarray, film: np.ndarray) -> np.ndarray:
    """Pairs × the chances of dislike, neutral and like."""
    odds = log_odds(model, people, person, film)
    neutral = sigmoid(neutral_features(people.habits[person], odds) @ model.link.neutral)
    return np.column_stack([(1 - neutral) * sigmoid(-odds), neutral, (1 - neutral) * sigmoid(odds)])

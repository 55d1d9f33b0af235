"""From a person's ratings to their tastes, and from tastes to chances. Every formula of a prediction.

A rating, in stars above the overall mean, is weights · the film's features + noise, so the weights have
a normal posterior. The log odds of a like are linear in how far that expected rating lies above the
person's mean. It needs NumPy alone.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tastenet.features.labels import ROUNDING
from tastenet.models.traits.batches import padded_batches
from tastenet.models.traits.model import FIRST_TRAIT, Link, Prior, TraitModel
from tastenet.models.traits.taste_map import TasteMap

TO_COME = 50  # ratings that a newcomer has yet to give; they leave the person's mean uncertain
# Imagined typical ratings, which steady what a short list says of...
WATCHING_ROWS = 20  # ...what the person watches
NOISE_ROWS = 8  # ...how much their ratings scatter
LEAN_ROWS = 20  # ...their shares of likes and dislikes
MEAN_ROWS = 3  # ...their mean
STATED_SIZE = 1.25  # "more" moves a taste by this many of its standard deviations between people
LEAST_STATED = 0.25  # in stars: a smaller move would not show in a list
PROBIT_TO_LOGIT = 1.7


@dataclass(frozen=True)
class Batch:
    """The posterior of some people's weights. Its covariance is `covariance` × `noise`.

    `design` and `residual` have a row for each of a person's ratings, scaled by the root of its film's
    reliability, and zeros for padding. `watched` is how their films' features differ from the usual.
    """

    people: np.ndarray
    rows: np.ndarray
    real: np.ndarray
    design: np.ndarray
    residual: np.ndarray
    watched: np.ndarray
    weights: np.ndarray
    covariance: np.ndarray
    noise: np.ndarray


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


def posteriors(
    design: np.ndarray,
    reliability: np.ndarray,
    prior: Prior,
    films: np.ndarray,
    above_mean: np.ndarray,
    counts: np.ndarray,
) -> Iterator[Batch]:
    """Person p gave the next `counts[p]` ratings. The precision of `design` is that of the products."""
    root = np.sqrt(np.append(reliability, 1), dtype=design.dtype)
    for people, rows, real in padded_batches(counts, design.shape[1]):
        own, size = design[films[rows]], counts[people, None]
        watched = (np.vecmat(real.astype(design.dtype), own) - size * prior.usual) / (size + WATCHING_ROWS)
        expected = prior.weights + watched @ prior.watching
        scaling = root[films[rows]] * real
        own *= scaling[..., None]
        error = (above_mean[rows] * scaling - np.matvec(own, expected.astype(design.dtype))).astype(
            design.dtype
        )
        covariance = _covariance(own, prior.taste_map)
        shift = np.matvec(covariance, np.vecmat(error, own))
        residual = error - np.matvec(own, shift.astype(design.dtype))
        noise = (np.vecdot(error, residual) + NOISE_ROWS * prior.noise) / (size[:, 0] + NOISE_ROWS)
        yield Batch(people, rows, real, own, residual, watched, expected + shift, covariance, noise)


def _covariance(design: np.ndarray, prior: TasteMap) -> np.ndarray:
    """(XᵀX + the prior's precision)⁻¹. With few ratings, Woodbury's identity inverts a smaller matrix."""
    ratings, weights = design.shape[1:]
    if ratings > 0.7 * weights:
        return np.linalg.inv(design.mT @ design + prior.precision)
    design = design.astype(float, copy=False)
    crossed = design @ prior.covariance
    return prior.covariance - crossed.mT @ (np.linalg.inv(crossed @ design.mT + np.eye(ratings)) @ crossed)


def read_people(
    model: TraitModel,
    films: np.ndarray,
    stars: np.ndarray,
    counts: np.ndarray,
    to_come: float | np.ndarray,
    stated: np.ndarray | None = None,
    covariances: np.ndarray | None = None,
) -> People:
    """Person p gave the next `counts[p]` of these ratings. `stated` is people × traits: 1 for "more", -1
    for "less". With no ratings `to_come`, a like is measured from the mean of those given.
    Each person's posterior covariance is written to `covariances`, if that is given."""
    prior, size = model.prior, (len(counts), model.design.shape[1])
    weights, spread = np.empty(size), np.empty(size)
    noise, future = np.empty(len(counts)), np.empty(len(counts))
    for batch in posteriors(model.design, model.films.reliability, prior, films, stars - model.mean, counts):
        weights[batch.people], noise[batch.people] = batch.weights, batch.noise
        spread[batch.people] = np.sqrt(batch.covariance.diagonal(0, 1, 2) * batch.noise[:, None])
        if stated is not None:
            weights[batch.people, FIRST_TRAIT:] += _stated_moves(prior, stated[batch.people], batch)
        future[batch.people] = model.mean + np.vecdot(weights[batch.people], prior.usual + batch.watched)
        if covariances is not None:
            covariances[batch.people] = batch.covariance * batch.noise[:, None, None]
    person = np.repeat(np.arange(len(counts)), counts)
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
    return People(weights, spread, centre, habits, base, slope)


def _stated_moves(prior: Prior, stated: np.ndarray, batch: Batch) -> np.ndarray:
    """People × traits. A statement sets aside ratings that say the opposite, and moves its own taste.

    It moves those akin to it as far as the ratings leave them open. Spreading it over the whole map
    would move unrelated films.
    """
    variance = prior.taste_map.covariance.diagonal()[FIRST_TRAIT:]
    step = STATED_SIZE * np.sqrt(variance * prior.noise)
    contrary = np.maximum(-np.sign(stated) * batch.weights[:, FIRST_TRAIT:], 0)
    still_open = batch.covariance.diagonal(0, 1, 2)[:, FIRST_TRAIT:] / variance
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

"""Expectation-maximisation for the films' qualities and strengths, and for the prior over tastes."""

from dataclasses import dataclass, replace

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import group_means
from tastenet.models.traits.contrasts import Contrasts
from tastenet.models.traits.likeness import Likeness
from tastenet.models.traits.model import FIRST_TRAIT, GENEROSITY, QUALITY, Films, Prior
from tastenet.models.traits.posterior import Posterior, Rated, posterior
from tastenet.models.traits.selection import RIDGE, sparse_strengths
from tastenet.models.traits.settings import TraitSettings
from tastenet.models.traits.taste_map import TasteMap
from tastenet.models.traits.vocabulary import Vocabulary
from tastenet.threads import in_threads, slices

QUALITY_VARIANCE = 0.1  # in stars squared, around what a film's labels and audience suggest
OWN_VARIANCE = 0.15  # the part of a taste that it shares with no other, at the start
MATCHING_ROUNDS = 12  # of fitting strengths to the factor model, before the first round on ratings
USUAL_STRENGTH = 0.7  # of a fully relevant trait, before ratings say otherwise
FIRST_VARIANCES = (0.3, 0.1, 0.003)  # of generosity, regard and a taste, over that of the noise
WATCHING_RIDGE = 0.05
RELIABILITY_ROWS = 40
LEVEL_PENALTY, LEVEL_VARIANCE = 100, 1e-4  # hold the levels of `Contrasts` near zero
FILMS_AT_ONCE = 1024
STEADYING_USERS = 30  # imagined users who follow the previous prior


@dataclass(frozen=True)
class State:
    """The fit so far. Each film's `films.traits` are its candidates, of which a few have a strength."""

    films: Films
    prior: Prior
    relevance: np.ndarray
    described: np.ndarray
    drawn: Films
    contrasts: Contrasts


def start(history: Dataset, labels: Vocabulary, likeness: Likeness, settings: TraitSettings) -> State:
    """Strengths and a prior under which the traits come close to the films' likeness in taste."""
    counts, n_traits, taste = history.movie_counts, len(labels.names), likeness.taste
    padded = np.pad(labels.relevance, ((0, 0), (0, max(0, settings.per_film - n_traits))))
    candidates = np.argsort(-padded, axis=1, kind="stable")[:, : settings.candidates]
    relevance = np.take_along_axis(padded, candidates, axis=1).astype(float)
    candidates *= relevance > 0
    inferred = np.take_along_axis(labels.inferred, candidates, axis=1) if n_traits else relevance > 0
    quality, noise = film_means(history)
    strengths = relevance * USUAL_STRENGTH * (np.arange(relevance.shape[1]) < settings.per_film)
    films = Films(quality, candidates, strengths, inferred, np.ones(len(counts)), counts, 0.0)
    shares, ridge = counts / counts.sum(), np.diag(np.r_[1e-9, 1e-9, np.full(n_traits, RIDGE)])
    contrasts = Contrasts.of(labels.relevance, shares)
    ridge += LEVEL_PENALTY * contrasts.levels @ contrasts.levels.T
    for remaining in range(MATCHING_ROUNDS if n_traits and likeness.of_ratings else 0, -1, -1):
        design = films.design(n_traits)[:-1]
        loadings = np.linalg.solve(design.T * shares @ design + ridge, design.T * shares @ taste)
        if remaining:
            own = loadings[_columns(films, len(loadings))[:, QUALITY:]]
            own[:, 0] = 0  # quality stays as it is
            # A film's factors are as sure as its ratings make them, up to the factor model's own error.
            trust = (2 * counts / (1 + counts / 3000))[:, None]
            rest = taste - design[:, :FIRST_TRAIT] @ loadings[:FIRST_TRAIT]
            gram, target = own @ own.mT * trust[..., None], np.matvec(own, rest) * trust
            films = _updated(films, gram, target, quality, relevance, settings)
    covariance = loadings @ loadings.T / noise
    own_variance = OWN_VARIANCE * covariance.diagonal()[FIRST_TRAIT:] + FIRST_VARIANCES[-1]
    covariance += np.diag(np.r_[FIRST_VARIANCES[:FIRST_TRAIT], own_variance])
    size = len(covariance)
    taste_map = TasteMap.fit(covariance, settings.links)
    prior = Prior(np.eye(size)[QUALITY], shares @ design, np.zeros((size, size)), taste_map, noise)
    described = np.column_stack([np.ones(len(counts)), np.log1p(counts), labels.relevance, likeness.audience])
    return State(films, prior, relevance, described, films, contrasts)


def improved(state: State, history: Dataset, settings: TraitSettings, rng: np.random.Generator) -> State:
    """One round. A draw from each person's posterior stands in for its covariance in the films' step."""
    films, prior, rows = state.films, state.prior, history.ratings
    size, rated = len(prior.weights), Rated(rows.movie, history.user_counts[history.user_counts > 0])
    above_mean = history.scale.to_stars(rows.rating) - np.float32(history.scale.to_stars(history.mean))
    design = state.drawn.design(size - FIRST_TRAIT)
    people = posterior(design, films.reliability, prior, rated, above_mean, rng)
    gram, target = _film_moments(history, _columns(films, size), above_mean, people)
    gram, target = gram * films.reliability[:, None, None], target * films.reliability[:, None]
    expected = _expected_quality(state.described, films.quality, history.movie_counts)
    excess = people.squares / people.squares.mean() / films.reliability[rows.movie] - 1
    films = _updated(films, gram, target, expected, state.relevance, settings)
    shares = films.counts / films.counts.sum()
    level = shares @ films.quality
    films = replace(
        films,
        quality=films.quality - level,
        unrated_quality=float(np.mean(expected[films.counts <= np.quantile(films.counts, 0.1)]) - level),
        reliability=1 / (1 + group_means(rows.movie, excess, history.n_movies, RELIABILITY_ROWS)),
    )
    usual = shares @ films.design(size - FIRST_TRAIT)[:-1]
    people.weights[:, GENEROSITY] += level * people.weights[:, QUALITY]
    prior = _updated_prior(replace(prior, usual=usual), people, state.contrasts, settings.links)
    drawn = _drawn(films, gram, settings, rng)
    return replace(state, films=films, prior=prior, drawn=drawn)


def _drawn(films: Films, gram: np.ndarray, settings: TraitSettings, rng: np.random.Generator) -> Films:
    """A draw from each film's posterior. Tastes fitted to the mode would take its noise for real."""
    used = np.column_stack([np.ones(len(gram), bool), films.strengths > 0])
    precision = np.where(used[:, :, None] & used[:, None], gram, 0)
    precision += np.diag(_precision(films.strengths.shape[1], settings))
    normals = rng.standard_normal((*used.shape, 1))
    noise = np.linalg.solve(np.linalg.cholesky(precision).mT, normals)[..., 0] * used
    return replace(films, quality=films.quality + noise[:, 0], strengths=films.strengths + noise[:, 1:])


def _precision(strengths: int, settings: TraitSettings) -> np.ndarray:
    return 1 / np.r_[QUALITY_VARIANCE, np.full(strengths, settings.strength_spread**2)]


def _columns(films: Films, size: int) -> np.ndarray:
    """For each film, the places among a person's weights that its features can meet."""
    fixed = np.tile([GENEROSITY, QUALITY], (len(films.quality), 1))
    return np.hstack([fixed, np.minimum(FIRST_TRAIT + films.traits, size - 1)])  # there may be no traits


def film_means(history: Dataset) -> tuple[np.ndarray, float]:
    """Each film's shrunk mean, allowing for who rated it, and the variance that is left. In stars."""
    rows = history.ratings
    above_mean, quality = (rows.rating - history.mean) / history.scale.star, np.zeros(history.n_movies)
    for _ in range(3):
        rest = (
            above_mean
            - group_means(rows.user, above_mean - quality[rows.movie], history.n_users, 4)[rows.user]
        )
        quality = group_means(rows.movie, rest, history.n_movies, 4)
    return quality, 0.85 * float(np.var(rest - quality[rows.movie])) + 0.01


def _expected_quality(described: np.ndarray, quality: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """From a film's labels, audience and number of ratings: what its quality is shrunk towards."""
    weighted = described.T * (counts / (counts + 10))
    return described @ np.linalg.solve(weighted @ described + 5 * np.eye(len(weighted)), weighted @ quality)


def _film_moments(
    history: Dataset, columns: np.ndarray, above_mean: np.ndarray, people: Posterior
) -> tuple[np.ndarray, np.ndarray]:
    """The expected normal equations of each film's ratings on its raters' weights."""
    from tastenet.models.traits.kernels import film_moments

    by_film = history.matrix(above_mean.astype(np.float32, copy=False)).tocsc()
    person = (np.cumsum(history.user_counts > 0, dtype=np.int32) - 1)[by_film.indices]
    weights = np.stack([people.weights, people.draws], axis=1, dtype=np.float32)
    ratings = (person, by_film.data, weights, people.noise.astype(np.float32) ** -0.5)

    def of(films: slice) -> np.ndarray:
        starts = by_film.indptr[films.start : films.stop + 1]
        return film_moments(starts, columns[films].astype(np.uint32), *ratings)

    size = columns.shape[1]
    moments = np.concatenate(in_threads(of, slices(len(columns), FILMS_AT_ONCE)))
    return moments[:, 1:size, 1:size].astype(float), moments[:, 1:size, 0].astype(float)


def _updated(
    films: Films,
    gram: np.ndarray,
    target: np.ndarray,
    quality: np.ndarray,
    relevance: np.ndarray,
    settings: TraitSettings,
) -> Films:
    """The posterior mode, under a prior that centres on `quality` and on strengths that follow relevance."""
    precision = _precision(relevance.shape[1], settings)
    centre = np.column_stack([quality, USUAL_STRENGTH * relevance])
    gram, target = gram + np.diag(precision), target + precision * centre

    def solved(rows: slice) -> np.ndarray:
        return sparse_strengths(gram[rows], target[rows], relevance[rows] > 0, settings.per_film)

    values = np.concatenate(in_threads(solved, slices(len(gram), FILMS_AT_ONCE)))
    return replace(films, quality=values[:, 0], strengths=values[:, 1:])


def _updated_prior(prior: Prior, people: Posterior, contrasts: Contrasts, links: int) -> Prior:
    """A taste is measured from that of people at large, whose liking for a film is its quality."""
    levelling = contrasts.levelling(prior.usual)
    weights, watched, noise = people.weights @ levelling, people.watched, people.noise
    typical = np.eye(len(prior.weights))[QUALITY]
    typical[GENEROSITY] = np.mean(weights[:, GENEROSITY] - watched @ prior.watching[:, GENEROSITY])
    gaps, gram = weights - typical, watched.T @ watched
    gram += np.diag(gram.diagonal() * (WATCHING_RIDGE + 100 / len(weights)) + 1e-9)
    watching = np.linalg.solve(gram, watched.T @ gaps)
    gaps = (gaps - watched @ watching) / np.sqrt(noise)[:, None]
    uncertainty = levelling.T @ people.covariance @ levelling
    covariance = gaps.T @ gaps + uncertainty + STEADYING_USERS * prior.taste_map.covariance
    covariance /= len(weights) + STEADYING_USERS
    taste_map = TasteMap.fit(covariance + LEVEL_VARIANCE * contrasts.members @ contrasts.members.T, links)
    return Prior(typical, prior.usual, watching, taste_map, float(np.exp(np.log(noise).mean())))

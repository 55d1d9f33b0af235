"""The factor model as its callers see it."""

import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError

import synthetic
from tastenet.data.dataset import assemble
from tastenet.data.movielens import read_release
from tastenet.data.ratings import Pairs, Scale
from tastenet.data.splits import Protocol, partition
from tastenet.errors import InputError
from tastenet.models import bayesian_factors
from tastenet.models.contract import Problem
from tastenet.models.factors.fitted import STRANGER, FittedFactors
from tastenet.models.factors.fitting import fit_factors
from tastenet.models.factors.periods import DAY
from tastenet.models.factors.settings import FactorSettings

QUICK = FactorSettings(rank=7, sweeps=40, burn_in=15, components=8)
LIKELIHOODS = ["ordinal", "gaussian"]


def fit(history, queries, settings, seed):
    return fit_factors(history, settings, seed).predict(queries)


def split(data):
    return partition(data, Protocol(), seed=0)


def rmse(predicted, actual):
    return np.sqrt(np.mean((predicted - actual) ** 2))


def coverage(posterior, ratings):
    """The share of ratings whose randomised PIT lies in the central 90%."""
    rows, level = np.arange(len(ratings)), np.searchsorted(posterior.levels, ratings)
    chance, upto = posterior.probabilities[rows, level], posterior.probabilities.cumsum(axis=1)[rows, level]
    return np.mean(np.abs(upto - np.random.default_rng(0).random(len(rows)) * chance - 0.5) < 0.45)


def correlation(left, right):
    return np.corrcoef(left, right)[0, 1]


@pytest.fixture(scope="module")
def simulated():
    """Continuous ratings from known parameters, in four sittings a user."""
    rng = np.random.default_rng(0)
    users, movies = 400, 240
    left, right = rng.normal(0, 0.55, (users, 3)), rng.normal(0, 0.55, (movies, 3))
    truth = {
        "user_bias": rng.normal(0, 0.4, users),
        "movie_bias": rng.normal(0, 0.5, movies),
        "user_noise": 0.45 * np.exp(rng.normal(0, 0.25, users)),
        "taste": (left - left.mean(axis=0)) @ (right - right.mean(axis=0)).T,
    }
    visit = rng.integers(0, 4, (users, movies))
    moods = rng.normal(0, 0.3, (users, 4))
    truth["sitting"] = np.take_along_axis(moods - moods.mean(axis=1, keepdims=True), visit, axis=1)
    stars = 3 + truth["user_bias"][:, None] + truth["movie_bias"] + truth["taste"] + truth["sitting"]
    stars += truth["user_noise"][:, None] * rng.standard_normal(stars.shape)
    user, movie = np.nonzero(rng.random(stars.shape) < 0.6)
    table = {"user_id": user, "movie_id": movie, "rating": stars[user, movie]}
    return pd.DataFrame(table).assign(timestamp=visit[user, movie] * 10**7), truth


@pytest.mark.parametrize("likelihood", LIKELIHOODS)
def test_recovers_known_parameters(simulated, likelihood):
    table, truth = simulated
    rating = table["rating"].round().clip(1, 5) if likelihood == "ordinal" else table["rating"].round(3)
    history, holdout = split(assemble(table.assign(rating=rating), scale=Scale(rating.min(), rating.max())))
    settings = FactorSettings(rank=5, sweeps=120, burn_in=40, components=8, likelihood=likelihood)
    model = fit_factors(history, settings, seed=0)
    posterior, estimate = model.predict(holdout), model.point_estimate()
    parts = {
        "movie_bias": (estimate.movie_bias, 0.98),
        "user_bias": (estimate.user_bias, 0.9),
        "taste": (estimate.user_factors @ estimate.movie_factors.T, 0.93),
    }
    for name, (stars, least) in parts.items():
        found, true = stars.ravel() * history.scale.star, truth[name].ravel()
        assert correlation(found, true) > least, name
        assert np.polyfit(found, true, 1)[0] == pytest.approx(1, abs=0.2), name
    sitting = sum(effects.moments(holdout)[:, 0] for effects in model.periods if effects.of_user)
    assert correlation(sitting, truth["sitting"][holdout.user, holdout.movie]) > 0.75
    assert correlation(model.users.noise[:-1] ** 0.5, truth["user_noise"]) > 0.8
    if likelihood == "ordinal":
        assert 0.88 < coverage(posterior, holdout.rating) < 0.92
    else:
        assert len(posterior.levels) == 32
        assert np.median(model.users.noise) ** 0.5 * model.response.unit == pytest.approx(0.45, rel=0.05)


def test_learns_which_users_give_half_stars(simulated):
    table, _ = simulated
    steps = 1 + table["user_id"] % 2
    history, holdout = split(
        assemble(table.assign(rating=(table["rating"].clip(1, 5) * steps).round() / steps))
    )
    posterior = fit(history, holdout.pairs(), FactorSettings(rank=7, components=8), seed=0)
    half = posterior.probabilities[:, posterior.levels % 1 > 0].sum(axis=1)
    assert half[holdout.user % 2 == 0].mean() < 0.05
    assert half[holdout.user % 2 == 1].mean() == pytest.approx(0.48, abs=0.05)


def test_one_thread_and_two_give_the_same_bits():
    script = """
import hashlib, synthetic
from tastenet.models.factors import chain, fitting, settings
chain.MIN_SHARED_RATINGS = 0
data = synthetic.dataset(n_users=300)
posterior = fitting.fit_factors(data, settings.FactorSettings(sweeps=20, burn_in=5), 3).predict(data.ratings)
print(hashlib.sha256(posterior.probabilities.tobytes()).hexdigest())
"""
    digests = set()
    for threads in "12":
        changes = {"NUMBA_NUM_THREADS": threads, "PYTHONHASHSEED": threads}
        options = {"env": os.environ | changes, "cwd": Path(__file__).parent}
        digests.add(subprocess.check_output([sys.executable, "-c", script], **options))
    assert len(digests) == 1


@pytest.mark.parametrize("likelihood", LIKELIHOODS)
def test_doubling_the_scale_doubles_the_ratings_and_keeps_the_chances(likelihood):
    ratings, movies = synthetic.tables()
    settings, posteriors = QUICK.model_copy(update={"likelihood": likelihood}), []
    for factor in (1, 2):
        data = assemble(
            ratings.assign(rating=ratings["rating"] * factor), movies, scale=Scale(factor, 5 * factor)
        )
        history, holdout = split(data)
        posteriors.append(fit(history, holdout.pairs(), settings, seed=0))
    five, ten = posteriors
    np.testing.assert_allclose(ten.mean, 2 * five.mean, atol=1e-4)
    np.testing.assert_allclose(ten.probabilities, five.probabilities, atol=1e-4)


def test_other_queries_change_nothing():
    history, holdout = split(synthetic.dataset())
    every, some = (fit(history, holdout.pairs()[rows], QUICK, seed=0) for rows in (slice(None), slice(5)))
    np.testing.assert_array_equal(every.probabilities[:5], some.probabilities)


def test_characteristics_place_films_with_no_ratings():
    data = synthetic.dataset(n_users=150, n_movies=200)
    history, holdout = data.hide(data.ratings.movie < 20)
    with_them, without = (
        fit(history, holdout.pairs(), FactorSettings(rank=15, characteristics=used), seed=0)
        for used in (True, False)
    )
    assert rmse(with_them.mean, holdout.rating) < rmse(without.mean, holdout.rating) - 0.1
    assert 0.85 < coverage(with_them, holdout.rating) < 0.95


def test_a_time_helps_only_in_a_period_with_history(simulated):
    table, _ = simulated
    history, holdout = split(assemble(table.assign(rating=table["rating"].round().clip(1, 5))))
    model = fit_factors(history, QUICK, seed=0)
    later = replace(holdout, timestamp=holdout.timestamp + 10**9)
    assert not any(effects.moments(later)[:, 0].any() for effects in model.periods)
    timed, untimed, never_timed = (
        rmse(posterior.mean, holdout.rating)
        for posterior in (
            model.predict(holdout),
            model.predict(Pairs(holdout.user, holdout.movie)),
            fit(history, holdout, QUICK.model_copy(update={"time": False}), seed=0),
        )
    )
    assert timed < untimed - 0.02
    assert untimed == pytest.approx(never_timed, abs=0.01)


def test_dates_give_no_effects_within_a_day():
    data = synthetic.dataset(n_users=30)
    dated = replace(data, ratings=replace(data.ratings, timestamp=data.ratings.timestamp // DAY * DAY))
    assert min(effects.width for effects in fit_factors(dated, QUICK, seed=0).periods) == DAY


def test_a_stored_model_predicts_the_same_and_knows_strangers(tmp_path):
    history, holdout = split(synthetic.dataset())
    model = fit_factors(history, QUICK, seed=0)
    model.save(tmp_path / "model")
    loaded = FittedFactors.load(tmp_path / "model")
    np.testing.assert_array_equal(loaded.predict(holdout).probabilities, model.predict(holdout).probabilities)
    films = np.arange(history.n_movies)
    for times in (None, np.zeros_like(films)):
        stranger = loaded.predict(Pairs(np.full_like(films, STRANGER), films, timestamp=times))
        assert correlation(stranger.mean, model.point_estimate().movie_bias) > 0.9
    nobody = loaded.predict(Pairs(np.array([STRANGER]), np.array([STRANGER])))
    assert nobody.mean[0] == pytest.approx(history.mean, abs=0.25)
    with pytest.raises(InputError, match="row numbers"):
        loaded.predict(Pairs(np.array([history.n_users]), np.array([0])))


@pytest.mark.parametrize("history_of", ["nothing", "one rating", "one user", "one level", "two levels"])
def test_degenerate_histories_give_distributions(history_of):
    data = synthetic.dataset(n_users=30)
    rows = data.ratings
    masks = {"nothing": rows.user < 0, "one rating": np.arange(len(rows)) == 0, "one user": rows.user == 0}
    masks |= {"one level": rows.rating == 4, "two levels": rows.rating >= 4}
    posterior = fit(data.keep(masks[history_of]), rows.pairs(), FactorSettings(), seed=0)
    assert (posterior.probabilities >= 0).all()
    np.testing.assert_allclose(posterior.probabilities.sum(axis=1), 1, atol=1e-5)
    if history_of in ("nothing", "one level"):
        np.testing.assert_allclose(posterior.mean, 3 if history_of == "nothing" else 4, atol=0.3)


def test_like_chances_follow_from_the_rating_distribution():
    history, holdout = split(synthetic.dataset())
    answers = {
        task: bayesian_factors.predict(Problem(task, history, holdout.pairs(), seed=0), QUICK)
        for task in bayesian_factors.TASKS
    }
    details = answers["rating"].details
    levels, chances = details.arrays["levels"], details.arrays["probabilities"].astype(float)
    assert details.facts["rank"] == QUICK.rank
    np.testing.assert_allclose(answers["rating"].values, chances @ levels, atol=1e-5)
    np.testing.assert_allclose(answers["like"].values, chances[:, 3:].sum(axis=1), atol=1e-5)
    np.testing.assert_allclose(
        answers["like_no3"].values, answers["like"].values / (1 - chances[:, 2]), atol=1e-5
    )
    gap = levels - history.user_means[holdout.user, None]
    like, dislike = (chances * (gap > 0.4001)).sum(axis=1), (chances * (gap < -0.4001)).sum(axis=1)
    np.testing.assert_allclose(answers["preference"].values, like / (like + dislike), atol=1e-5)


def test_burn_in_must_leave_a_sweep():
    with pytest.raises(ValidationError, match="must be less than sweeps"):
        FactorSettings(sweeps=10, burn_in=10)


def test_intervals_cover_real_ratings(real_data):
    data = read_release(real_data / "ml-100k.zip")
    history, holdout = partition(data, Protocol(), seed=0)
    posterior = fit(history, holdout.pairs(), FactorSettings(), seed=0)
    assert 0.88 <= coverage(posterior, holdout.rating) <= 0.92

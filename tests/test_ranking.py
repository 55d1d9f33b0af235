"""The ranking models: how good their lists are, and that the fast routes equal the plain formulas."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array, random_array

import synthetic
from tastenet.data.dataset import assemble
from tastenet.data.movielens import read_sample
from tastenet.data.splits import Protocol, partition
from tastenet.evaluation.evaluator import evaluate
from tastenet.features.labels import Labels
from tastenet.models import als, ease, item_knn, item_regression, popularity, recommender, watching
from tastenet.models.contract import NO_FILM, Problem, best_unseen
from tastenet.models.list_tuning import climb, likes
from tastenet.models.pearson import similarities
from tastenet.models.sparse_top import top_products
from tastenet.models.traits.fitting import fit_traits
from tastenet.models.traits.person import Person
from tastenet.models.traits.settings import TraitSettings


def ranking(history, **changes):
    return Problem("ranking", history, history.ratings.pairs()[:0], seed=1, **changes)


def test_on_real_ratings_every_model_beats_popularity_and_the_recommender_leads():
    history, holdout = partition(read_sample(), Protocol(min_movie_ratings=20), seed=0)
    problem = ranking(history)
    lists = {"popularity": popularity.predict(problem)}
    for model in (item_knn, als, ease, watching, recommender):
        lists[model.__name__.rpartition(".")[2]] = model.predict(problem, model.Settings())
    scores = evaluate(problem, holdout, lists)
    for name in lists.keys() - {"popularity"}:
        assert scores.advantage(name, "popularity", "ndcg@10") == 1, name
    for name in lists.keys() - {"recommender"}:
        assert scores.advantage("recommender", name, "ndcg@10") == 1, name


@pytest.mark.parametrize("model", [item_knn, als, ease, watching, recommender])
def test_long_lists_hold_distinct_unseen_films(model):
    history = synthetic.dataset()
    lists = model.predict(ranking(history, cutoff=60), model.Settings()).values
    assert lists.shape == (history.n_users, 60)
    for user, films in enumerate(lists):
        listed, seen = films[films != NO_FILM], history.ratings.movie[history.ratings.user == user]
        assert len({*listed, *seen}) == len(listed) + len(seen)
        assert (films[: len(listed)] == listed).all() and len(listed) >= 10


def test_popularity_equals_a_full_sort():
    problem = ranking(synthetic.dataset(), cutoff=45)
    history = problem.history
    counts = np.bincount(history.ratings.movie, problem.history_labels(), history.n_movies)
    score = counts - np.arange(history.n_movies) / 1000
    expected = best_unseen(history, lambda users: np.tile(score, (users.stop - users.start, 1)), 45)
    np.testing.assert_array_equal(popularity.predict(problem).values, expected)


@pytest.mark.parametrize("dense_share", [0, 1])
def test_the_regression_is_ease_by_either_route(monkeypatch, dense_share):
    monkeypatch.setattr(item_regression, "DENSE_SHARE", dense_share)
    history = synthetic.dataset()
    liked = likes(history, Labels())
    model = item_regression.regression_solver(history, [liked], max_films=100)(30)
    rows = liked.toarray().astype(float)
    inverse = np.linalg.inv(rows.T @ rows + 30 * np.eye(history.n_movies))
    expected = rows @ (np.eye(history.n_movies) - inverse / inverse.diagonal())
    expected[history.ratings.user, history.ratings.movie] = 0
    found = np.take_along_axis(expected, model.lists(history, liked, 5), axis=1)
    np.testing.assert_allclose(found.clip(0), np.sort(expected)[:, :-6:-1].clip(0), atol=1e-5)


def test_one_person_gets_the_list_that_is_scored_and_filters_reach_beyond_the_regression(tmp_path):
    history = synthetic.dataset(n_users=200, n_movies=120, density=0.2)
    fitted = watching.fit_watching(history, Labels(), 1, watching.WatchSettings(max_films=60, candidates=20))
    fitted.save(tmp_path / "model")
    model, chances = watching.WatchModel.load(tmp_path / "model"), np.linspace(0.1, 0.9, history.n_movies)
    lists = fitted.lists(history, 10, lambda users, films: chances[films])
    assert (lists != fitted.lists(history, 10)).any()
    seen = history.matrix(np.ones(len(history.ratings), bool)).toarray()
    for user in range(20):
        np.testing.assert_array_equal(model.rank(seen[[user]], chances.take, 10)[0], lists[user])
    rare = np.isin(np.arange(history.n_movies), model.regression.order[-4:])
    nobody = np.zeros_like(seen[:1])
    assert sorted(model.rank(nobody, chances.take, 5, rare)[0]) == [NO_FILM, *np.flatnonzero(rare)]
    assert (model.rank(nobody, chances.take, 5, rare & False) == NO_FILM).all()


@pytest.mark.parametrize("seed", range(3))
def test_top_products_equal_a_dense_sort(seed):
    rng = np.random.default_rng(seed)
    left, right, barred = (
        csr_array(np.ceil(3 * random_array(shape, density=0.15, rng=rng).toarray()))
        for shape in [(30, 20), (20, 25), (30, 25)]
    )
    also = rng.integers(NO_FILM, 25, (30, 3))
    columns, values = top_products(left, right, barred, 6, also)
    dense = (left @ right).toarray() * (barred.toarray() == 0)
    best = np.argsort(-dense, axis=1, kind="stable")[:, :6]
    expected = np.take_along_axis(dense, np.hstack([best, also]), axis=1)
    np.testing.assert_array_equal(columns, np.where(expected[:, :6] > 0, best, NO_FILM))
    np.testing.assert_array_equal(values, expected * (np.hstack([best, also]) != NO_FILM))


def test_correlations_among_users_with_little_overlap_are_pearsons():
    ratings, _ = synthetic.tables(n_users=300, n_movies=60, density=0.08)
    data = assemble(ratings)
    table = pd.DataFrame(data.matrix(data.ratings.rating).toarray().T).replace(0, np.nan)
    expected = table.corr(min_periods=2).to_numpy(copy=True)
    np.fill_diagonal(expected, np.nan)
    assert np.isfinite(expected).sum() > 500
    np.testing.assert_allclose(similarities(data, np.arange(data.n_users)), expected, atol=1e-5)


@pytest.mark.parametrize("peak", range(7))
def test_climbing_finds_a_single_peak(peak):
    assert climb(range(7), lambda choice: -abs(choice - peak)) == peak


def test_with_one_kind_of_rating_the_recommender_ranks_by_watching():
    history, _ = partition(synthetic.dataset(), Protocol(min_stars=4, binary=True), seed=1)
    lists = (model.predict(ranking(history), model.Settings()) for model in (recommender, watching))
    np.testing.assert_array_equal(*(prediction.values for prediction in lists))


def test_the_scored_list_is_the_one_that_a_newcomer_with_those_ratings_gets():
    history = synthetic.dataset(n_users=150)
    scored = recommender.predict(ranking(history), recommender.Settings()).values
    network = fit_traits(history, Labels(), 1, TraitSettings())
    model = watching.fit_watching(history, Labels(), 1)
    for user in range(20):
        own = history.ratings[history.ratings.user == user]
        chances = Person.of(network, own.movie, own.rating.astype(float)).chances()
        seen = np.isin(np.arange(history.n_movies), own.movie)
        np.testing.assert_array_equal(model.rank(seen[None], chances.take, 10)[0], scored[user])

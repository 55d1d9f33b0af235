"""One suite for every model in the configuration: the contract, and that no holdout rating leaks."""

from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import pytest

import fitting
import synthetic
from tastenet.data.characteristics import TagApplications
from tastenet.data.splits import random_rows
from tastenet.features import synonyms
from tastenet.models.contract import NO_FILM, Prediction
from tastenet.store import to_json

STEPS = fitting.every_step()
MODELS = [path for path in STEPS if not path.startswith("features/")]


def described_by_tags(data):
    """Each rating comes with its film's first genre as a tag, or with one that gives the rating away."""
    rows = data.ratings
    genre = data.movies["genres"].str.partition("|")[0].to_numpy()[rows.movie]
    tag = np.where(np.arange(len(rows)) % 2, genre, np.where(rows.rating > 3, "great", "awful"))
    table = pd.DataFrame({"user": rows.user, "movie": rows.movie, "tagger": rows.user, "tag": tag})
    return replace(data, description=TagApplications(table, data.n_movies, 100))


@pytest.fixture(scope="module")
def fitted(tmp_path_factory):
    """By scenario: history, holdout and every step's result. User 0 and film 0 have no history."""
    data = synthetic.dataset(n_users=80)
    hidden = random_rows(data, 0.2, 1, "test") | (data.ratings.user == 0) | (data.ratings.movie == 0)
    changed = np.where(hidden, (data.ratings.rating + 1) % 5 + 1, data.ratings.rating).astype(np.float32)
    assert (changed != data.ratings.rating)[hidden].all()
    scenarios = {
        "usual": (data, hidden),
        "again": (data, hidden),
        "changed holdout": (replace(data, ratings=replace(data.ratings, rating=changed)), hidden),
        "empty history": (data, np.ones_like(hidden)),
    }

    @cache
    def run(name):
        whole, rows = scenarios[name]
        history, holdout = described_by_tags(whole).hide(rows)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(synonyms, "embed", lambda names, _: np.eye(len(names)))
            return (
                history,
                holdout,
                fitting.fit_all(tmp_path_factory.mktemp("trial"), history, holdout, STEPS),
            )

    return run


def contents(result):
    facts = {name: value for name, value in result.facts.items() if name != "cost"}
    tables = {name: table.to_csv() for name, table in result.tables.items()}
    return (
        result.left_out,
        to_json(facts),
        tables,
        {name: array.tobytes() for name, array in result.arrays.items()},
    )


def assert_valid(path, history, holdout, result):
    values, task = Prediction.from_result(result).values, path.partition("/")[0]
    assert np.isfinite(values).all()
    if task == "ranking":
        assert values.shape == (history.n_users, 10)
        assert not (values[history.ratings.user] == history.ratings.movie[:, None]).any()
        assert all(len(set(films[films != NO_FILM])) == (films != NO_FILM).sum() for films in values)
        return
    assert len(values) == len(holdout)
    low, high = (1, 5) if task == "rating" else (0, 1)
    if STEPS[path].settings.get("clip", True):
        assert low - 1e-6 <= values.min() <= values.max() <= high + 1e-6
    if task == "preference3":
        assert values.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("path", MODELS)
def test_it_answers_for_unknown_users_and_films_within_the_scale(fitted, path):
    history, holdout, results = fitted("usual")
    assert history.user_counts[0] == history.movie_counts[0] == 0
    assert 0 in holdout.user
    assert 0 in holdout.movie
    assert_valid(path, history, holdout, results[path])


@pytest.mark.parametrize("path", MODELS)
def test_with_an_empty_history_it_answers_or_says_why_not(fitted, path):
    history, holdout, results = fitted("empty history")
    if results[path]:
        assert_valid(path, history, holdout, results[path])
    else:
        assert any(cause in results[path].left_out for cause in ("history", "characteristics"))


@pytest.mark.parametrize("path", STEPS)
def test_the_same_seed_gives_the_same_result(fitted, path):
    assert contents(fitted("usual")[2][path]) == contents(fitted("again")[2][path])


@pytest.mark.parametrize("path", STEPS)
def test_changing_every_holdout_rating_changes_nothing_but_the_leaky_audit(fitted, path):
    """This covers profiles, features, thresholds, k, probability tables and predictions."""
    unchanged = contents(fitted("usual")[2][path]) == contents(fitted("changed holdout")[2][path])
    assert unchanged != path.endswith("_leaky")

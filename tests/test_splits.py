from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import synthetic
from tastenet.data.characteristics import TagApplications
from tastenet.data.dataset import assemble
from tastenet.data.ratings import Scale
from tastenet.data.splits import Protocol, partition, random_rows
from tastenet.errors import LeftOut
from tastenet.features.labels import Labels

DATA = synthetic.dataset()
seeds = st.integers(0, 2**31 - 1)


def named(data, rows):
    return set(zip(data.users["user_id"][rows.user], data.movies["movie_id"][rows.movie], strict=True))


@given(seeds, st.booleans(), st.floats(0.1, 0.5))
def test_a_split_is_a_partition_that_ignores_row_order_and_ratings(seed, per_user, share):
    ratings, movies = synthetic.tables()
    shuffled = ratings.sample(frac=1, random_state=seed).assign(rating=lambda table: 6 - table["rating"])
    protocol = Protocol(per_user=per_user, holdout=share)
    history, holdout = partition(DATA, protocol, seed)
    assert named(history, holdout) == named(*partition(assemble(shuffled, movies), protocol, seed))
    assert not named(history, holdout) & named(history, history.ratings)
    assert len(holdout) + len(history.ratings) == len(ratings)
    assert len(holdout) / len(ratings) == pytest.approx(share, abs=0.05)
    if per_user:
        assert np.abs(np.bincount(holdout.user) - share * DATA.user_counts).max() <= 0.5 + 1e-9


@given(seeds)
def test_seeds_and_purposes_draw_apart(seed):
    first = random_rows(DATA, 0.5, seed, "a")
    for other in (random_rows(DATA, 0.5, seed, "b"), random_rows(DATA, 0.5, seed + 1, "a")):
        assert (first == other).mean() == pytest.approx(0.5, abs=0.06)


def test_the_temporal_split_has_one_cutoff_and_its_match_the_same_users():
    history, late = partition(DATA, Protocol(split="temporal", holdout=0.1), 1)
    assert history.ratings.timestamp.max() < late.timestamp.min()
    _, matched = partition(DATA, Protocol(split="random_matched", holdout=0.1), 1)
    assert (matched.user == late.user).all()
    assert matched.timestamp.min() < history.facts["cutoff"]


def test_the_core_is_iterated_and_an_empty_one_is_left_out():
    history, holdout = partition(DATA, Protocol(min_stars=4, min_user_ratings=8, min_movie_ratings=8), 1)
    whole = history.joined(holdout)
    assert min(whole.user_counts.min(), whole.movie_counts.min()) >= 8
    assert whole.ratings.rating.min() == 4
    with pytest.raises(LeftOut, match="at least 500 ratings"):
        partition(DATA, Protocol(min_user_ratings=500), 1)


@pytest.mark.parametrize(
    ("low", "high", "like", "band"),
    [(0.5, 5, 3.5, 0.4), (1, 5, 3.5, 0.4), (1, 10, 7, 0.8), (0, 100, 70, 8), (-10, 10, 2.5, 2)],
)
def test_thresholds_stretch_to_the_scale(low, high, like, band):
    scale = Scale(low, high)
    assert scale.star * Labels().band == pytest.approx(band)
    assert list(Labels().liked(np.array([like - 0.01, like], np.float32), scale)) == [False, True]


def test_the_edges_of_the_band_are_neutral():
    assert list(Labels().classes(np.array([-0.41, 3 - 3.4, 0, 4 - 3.6, 0.41]))) == [0, 1, 1, 1, 2]


@pytest.mark.parametrize(
    ("protocol", "wanted"),
    [
        (Protocol(split="temporal", per_user=True, holdout=0.25), np.floor(DATA.user_counts / 4 + 0.5)),
        (Protocol(split="leave_last_out"), np.ones(DATA.n_users)),
    ],
)
def test_each_users_latest_rows_are_held_out(protocol, wanted):
    history, holdout = partition(DATA, protocol, 1)
    assert (np.bincount(holdout.user) == wanted).all()
    last_seen = history.ratings.table().groupby("user")["timestamp"].max()
    assert (holdout.table().groupby("user")["timestamp"].min() > last_seen).all()


def test_lots_settle_equal_times_and_a_users_only_rating_stays_in_history():
    ratings, movies = synthetic.tables()
    ratings = ratings[(ratings["user_id"] > 1) | (ratings.index == 0)].assign(timestamp=5)
    history, holdout = partition(assemble(ratings, movies), Protocol(split="leave_last_out"), 1)
    assert list(holdout.user) == list(range(1, history.n_users))
    assert holdout.movie.mean() == pytest.approx(history.n_movies / 2, rel=0.25)


def test_restrictions_change_what_models_see_and_never_the_holdout():
    tags = DATA.ratings.table()[["user", "movie"]].assign(tagger=DATA.ratings.user, tag="cult")
    data = replace(DATA, description=TagApplications(tags, DATA.n_movies, 10))
    whole, holdout = partition(data, Protocol(holdout=0.1), 1)
    history, same = partition(data, Protocol(holdout=0.1, times="day", tags=False, binary=True, train=0.8), 1)
    assert (same.keys() == holdout.keys()).all()
    assert (same.timestamp == holdout.timestamp - holdout.timestamp % 86_400).all()
    assert (same.rating == np.where(holdout.rating >= 4, 5, 1)).all()
    assert (set(history.ratings.rating), set(history.ratings.timestamp % 86_400)) == ({1, 5}, {0})
    assert whole.characteristics.names == ["cult"]
    assert history.characteristics.names == DATA.characteristics.names
    assert named(history, history.ratings) < named(whole, whole.ratings)
    assert len(history.ratings) / len(DATA.ratings) == pytest.approx(0.8, abs=0.02)


def test_binary_likes_alone_are_implicit_feedback_with_no_times():
    history, holdout = partition(DATA, Protocol(min_stars=4, binary=True, times="none"), 1)
    assert history.scale.implicit
    assert history.ratings.timestamp is holdout.timestamp is None
    assert Labels().liked(holdout.rating, history.scale).all()


def test_a_split_may_leave_the_given_holdout_out_altogether():
    given = random_rows(DATA, 0.3, 5, "given")
    history, holdout = partition(replace(DATA, given_holdout=given), Protocol(without_given=True), 1)
    assert named(history, history.joined(holdout).ratings) == named(DATA, DATA.ratings[~given])


def test_study_a_drops_a_pair_with_two_ratings_where_others_keep_the_latest():
    ratings, movies = synthetic.tables()
    again = ratings[:7].assign(rating=ratings["rating"] % 5 + 1, timestamp=2_000_000_000)
    data = assemble(pd.concat([ratings, again]), movies)
    kept = [partition(data, Protocol(without_rerated=rule), 1)[0].facts["ratings"] for rule in (False, True)]
    assert kept == [len(ratings), len(ratings) - 7]

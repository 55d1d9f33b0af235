"""What the taste network learns and may say, on made-up ratings whose truth is known."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import synthetic
from tastenet.data.characteristics import TagApplications
from tastenet.data.dataset import assemble
from tastenet.data.ratings import Scale
from tastenet.features.labels import Labels
from tastenet.models.traits.contrasts import Contrasts
from tastenet.models.traits.fitting import fit_traits, people_of
from tastenet.models.traits.kernels import CompiledDesign, film_moments
from tastenet.models.traits.lexicon import may_describe
from tastenet.models.traits.people import log_odds
from tastenet.models.traits.person import Person
from tastenet.models.traits.posterior import WATCHING_ROWS, Design, Rated, posterior
from tastenet.models.traits.selection import sparse_strengths
from tastenet.models.traits.settings import TraitSettings
from tastenet.models.traits.taste_map import TasteMap
from tastenet.models.traits.vocabulary import given_labels
from tastenet.threads import in_threads


def fitted(data, **settings):
    return fit_traits(data, Labels(), 1, TraitSettings(**settings))


def tagged(data, tags):
    """Three people put each tag on each of its films."""
    rows = [(-1, film, tagger, tag) for tag, films in tags.items() for film in films for tagger in "abc"]
    table = pd.DataFrame(rows, columns=["user", "movie", "tagger", "tag"])
    return replace(data, description=TagApplications(table, data.n_movies, 100))


@pytest.fixture(scope="module")
def data():
    return synthetic.dataset(n_users=150, n_movies=300, density=0.4)


@pytest.fixture(scope="module")
def model(data):
    return fitted(data)


def test_moods_are_inferred_facts_are_not_and_junk_is_never_said(data):
    horror = np.flatnonzero(data.movies["genres"].str.contains("Horror"))
    some, few, every = horror[::2], horror[::3], range(data.n_movies)
    junk = dict.fromkeys(["dvd", "seen more than once", "imdb top 250", "masterpiece"], few)
    tags = {"creepy": some, "zombies": few, "Tom Cruise": few, "1970s": few, "owned": every, **junk}
    said = fitted(tagged(data, tags)).trait_table()
    inferred = said[said["inferred"]]
    assert set(inferred["trait"]) == {"creepy"}
    assert len(inferred) > 15
    assert inferred["movie"].isin(horror).mean() > 0.9
    assert said.loc[said["trait"].isin(["zombies", "tom cruise"]), "movie"].isin(few).all()
    assert not said["trait"].isin([*junk, "owned"]).any()
    assert (data.movies["year"][said.query("trait == '1970s'")["movie"]] // 10 == 197).all()
    assert not fitted(tagged(data, tags), infer=False).trait_table()["inferred"].any()


def test_one_meaning_is_one_trait_spelt_as_in_the_data(data):
    data = replace(data, movies=data.movies.replace({"genres": "Western"}, "Children's", regex=True))
    labels = given_labels(tagged(data, {"kids": [0], "science fiction": [1], "noir": [2], "neo-noir": [3]}))
    assert {"Children's", "Sci-Fi", "noir"} <= set(labels.names)
    assert not {"kids", "science fiction", "neo-noir"} & set(labels.names)
    assert labels.relevance[[2, 3], labels.names.index("noir")].all()


@pytest.mark.parametrize(
    ("tag", "describes"),
    [
        ("to-read", False),
        ("my favourites", False),
        ("Oscar (Best Actor)", False),
        ("dragons", True),
        ("swing", True),
    ],
)
def test_rules_sort_tags_that_no_list_names(tag, describes):
    assert may_describe(tag) == describes


def test_people_differ_on_the_planted_genres_and_not_on_decades(model):
    spread = dict(zip(model.names, model.prior.taste_map.covariance.diagonal()[2:], strict=True))
    assert min(spread[genre] for genre in synthetic.GENRES) > max(
        spread[f"{year}s"] for year in (1970, 1980, 1990)
    )


def test_with_no_labels_traits_are_named_by_examples_and_find_the_audiences():
    rng = np.random.default_rng(0)
    fan, kind = rng.integers(3, size=(200, 1)), np.arange(90) % 3
    user, film = np.nonzero(rng.random((200, 90)) < np.where(fan == kind, 0.7, 0.15))
    stars = (2.6 + 1.4 * (fan[user, 0] == kind[film]) + rng.normal(0, 0.6, len(user))).round().clip(1, 5)
    data = assemble(pd.DataFrame({"user_id": user, "movie_id": film, "rating": stars}), scale=Scale(1, 5))
    model = fitted(data)
    assert all(model.by_example)
    assert all(name.startswith("like ") for name in model.names)
    user, film = np.indices((200, 90)).reshape(2, -1)
    assert (
        (log_odds(model, people_of(model, data), user, film) > 0) == (fan[user, 0] == kind[film])
    ).mean() > 0.9
    assert fitted(data, infer=False).names == []


@pytest.mark.parametrize("count", [0, 1, 3, 60])
def test_tastes_are_the_textbook_posterior(data, model, count):
    own, prior = data.ratings[:count], model.prior
    person, rows = Person.of(model, own.movie, own.rating), model.design[own.movie]
    expected = (
        prior.weights + (rows.sum(axis=0) - count * prior.usual) / (count + WATCHING_ROWS) @ prior.watching
    )
    weighted = rows.T * model.films.reliability[own.movie]
    precision = weighted @ rows + prior.taste_map.precision
    mean = np.linalg.solve(
        precision, weighted @ (own.rating.astype(float) - model.mean) + prior.taste_map.precision @ expected
    )
    assert person.people.weights[0] == pytest.approx(mean)
    scaled = person.spread**2 / np.linalg.inv(precision).diagonal()[2:]
    assert scaled == pytest.approx(scaled[0])


def test_two_ratings_do_not_fix_the_mean(model):
    """Two fives would otherwise put a like out of reach."""
    best = np.argsort(-model.films.quality)[:2]
    person = Person.of(model, best, [5, 5])
    assert person.people.centre[0] < 4.5
    assert abs(person.chances().mean() - Person.of(model, [], []).chances().mean()) < 0.15


def test_any_scale_gives_the_same_chances(data, model):
    doubled = replace(data, ratings=replace(data.ratings, rating=2 * data.ratings.rating), scale=Scale(2, 10))
    ours, theirs = (
        log_odds(each, people_of(each, rows), data.ratings.user, data.ratings.movie)
        for each, rows in ((model, data), (fitted(doubled), doubled))
    )
    assert ours == pytest.approx(theirs, abs=1e-3)


def test_the_map_recovers_a_chain_and_keeps_to_its_links():
    chain = 0.8 ** np.abs(np.subtract.outer(np.arange(6), np.arange(6)))
    assert TasteMap.fit(chain, 5).covariance == pytest.approx(chain)
    assert np.count_nonzero(TasteMap.fit(chain, 1).links, axis=1).max() == 1


def test_a_film_keeps_its_most_useful_allowed_strengths():
    target, allowed = np.array([[-1.0, 2, -3, 0.5, 1, 9]]), np.array([[True, True, True, True, False]])
    assert sparse_strengths(np.eye(6)[None], target, allowed, 2).tolist() == [[-1, 2, 0, 0, 1, 0]]


@pytest.mark.parametrize("people", [1, 16, 37])
def test_the_compiled_algebra_agrees_with_numpys(model, people):
    rng, size = np.random.default_rng(people), model.design.shape[1]
    counts = rng.integers(0, 80, people)
    rated = Rated(rng.integers(-1, len(model.design) - 1, counts.sum()), counts)
    values, sides = rng.normal(size=counts.sum()), rng.normal(size=(people, 2, size))
    plain, compiled = (
        (
            design.summed(rated, values),
            design.scores(rated, sides[:, 0]),
            *design.solved(rated, model.prior.taste_map.precision, sides),
        )
        for design in (kind(model.design, model.films.reliability) for kind in (Design, CompiledDesign))
    )
    for expected, found in zip(plain, compiled, strict=True):
        assert found == pytest.approx(expected, abs=1e-4)


def test_draws_have_the_posteriors_covariance(data, model):
    own, copies = data.ratings[:30], 4000
    rated, stars = Rated(np.tile(own.movie, copies), np.full(copies, 30)), np.tile(own.rating, copies)
    given = (model.design, model.films.reliability, model.prior, rated, stars - model.mean)
    draws = posterior(*given, np.random.default_rng(0)).draws
    covariance = Person.of(model, own.movie, own.rating).covariance
    scale = np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))
    assert draws.T @ draws / copies / scale == pytest.approx(covariance / scale, abs=0.08)


@pytest.mark.parametrize("slots", [3, 20])
def test_a_films_moments_are_those_of_its_raters(slots):
    rng = np.random.default_rng(0)
    weights, ratings, trust = (rng.random(shape, np.float32) for shape in ((9, 2, 25), 5, 9))
    people, columns = np.int32([0, 2, 3, 7, 8]), rng.permutation(25)[None, :slots].astype(np.uint32)
    rows = weights[people][:, :, columns[0]]
    rows[:, :, 0] = np.outer(ratings, [1, 0]) - rows[:, :, 0]
    rows = (rows * trust[people, None, None]).reshape(-1, slots)
    found = film_moments(np.int32([0, 5]), columns, people, ratings, weights, trust)
    assert found[0, :slots, :slots] == pytest.approx(rows.T @ rows, abs=1e-5)


@pytest.mark.parametrize("users", [2, 17, 600])
@pytest.mark.parametrize("each", [1, 3, 12])
@pytest.mark.parametrize("infer", [True, False])
def test_any_number_of_users_and_of_ratings_can_be_fitted(users, each, infer):
    """Short histories leave no rows for calibration, and with nothing inferred there are no traits."""
    rng, user = np.random.default_rng(0), np.repeat(np.arange(users), each)
    film = np.concatenate([rng.choice(30, each, replace=False) for _ in range(users)])
    stars = 1 + np.arange(len(user)) % 5
    data = assemble(pd.DataFrame({"user_id": user, "movie_id": film, "rating": stars}), scale=Scale(1, 5))
    model, own = fitted(data, infer=infer), data.ratings[:each]
    alone = Person.of(model, own.movie, own.rating, complete=True).people.weights[0]
    assert people_of(model, data).weights[0] == pytest.approx(alone, abs=1e-4)


def pool_of(threads, _, **options):
    return ThreadPoolExecutor(threads, **options)


def test_blas_has_one_thread_in_each_of_ours_and_its_own_again_afterwards():
    def limits(_=None):
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}

    with threadpool_limits(2, "blas"):
        before = limits()
        assert in_threads(limits, range(3)) == [{1}] * 3
        assert limits() == before


def test_the_fit_has_the_same_bits_on_any_number_of_threads(data, monkeypatch):
    monkeypatch.setattr("tastenet.models.traits.posterior.PEOPLE_AT_ONCE", 50)
    monkeypatch.setattr("tastenet.models.traits.learning.FILMS_AT_ONCE", 50)
    weights = []
    for threads in (1, 3):
        monkeypatch.setattr("tastenet.threads.ThreadPoolExecutor", partial(pool_of, threads))
        weights.append(people_of(fitted(data), data).weights)
    assert np.array_equal(*weights)


def test_labels_that_share_out_the_films_are_found():
    film = np.arange(60)
    halves, thirds = np.eye(2)[film % 2], np.eye(3)[film % 3]
    partial, everywhere = np.eye(5)[film % 5][:, :4], np.ones((60, 1))
    members = Contrasts.of(np.hstack([halves, partial, everywhere, thirds]), np.full(60, 1 / 60)).members
    assert [np.flatnonzero(own[2:]).tolist() for own in members.T] == [[0, 1], [7, 8, 9]]


def test_no_one_has_a_taste_for_every_decade(data, model):
    """Left free, their shared level is a hidden factor, or the person's generosity under another name."""
    decades = [2 + place for place, name in enumerate(model.names) if name[:4].isdigit()]
    shares = data.movie_counts @ (model.design[:-1, decades] > 0)
    tastes = people_of(model, data).weights[:, decades]
    assert np.average(tastes, axis=1, weights=shares).std() < 0.3 * tastes.std()


def test_a_fact_that_nothing_supports_is_dropped(data):
    """A Western without Sci-Fi is tagged "time travel" once, among tags that three people gave it."""
    genres = data.movies["genres"]
    sci_fi = np.flatnonzero(genres.str.contains("Sci-Fi"))
    joke = np.flatnonzero(genres.str.contains("Western") & ~genres.str.contains("Sci-Fi"))[0]
    described = tagged(data, {"time travel": sci_fi[::2], "owned": range(data.n_movies)}).description
    table = pd.concat(
        [described.table, pd.DataFrame([(-1, joke, "a", "time travel")], columns=[*described.table])]
    )
    said = fitted(replace(data, description=replace(described, table=table))).trait_table()
    films = set(said.query("trait == 'time travel'")["movie"])
    assert len(films) > 10
    assert films <= set(sci_fi)

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import pairwise_distances, silhouette_score

import synthetic
from companions import CONFIG, REPORTED, run, trial_of, values_of
from tastenet.data.dataset import assemble
from tastenet.data.movielens import read_release
from tastenet.data.ratings import Pairs
from tastenet.errors import LeftOut
from tastenet.features.like_table import LikeTable
from tastenet.models import classifier
from tastenet.models.contract import NO_FILM
from tastenet.store import Result
from tastenet.study.analyses.clusters import elbow, silhouette


@pytest.fixture(scope="module")
def trial():
    return trial_of(synthetic.dataset())


@pytest.fixture(scope="module")
def one_million(real_data):
    return trial_of(read_release(real_data / "ml-1m.zip"))


def test_the_six_reported_rules_replicate(one_million):
    mined = run(one_million, "analyses/rules")
    assert (mined.itemsets, len(mined.rules)) == (10_822, 4_725)
    reported = {claim.get("measure"): claim for claim in REPORTED["studies"]["C"]["claims"]}
    six = [tuple(rule) for rule in reported["lifts"]["given"]]
    ours = mined.rules.set_index(["antecedent", "consequent"]).loc[six]
    assert list(ours["confidence"]) == pytest.approx(reported["confidences"]["reported"], abs=0.01)
    assert list(ours["lift"]) == pytest.approx(reported["lifts"]["reported"], abs=0.01)


def test_one_million_has_the_reported_features_and_leaders(one_million):
    assert len(LikeTable.of(one_million.history, {}).names) == 26
    overview = run(one_million, "analyses/overview")
    assert overview.most_rated["film"].iloc[0] == "American Beauty (1999)"
    assert overview.best_rated["film"].iloc[0] == "Seven Samurai (1954)"


def test_a_correction_replaces_one_films_genres(trial):
    plain, fixed = (LikeTable.of(trial.history, changes).movies for changes in ({}, {"2": "Noir|War"}))
    assert fixed.iloc[1][[*synthetic.GENRES, "Noir"]].loc[lambda flags: flags > 0].index.tolist() == [
        "War",
        "Noir",
    ]
    assert fixed.drop(index=1, columns="Noir").equals(plain.drop(index=1))


def test_only_the_leaky_classifiers_change_with_the_holdout(trial):
    flipped = replace(trial.holdout, rating=6 - trial.holdout.rating)
    other = replace(trial, holdout=flipped, needs={"holdout": Result(tables={"ratings": flipped.table()})})
    for model in CONFIG["models"]["like"]:
        same = np.array_equal(values_of(trial, f"like/{model}"), values_of(other, f"like/{model}"))
        assert same != model.endswith("_leaky"), model


def test_ablations_keep_all_but_what_they_remove(trial):
    forest, no_user, untuned = (
        run(trial, f"like/random_forest{end}") for end in ("", "_no_user", "_untuned")
    )
    search = forest.tables["search"]
    assert forest.facts["recipe"]["shape"] == dict(
        search.drop(columns="accuracy").loc[search["accuracy"].idxmax()]
    )
    assert set(forest.facts["features"]) - set(no_user.facts["features"]) == {"user mean", "user count"}
    assert no_user.facts["recipe"]["shape"] == forest.facts["recipe"]["shape"]
    assert untuned.facts["recipe"] == forest.facts["recipe"] | {"shape": {}}


def test_the_hybrid_agrees_with_brute_force(trial):
    data = trial.history
    lists = values_of(trial, "ranking/hybrid", neighbours=4, candidates=data.n_movies)
    recipe = classifier.recipe_of(trial.needs["like/random_forest"])
    forest = classifier.fit(trial.problem("like"), recipe, LikeTable.of(data, {}))
    grid = data.matrix(data.ratings.rating.astype(float)).toarray()
    liked, unit = (grid >= 3.5).astype(int), grid / np.linalg.norm(grid, axis=1, keepdims=True)
    together = liked.T @ liked
    is_rule = (together >= 0.05 * liked.any(axis=1).sum()) & (together >= 0.5 * np.diag(together)[:, None])
    for user in range(0, data.n_users, 5):
        cosine = unit @ unit[user]
        nearest = np.argsort(-cosine)[1:5]
        signal = cosine[nearest] @ grid[nearest]
        films = np.flatnonzero((grid[user] == 0) & ((signal > 0) | (liked[user] @ is_rule > 0)))
        chance = forest(Pairs(np.full(len(films), user), films))
        score = 0.6 * chance + 0.4 * signal[films] / signal[films].max()
        assert list(lists[user]) == list(films[np.argsort(-score, kind="stable")[:10]])
        by_signal = trial.needs["ranking/hybrid"].arrays["without_forest"][user]
        assert signal[by_signal] == pytest.approx(np.sort(signal[films])[::-1][:10])


def test_without_rules_or_neighbours_the_other_supplies_every_candidate(trial):
    lists = values_of(trial, "ranking/hybrid", rules={"support": 1})
    assert np.array_equal(values_of(trial, "ranking/hybrid_no_rules"), lists)
    assert (values_of(trial, "ranking/hybrid_no_neighbours") == NO_FILM).all()


def test_popularity_lists_the_most_liked_unseen_films(trial):
    rows = trial.history.ratings.table()
    likes = (rows["rating"] >= 3.5).groupby(rows["movie"]).sum().sort_values(ascending=False, kind="stable")
    unseen = likes.drop(rows.loc[rows["user"] == 3, "movie"])
    assert list(values_of(trial, "ranking/popularity")[3]) == list(unseen.index[:10])


def test_the_silhouette_agrees_with_scikit_learn():
    rng = np.random.default_rng(0)
    points, label = rng.normal(size=(80, 3)), np.append(rng.integers(4, size=79), 9)
    assert silhouette(pairwise_distances(points), label) == pytest.approx(silhouette_score(points, label))


def test_the_elbow_is_the_bend():
    assert elbow(np.arange(2, 8), np.array([100, 60, 20, 18, 16, 14])) == 4


def test_planted_clusters_are_found_and_named():
    ratings, movies = synthetic.tables(density=2)
    movies["genres"] = np.repeat(["War|Western", "Comedy|Romance", "Horror|Sci-Fi"], [35, 20, 15])
    ratings["rating"] = 1 + ratings["user_id"] % 5
    clusters = run(trial_of(assemble(ratings, movies)), "analyses/clusters", k=3, max_k=4, starts=3)
    table = clusters.clusters
    assert list(table["films"]) == [35, 20, 15]
    assert list(table["name"]) == ["War and Western", "Comedy and Romance", "Horror and Sci-Fi"]


def test_too_few_films_cannot_be_clustered():
    with pytest.raises(LeftOut, match="too few films"):
        run(trial_of(synthetic.dataset(n_movies=4)), "analyses/clusters")

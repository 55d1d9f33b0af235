import csv
import io
import os
import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import fans
import tastenet
from tastenet.data.movielens import read_sample
from tastenet.data.splits import random_users
from tastenet.recommend.exports import FILM_COLUMNS, Export
from tastenet.recommend.fan import Fan
from tastenet.recommend.films import Filter
from tastenet.recommend.ranking import by_taste
from tastenet.recommend.reasons import percent, whole_points
from tastenet.recommend.training import train_catalogue
from tastenet.study.pipeline.catalogue import catalogue_source

RANKS = [["--rank", "taste"], ["--rank", "watch"]]


@pytest.fixture(scope="module")
def desk(tmp_path_factory):
    return fans.trained(tmp_path_factory.mktemp("recommend"))


def ids(films):
    return [film["movie_id"] for film in films]


def share(films, genre):
    return np.mean([genre in film["genres"] for film in films])


def test_the_first_call_trains_and_prints_only_json(desk):
    advice = desk.first
    assert len(advice["matched"]) == fans.SEEN
    assert {*advice["matched"][0]} == {"movie_id", "title", "year", "rating", "given", "how"}
    assert [row["title"] for row in advice["unmatched"]] == ["Unheard Of"]
    assert len({*ids(advice["recommendations"])} - {*ids(advice["matched"])}) == 10
    assert (next(iter(advice["likes"])), next(iter(advice["dislikes"]))) == ("Horror", "Comedy")
    assert "ending in 2009" in " ".join(advice["notes"])
    assert not list(desk.folder.glob("results/**/*list*"))


def test_the_list_follows_taste_and_its_reasons_add_up(desk):
    films = desk.first["recommendations"]
    assert share(films, "Horror") >= 0.8 > 0.2 >= share(films, "Comedy")
    assert [film["chance"] for film in films] == sorted((film["chance"] for film in films), reverse=True)
    for film in desk.listed("list.txt", "--count", "60"):
        moves = sum(node["move"] for node in film["nodes"])
        assert film["base_chance"] + moves == pytest.approx(film["chance"], abs=5e-4)
    heading, *blocks = desk.run("recommend", "list.txt", "--count", "30")[1].split("\n\n")[:31]
    start = int(re.search(r"(\d+)%", heading)[1])
    for block in blocks:
        points = re.findall(r"^ +([-+]\d+) ", block, re.MULTILINE)
        assert f": {start + sum(map(int, points))}%" in block


def test_the_library_gives_the_same_list(desk):
    model = tastenet.TasteNetwork(seed=1).fit(desk.folder / "ratings.csv", items=desk.folder / "films.csv")
    own = pd.DataFrame(desk.first["matched"]).rename(columns={"movie_id": "item"})[["item", "rating"]]
    theirs, ours = model.viewer(own, more=["war"]).recommend(10), desk.listed("list.txt", "--more", "war")
    assert [*map(str, theirs["item"])] == ids(ours)
    assert theirs["chance"].tolist() == pytest.approx([film["chance"] for film in ours], abs=1e-4)


@given(st.floats(0, 1), st.lists(st.floats(-0.15, 0.15), min_size=1, max_size=6))
def test_whole_points_add_up_and_keep_their_signs(base, moves):
    total = percent(base + sum(moves)) - percent(base)
    points = whole_points(moves, total)
    assert sum(points) == total
    assert all(whole * move >= 0 for whole, move in zip(points, moves, strict=True))


def test_a_taste_is_theirs_only_with_their_films_behind_it(desk):
    films = desk.movies[: fans.SEEN][lambda films: ~films["genres"].str.contains("Western")]
    stars = dict(zip(films["title"], np.where(films["genres"].str.contains("Horror"), 5, 2), strict=True))
    desk.write("no-westerns.txt", "\n".join(f"{title}, {mark}" for title, mark in stars.items()))
    advice = desk.data("recommend", "no-westerns.txt", "--genre", "western", "--count", "60")
    genres = dict(zip(films["title"], films["genres"], strict=True))
    tastes = {taste["trait"]: taste for taste in advice["tastes"]}
    assert (tastes["Western"]["basis"], tastes["Western"]["films"]) == ("inferred", 0)
    assert "Western" not in advice["likes"] | advice["dislikes"]
    words = [node["state"] for film in advice["recommendations"] for node in film["nodes"]]
    assert {"going by your other tastes" in state for state in words if state.startswith("Western")} == {True}
    for trait in advice["likes"] | advice["dislikes"]:
        assert tastes[trait]["evidence"]
        for film in tastes[trait]["evidence"]:
            assert film["rating"] == stars[film["title"]] == (5 if trait in advice["likes"] else 2)
    assert all("Horror" in genres[film["title"]] for film in tastes["Horror"]["evidence"])


@pytest.mark.parametrize("rank", RANKS)
def test_a_film_logged_without_stars_or_misspelt_is_not_listed(desk, rank):
    first, second, *_ = desk.listed("list.txt", *rank)
    misspelt = second["title"].replace("Film", "Flim")
    desk.write_list("logged.txt", "Horror", "Comedy", first["title"], f"{misspelt}, 4")
    assert not {*ids([first, second])} & {*ids(desk.listed("logged.txt", "--count", "60", *rank))}


@pytest.mark.parametrize("rank", RANKS)
def test_filters(desk, rank):
    films = desk.listed("list.txt", "--genre", "drama", "--year", "1980-1999", *rank)
    assert share(films, "Drama") == 1
    assert all(1980 <= film["year"] <= 1999 for film in films)
    assert "It has Horror" in desk.run("recommend", "list.txt", "--genre", "horor", *rank)[2]
    assert "No unseen film" in desk.run("recommend", "list.txt", "--year", "2050", *rank)[1]


def test_stated_tastes_work_with_ratings_and_without(desk):
    films = desk.listed("--more", "war", "--less", "sci fi")
    assert share(films, "Sci-Fi") <= 0.2
    unasked, asked = (
        {film["movie_id"]: film["chance"] for film in desk.listed("--genre", "war", "--count", "60", *stated)}
        for stated in (["--less", "sci fi"], ["--more", "war", "--less", "sci fi"])
    )
    assert asked and all(asked[film] > unasked[film] for film in unasked)
    assert any("War, which you asked for more of" in reason for reason in films[0]["reasons"])
    before, after = (
        {film["movie_id"]: film for film in desk.listed("list.txt", "--count", "60", *stated)}
        for stated in ([], ["--less", "horror"])
    )
    horror = [film for film in before if "Horror" in before[film]["genres"]]
    assert all(after[film]["chance"] < before[film]["chance"] for film in horror)
    assert "Did you mean Horror" in desk.run("recommend", "--more", "horor")[2]
    assert "--more" in desk.run("recommend")[2]


def test_a_stated_taste_fills_most_of_the_list(desk):
    """Over several fits, since the last places of one list turn on how the processor rounds."""
    war, shares = desk.movies.set_index("movie_id")["genres"].str.contains("War"), []
    for seed in range(1, 8):
        model = tastenet.TasteNetwork(seed=seed).fit(desk.ratings, items=desk.movies)
        lists = (model.viewer({}, more=more, less=["sci fi"]).recommend(10) for more in (["war"], []))
        shares.append([war[films["item"]].mean() for films in lists])
    asked, unasked = np.median(shares, axis=0)
    assert asked >= 0.7 > unasked


def test_the_self_check_finds_a_taste_and_does_not_invent_one(desk):
    check = desk.first["self_check"]
    assert check["accuracy"] > 0.85 > check["baseline"]
    assert check["low"] > 0
    rng, checks = np.random.default_rng(1), []
    for _ in range(8):
        lines = (f"{title}, {rng.choice([1, 5])}" for title in desk.movies["title"][: fans.SEEN])
        desk.write("random.txt", "\n".join(lines))
        checks.append(desk.data("recommend", "random.txt")["self_check"])
    assert np.mean([check["accuracy"] for check in checks]) < 0.57


def test_two_people_get_films_that_both_would_like(desk):
    mine = desk.first["recommendations"][0]
    desk.write_list("partner.txt", "War", "Western", mine["title"])
    every = ("--count", "60")
    alone = [
        {film["movie_id"]: film["chance"] for film in desk.listed(name, *every)}
        for name in ("list.txt", "partner.txt")
    ]
    both = desk.listed("list.txt", "partner.txt", *every)
    assert mine["movie_id"] not in ids(both)
    chances = [(film["chance"], film["other"]["chance"]) for film in both]
    assert chances == [(alone[0][film], alone[1][film]) for film in ids(both)]
    assert [*map(min, chances)] == sorted(map(min, chances), reverse=True)
    assert re.search(
        r"\d% for list.txt and \d+% for partner.txt", desk.run("recommend", "list.txt", "partner.txt")[1]
    )


def test_predict_gives_the_lists_chances_and_low_ones_too(desk):
    films = desk.listed("list.txt", "--count", "60")
    best, worst = films[0], films[-1]
    advice = desk.data("predict", "list.txt", worst["title"], "Nothing", best["title"], "Film 1")
    assert worst["chance"] < 0.2
    for predicted, listed in zip(advice["predictions"], (worst, best), strict=False):
        assert predicted.items() >= (listed | {"rank": predicted["rank"]}).items()
    assert advice["predictions"][2]["your_rating"] == advice["matched"][0]["rating"]
    assert [row["title"] for row in advice["not_found"]] == ["Nothing"]
    desk.write("watchlist.txt", f"{worst['title']}\n{best['title']}\n")
    assert ids(desk.data("predict", "list.txt", "--list", "watchlist.txt")["predictions"]) == ids(
        [best, worst]
    )
    assert ids(desk.data("predict", "--more", "war", "Film 7")["predictions"]) == ["7"]


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["list.txt"], "Name a film"),
        (["list.txt", "watchlist.csv"], "--list watchlist.csv"),
        (["list.txt", "Nothing"], "No film that you named"),
        (["lost.csv", "Film 1", "--more", "war"], "lost.csv does not exist"),
    ],
)
def test_predict_explains_its_misuse(desk, words, said):
    status, _, err = desk.run("predict", *words)
    assert (status, said in err) == (1, True)


@pytest.mark.parametrize("name", ["list.txt", "folder.html"])
def test_the_profile_never_replaces_a_file_of_another_kind(desk, name):
    (desk.folder / "folder.html").mkdir(exist_ok=True)
    assert desk.run("recommend", "list.txt", "--profile", name)[0] == 1
    assert (desk.folder / "folder.html").is_dir()
    assert (desk.folder / "list.txt").read_text().startswith("Film 1")


def test_titles_stay_text(desk):
    text = desk.run("recommend", "list.txt")[1]
    assert "=1+1 </script>" in text
    assert "\x1b" not in text
    rows = list(csv.DictReader(io.StringIO(desk.run("recommend", "list.txt", "--format", "csv")[1])))
    assert [row["title"][:5] for row in rows] == ["'=1+1"] * 10


@pytest.mark.parametrize(
    ("content", "status", "said"),
    [("Film 3, 4\n", 0, "too few"), ("Nothing (1990), 4\n", 1, "None of your films"), ("", 1, "empty")],
)
def test_a_poor_list_gets_a_warning_or_one_line(desk, content, status, said):
    desk.write("poor.txt", content)
    found, out, err = desk.run("recommend", "poor.txt")
    assert found == status
    assert said in out + err
    assert len(err.splitlines()) == status


def test_a_trained_command_imports_nothing_slow(desk):
    program = (
        "import sys; from tastenet.cli import main;"
        "assert not main(['recommend', 'list.txt', '--study', 'mine', '--profile', 'me.html']);"
        "assert not main(['predict', 'list.txt', 'Film 1', '--study', 'mine']);"
        "sys.exit(' '.join({'scipy', 'numba', 'sklearn', 'pgmpy', 'snakemake'} & {*sys.modules}) or 0)"
    )
    env = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    run = subprocess.run([sys.executable, "-c", program], cwd=desk.folder, env=env, capture_output=True)
    assert run.returncode == 0, run.stderr


def test_inverting_real_peoples_ratings_changes_their_lists():
    data = read_sample()
    people = random_users(data, 1, "inverted")[:40]
    source = catalogue_source({"catalogue": {"settings": {"max_films": 10, "validation": 0}}})
    catalogue = train_catalogue(source, data.keep(~np.isin(data.ratings.user, people))).catalogue

    def top_ten(films, stars):
        rows = data.movies.iloc[films].reindex(columns=FILM_COLUMNS).assign(original_title="", rating=stars)
        export = Export("", rows, pd.DataFrame(columns=["reason"]), {}, [])
        return {*by_taste([Fan.of("", catalogue, export, (), ())], Filter(), 10)}

    own = [data.ratings[data.ratings.user == person] for person in people]
    kept = [len(top_ten(rows.movie, rows.rating) & top_ten(rows.movie, 5.5 - rows.rating)) for rows in own]
    assert np.mean(kept) <= 3

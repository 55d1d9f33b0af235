"""When a catalogue is trained, and from what."""

import shutil

import pytest

import fans
import releases
from tastenet.recommend.catalogue import Catalogue
from tastenet.store import Result
from tastenet.study.pipeline.catalogue import catalogue_source
from tastenet.study.pipeline.datasets import read_dataset

FOLDER = "results/mine/catalogue"


@pytest.fixture
def desk(tmp_path):
    return fans.trained(tmp_path)


def retrained(desk, *words):
    status, _, err = desk.run("recommend", "list.txt", *words)
    assert status == 0, err
    return "Training" in err


def test_it_is_trained_again_only_when_its_files_or_settings_change(desk):
    assert not retrained(desk)
    assert not retrained(desk, *fans.OWN)
    desk.ratings.assign(rating=6 - desk.ratings["rating"]).to_csv(desk.folder / "ratings.csv", index=False)
    assert retrained(desk)
    assert desk.listed("list.txt") != desk.first["recommendations"]
    desk.ratings.to_csv(desk.folder / "other.csv", index=False)
    other = ["--config", "ratings=other.csv", "movies=films.csv"]
    assert retrained(desk, *other)
    assert desk.listed("list.txt") == desk.first["recommendations"]
    assert retrained(desk, *other, "seed=2")
    assert not retrained(desk)


def test_bad_settings_are_refused_and_lost_files_are_not_needed(desk):
    for settings in (["ratings=nope.csv"], [*fans.OWN[1:], "bogus=1"], ["study=other"]):
        status, _, err = desk.run("recommend", "list.txt", "--config", *settings)
        assert (status, len(err.splitlines())) == (1, 1)
    (desk.folder / "ratings.csv").unlink()
    assert not retrained(desk)
    assert not retrained(desk, *fans.OWN)


def test_an_input_inside_the_catalogue_is_not_deleted(desk):
    inside = shutil.copy(desk.folder / "ratings.csv", desk.folder / FOLDER)
    assert "would delete" in desk.run("recommend", "list.txt", "--config", f"ratings={inside}")[2]
    assert (desk.folder / FOLDER / "ratings.csv").exists()


def test_ratings_that_never_differ_get_one_line(desk):
    desk.ratings.assign(rating=1).to_csv(desk.folder / "ratings.csv", index=False)
    status, _, err = desk.run("recommend", "list.txt")
    assert (status, "no liking to learn" in err) == (1, True)


@pytest.mark.parametrize("words", [[], fans.OWN])
def test_the_first_releases_catalogue_is_retrained_from_its_data_set(desk, monkeypatch, words):
    monkeypatch.chdir(desk.folder)
    source = catalogue_source({"study": "mine", "ratings": "ratings.csv", "movies": "films.csv"})
    data = read_dataset(source.source.spec)
    data.save(desk.folder / "data/processed/mine/own")
    facts = {"label": "the supplied ratings", "scale": {"low": 1, "high": 5}, "power": 0.25, "network": {}}
    Result(facts, {"movies": data.tables["movies"]}).save(desk.folder / FOLDER)
    for name in ("ratings.csv", "films.csv"):
        (desk.folder / name).unlink()
    assert desk.run("recommend", "list.txt", "--config", "ratings=nope.csv")[0] == 1
    assert retrained(desk, *words)
    assert not retrained(desk, *words)
    assert desk.data("recommend", "list.txt") == desk.first


def test_a_larger_catalogue_is_offered_only_where_it_would_help(desk):
    desk.write("recent.txt", "Film 1, 5\nA New One (2022), 4\n")
    assert "latest" not in desk.run("recommend", "recent.txt")[1]
    shutil.copytree(desk.folder / "results/mine", desk.folder / "results/sample")
    (desk.folder / "ratings.csv").unlink()  # so that the copy is taken as it is
    assert "--study latest" in desk.run("recommend", "recent.txt", study="sample")[1]
    assert "latest" not in desk.run("recommend", "list.txt", study="sample")[1]


def test_latest_is_downloaded_and_matches_by_imdb_id(tmp_path):
    desk, archive = fans.Desk(tmp_path), releases.zipped("ml-32m")
    desk.write("imdb.csv", "Const,Your Rating,Title,Title Type,Year\ntt0000503,9,Un autre titre,Film,1950\n")
    with releases.serving({"ml-32m.zip": archive}) as url:
        settings = [f"base_url={url}", f"checksums={{ml-32m: '{releases.sha256(archive)}'}}"]
        advice = desk.data("recommend", "imdb.csv", "--config", *settings, study="latest")
        (tmp_path / "data/raw/ml-32m.zip").unlink()
    assert [(film["movie_id"], film["how"]) for film in advice["matched"]] == [("3", "IMDb id")]
    assert {*Catalogue.load(tmp_path / "results/latest/catalogue").network.names} & {*releases.TAGS}
    assert desk.data("recommend", "imdb.csv", study="latest") == advice

import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import releases
import synthetic
from tastenet.data import archive, movielens
from tastenet.data.characteristics import TagApplications, merge_spellings
from tastenet.data.dataset import Dataset, assemble
from tastenet.data.download import MIRROR, download
from tastenet.data.movielens import read_genome, read_release, read_sample, read_tags, split_year
from tastenet.data.ratings import Pairs
from tastenet.data.releases import EXCERPT_FILMS
from tastenet.errors import InputError
from tastenet.store import Result

LAYOUTS = ["ml-100k", "ml-1m", "ml-10m", "ml-25m"]


def written(tmp_path, name, members=None):
    path = tmp_path / f"{name}.zip"
    path.write_bytes(releases.zipped(name, members))
    return path


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_gives_the_same_tables_zipped_or_unpacked(tmp_path, name):
    path, expected = written(tmp_path, name), synthetic.dataset()
    with zipfile.ZipFile(path) as packed:
        packed.extractall(tmp_path / "unpacked")
    for data in map(read_release, [path, tmp_path / "unpacked", *(tmp_path / "unpacked").iterdir()]):
        pd.testing.assert_frame_equal(data.ratings.table(), expected.ratings.table())
        assert list(data.movies["title"][:2]) == ["Misérables, Les", 'Die Hard: With a "Vengeance']
        assert list(data.movies["year"]) == list(expected.movies["year"])
        assert list(data.movies["genres"]) == list(expected.movies["genres"])
        assert ("age" in data.users) == (name in ("ml-100k", "ml-1m"))


def test_ratings_without_timestamps_load(tmp_path):
    members = releases.files("ml-10m") | {"ratings.dat": b"1::2::3.5\r\n2::1::5\r\n"}
    ratings = read_release(written(tmp_path, "ml-10m", members)).ratings
    assert ratings.timestamp is None
    assert list(ratings.rating) == [3.5, 5]


def test_titles_keep_their_aliases_and_may_lack_a_year():
    titles = ["Seven (a.k.a. Se7en) (1995) ", "Babylon 5", "Fawlty Towers (1975-1979)", "1984 (1956)"]
    split = split_year(pd.DataFrame({"title": titles})).fillna(0)
    assert list(split["title"]) == ["Seven (a.k.a. Se7en)", "Babylon 5", "Fawlty Towers", "1984"]
    assert list(split["year"]) == [1995, 0, 1975, 1956]


def test_the_genome_covers_its_films_and_can_be_cut(tmp_path):
    path = written(tmp_path, "ml-25m")
    data = read_release(path)
    assert read_genome(path, data).covered().sum() == data.n_movies - 3
    assert list(np.flatnonzero(read_genome(path, data, [2, 5]).covered())) == [1, 4]


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 4), st.integers(1, 2)), min_size=1), st.randoms())
def test_repeats_are_settled_and_counted_in_any_order(rows, random):
    random.shuffle(rows)
    data = assemble(pd.DataFrame(rows, columns=["user_id", "movie_id", "rating"]))
    values = {pair: {row[2] for row in rows if row[:2] == pair} for pair in {row[:2] for row in rows}}
    users, movies = data.users["user_id"][data.ratings.user], data.movies["movie_id"][data.ratings.movie]
    kept = list(zip(users.astype(int), movies.astype(int), data.ratings.rating, strict=True))
    assert kept == sorted((*pair, *seen) for pair, seen in values.items() if len(seen) == 1)
    assert len(kept) + sum(data.facts["dropped"].values()) == len(rows)


def test_spellings_merge_and_private_and_holdout_tags_go():
    assert set(merge_spellings(["Sci-Fi", "sci fi", "SCIFI", "zombies", "Zombie", "!!"]).values()) == {
        "sci-fi",
        "zombies",
    }
    rows = [(0, 0, "Sci-Fi"), (1, 0, "sci fi"), (2, 1, "scifi"), (0, 0, "my dvds"), (0, 1, "my dvds")]
    table = pd.DataFrame(rows, columns=["user", "movie", "tag"])
    tags = TagApplications(table.assign(tagger=table["user"]), 2, 10)
    assert len(tags.matrix().names) == 1
    assert tags.matrix().relevance.tolist() == [[1], [1]]
    assert tags.without(Pairs(np.array([2]), np.array([1]))).matrix().relevance.tolist() == [[1], [0]]


def test_a_tag_stays_private_when_one_other_person_copies_it():
    table = pd.DataFrame({"user": [0] * 20 + [1], "movie": [*range(20), 0], "tag": "my dvds"})
    assert TagApplications(table.assign(tagger=table["user"]), 20, 10).matrix().names == []


def test_tags_from_another_release_belong_to_no_user(tmp_path):
    data, path = read_release(written(tmp_path, "ml-1m")), written(tmp_path, "ml-10m")
    assert len(read_tags(path, data, 10, same_users=True).without(data.ratings).table) == 0
    strangers = read_tags(path, data, 10, same_users=False)
    assert len(strangers.without(data.ratings).table) == len(strangers.table) > 0


def test_a_data_set_survives_storage_and_a_later_format_is_refused(tmp_path):
    data = synthetic.dataset()
    data.to_result().save(tmp_path / "data")
    loaded = Dataset.from_result(Result.load(tmp_path / "data"))
    pd.testing.assert_frame_equal(loaded.ratings.table(), data.ratings.table())
    assert (loaded.characteristics.relevance == data.characteristics.relevance).all()
    manifest = tmp_path / "data/result.json"
    manifest.write_text(manifest.read_text().replace('"format": 1', '"format": 2'))
    with pytest.raises(InputError, match="format 2"):
        Result.load(tmp_path / "data")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (releases.zipped("ml-1m")[:2000], "truncated or damaged"),
        (b"<html>not found</html>", "truncated or damaged"),
        (releases.zipped("ml-1m", {"notes.txt": b"hello"}), "no MovieLens release"),
        (releases.zipped("ml-1m", {"ratings.dat": b"1::2::3::4\n"}), "has no movies.dat"),
        (releases.zipped("ml-1m", {"ratings.dat": b"1::2::3::4\n1::3"}), "truncated or damaged"),
    ],
    ids=["cut", "page", "other", "incomplete", "cut row"],
)
def test_a_bad_archive_is_named(tmp_path, content, message):
    (tmp_path / "ml-1m.zip").write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_release(tmp_path / "ml-1m.zip")


def test_an_archive_writes_nothing_and_is_bounded(tmp_path, monkeypatch):
    path = written(tmp_path, "ml-1m", releases.files("ml-1m") | {"../../escaped": b"x"})
    assert len(read_release(path).ratings)
    assert list(tmp_path.iterdir()) == [path]
    assert not (tmp_path.parent / "escaped").exists()
    monkeypatch.setattr(archive, "MAX_MEMBER_BYTES", 1000)
    with pytest.raises(InputError, match="larger than the limit"):
        read_release(path)


@pytest.mark.parametrize(
    ("served", "drop", "cause"),
    [
        ({"a.zip": b"right" * 99}, ["a.zip"], "dropped the connection"),
        ({"a.zip": b"wrong"}, [], "SHA-256"),
        ({}, [], "404"),
    ],
)
def test_a_failed_download_leaves_nothing_and_a_rerun_recovers(tmp_path, served, drop, cause):
    target, right = tmp_path / "a.zip", b"right" * 99
    with releases.serving(served, drop) as url, pytest.raises(InputError, match=cause) as failure:
        download(f"{url}/a.zip", target, releases.sha256(right))
    assert f"put it at {target}" in str(failure.value)
    assert list(tmp_path.iterdir()) == []
    with releases.serving({"a.zip": right}) as url:
        download(f"{url}/a.zip", target, releases.sha256(right))
    assert target.read_bytes() == right


def test_the_embedded_sample():
    data = read_sample()
    assert (len(data.ratings), data.n_users) == (100_004, 671)
    assert {"Drama", "1990s"} <= set(data.characteristics.names)


@pytest.mark.parametrize(
    ("name", "shape"),
    [
        ("ml-100k", (100_000, 943, 1682)),
        ("ml-1m", (1_000_209, 6040, 3883)),
        ("ml-latest-small", (100_836, 610, 9742)),
    ],
)
def test_real_releases(real_data, name, shape):
    data = read_release(real_data / f"{name}.zip")
    assert (len(data.ratings), data.n_users, data.n_movies) == shape
    assert data.movies["title"].str.contains("Die Hard: With a Vengeance").any()
    assert data.movies["title"].str.contains("Misérables").any()


def test_the_excerpt_has_the_films_that_would_be_cut_from_the_whole_genome(real_data):
    assert (
        sorted(pd.read_csv(real_data / "genome-excerpt/genome-scores.csv")["movieId"].unique())
        == EXCERPT_FILMS
    )


@pytest.mark.parametrize(("cut", "what"), [("u.data", "ratings"), ("u.item", "films"), ("u1.test", "in u1")])
def test_an_official_release_that_was_cut_short_is_refused(tmp_path, monkeypatch, cut, what):
    members = releases.files("ml-100k")
    members["u.item"] = members["u.item"].replace("Misérables, Les".encode("latin-1"), b"Toy Story")
    rows = members["u.data"].splitlines(keepends=True)
    rows = rows[: len(rows) // 5 * 5]
    members |= {"u.data": b"".join(rows), "u1.test": b"".join(rows[::5])}
    monkeypatch.setitem(movielens.SIZES, "ml-100k", movielens.Size(len(rows), members["u.item"].count(b"\n")))
    (folder := tmp_path / "ml-100k").mkdir()
    for name, content in members.items():
        (folder / name).write_bytes(content)
    assert len(read_release(folder).ratings) == len(rows)
    (folder / cut).write_bytes(b"".join(members[cut].splitlines(keepends=True)[:-3]))
    with pytest.raises(InputError, match=f"{what}.*official release has"):
        read_release(folder)


def test_a_release_that_is_known_to_change_needs_only_to_be_whole(tmp_path):
    target, newer = tmp_path / "ml-latest-small.zip", releases.zipped("ml-25m")
    for damaged in (b"<html>", newer[:200] + bytes(50) + newer[250:]):
        with releases.serving({"a": damaged}) as url, pytest.raises(InputError, match="Could not download"):
            download(f"{url}/a", target, "0" * 64)
    with releases.serving({"a": newer}) as url:
        download(f"{url}/a", target, "0" * 64)
    assert target.read_bytes() == newer


@pytest.mark.parametrize(("name", "mirrored"), [("ml-1m.zip", True), ("ml-25m.zip", False)])
def test_a_failed_download_names_a_mirror_that_has_the_file(tmp_path, name, mirrored):
    with releases.serving({}) as url, pytest.raises(InputError) as failure:
        download(f"{url}/{name}", tmp_path / name, "0" * 64)
    assert (f"{MIRROR}/{name}" in str(failure.value)) == mirrored

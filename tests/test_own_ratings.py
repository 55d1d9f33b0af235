"""Ratings in the shapes of public data sets, and as DataFrames."""

import json
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from own_files import CLEAN, RATED, advised, delimited, notes, parquet, rated, read, with_ratings
from tastenet.data.dataset import Dataset
from tastenet.data.own.ids import spell_id, spell_ids
from tastenet.data.own.reader import read_own, read_pairs, read_person
from tastenet.data.own.settings import ReadingSettings
from tastenet.data.ratings import Scale
from tastenet.errors import InputError

FRAME = pd.DataFrame({"user": ["Zoë", "Zoë", "bob"], "item": [1, 2, 1], "rating": [4.5, 3, 1]})


def refusal(content, **more):
    with pytest.raises(InputError) as failure:
        read(content, **more)
    return str(failure.value)


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.convert_dtypes(),
        FRAME.convert_dtypes(dtype_backend="pyarrow"),
        FRAME.astype("category"),
        FRAME.astype(object),
        FRAME.astype(str),
        FRAME.astype({"item": float}),
        FRAME.assign(item=[1, "2", 1.0], user=["Zoë", " Zoë", "bob"]),
        FRAME.assign(user=pd.Categorical(FRAME["user"], ["unused", "bob", "Zoë"])),
        FRAME.assign(extra=[{"a": 1}, {"a": 2}, None], more=[[1], [], [2]]),
        FRAME.set_axis([7, 3, 3]),
        FRAME.set_index(["user", "item"]),
        FRAME.set_index("user", drop=False),
        FRAME.set_axis(range(3), axis=1),
        FRAME.pivot(index="user", columns="item", values="rating"),
        FRAME.pivot(index="item", columns="user", values="rating"),
    ],
    ids=range(16),
)
def test_a_data_frame_is_read_as_its_file_would_be(frame):
    before = frame.copy()
    data = read(frame)
    assert (rated(data), data.n_users, data.facts["dropped"]) == (RATED, 2, {})
    pd.testing.assert_frame_equal(frame, before)
    assert data.ratings.rating.flags.writeable


def test_typed_columns_keep_their_values():
    when = pd.to_datetime(["2024-01-02 01:00:00.5", "1965-03-04 00:00:00.0"]).tz_localize("Europe/Paris")
    columns = {"user": [2**60 + 1, 2**60 + 2], "item": [123456789012.0, 5.0], "rating": [1.25, 2.75]}
    for source in (pd.DataFrame(columns | {"date": when}), parquet(columns | {"date": when})):
        data = read(source, decimal="comma")
        assert rated(data) == {(str(2**60 + 1), "123456789012"): 1.25, (str(2**60 + 2), "5"): 2.75}
        assert data.ratings.timestamp.tolist() == [1704153600, -152413200]
    assert "rounded" in refusal(pd.DataFrame(columns).astype(float))


def test_missing_values_of_a_data_frame_are_counted():
    more = pd.DataFrame({"user": [None, "bob", "bob"], "item": [1, np.nan, 2], "rating": [3, 3, np.nan]})
    for frame in (pd.concat([FRAME, more]), pd.concat([FRAME, more]).convert_dtypes()):
        data = read(frame)
        assert (rated(data), data.facts["dropped"]) == (RATED, {"no user": 1, "no film": 1, "no rating": 1})


@given(
    st.lists(st.sampled_from(["0", "1", "2", "01", "00", "+1", "-1", "0x1", "1.0"]), min_size=2, max_size=9)
)
def test_an_id_is_spelt_the_same_in_any_company(ids):
    data = read(
        delimited([["user", "item", "rating"], *([user, f"m{row}", 4] for row, user in enumerate(ids))])
    )
    assert set(data.users["user_id"]) == set(spell_ids(ids))


def test_pairs_keep_their_order_and_are_spelt_as_the_ratings_are(tmp_path):
    pairs = pd.DataFrame({"movieId": [2.0, 1.0, 2.0], "userId": ["007", 7, 7.0], "date": ["2024-01-02"] * 3})
    pairs.to_csv(tmp_path / "pairs.csv", index=False)
    for source in (pairs, str(tmp_path / "pairs.csv")):
        assert read_pairs(source).values.tolist() == [
            [*pair, 1704153600] for pair in (["007", "2"], "71", "72")
        ]
    assert [spell_id(np.float32(1)), *spell_ids("1.0"), *spell_ids(np.array([1, 2]))] == [*"1112"]
    assert read_pairs(FRAME[:0]).shape == (0, 2)
    named = FRAME.set_axis(["s", "d", "y"], axis=1)
    assert list(read_pairs(named[["d", "s"]], ReadingSettings(columns=["s", "d", "y"]))["item"]) == [*"121"]
    with pytest.raises(InputError, match="columns="):
        read_pairs(named)
    with pytest.raises(InputError, match="`pairs`, row 2: the user or the item is missing"):
        read_pairs(FRAME.assign(item=[1, None, 2]))


@pytest.mark.parametrize("as_lines", [True, False])
def test_json(as_lines):
    rows = [
        {"reviewerID": user, "asin": item, "helpful": [0, 1], "overall": value, "unixReviewTime": 1400000000}
        for (user, item), value in RATED.items()
    ]
    data = read("\n".join(map(json.dumps, rows)) if as_lines else json.dumps(rows, indent=1))
    assert (rated(data), set(data.ratings.timestamp)) == (RATED, {1400000000})


def test_the_top_most_table_of_a_zip_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("ratings.csv", CLEAN)
        archive.writestr("lists/ratings.csv", "user,item,rating\n1,1,1\n")
    assert rated(read_own(tmp_path / "a.zip")) == RATED


def test_a_matrix_with_no_ids_asks_and_the_advice_reads_it():
    matrix = "0 0 3 0 0\n0 4 0 0 0\n2 0 0 0 5\n"
    data = read(matrix, test="1 0 0 0 0\n0 0 0 0 0\n0 0 0 3 0\n", **advised(refusal(matrix), "layout"))
    assert rated(data.keep(~data.given_holdout)) == {
        ("1", "3"): 3,
        ("2", "2"): 4,
        ("3", "1"): 2,
        ("3", "5"): 5,
    }
    assert rated(data.keep(data.given_holdout)) == {("1", "1"): 1, ("3", "4"): 3}
    assert data.facts["dropped"] == {}
    assert "layout=matrix" in refusal(matrix, layout="wide")


def test_rows_grouped_under_an_id_are_refused():
    assert "heads a block of rows" in refusal(
        "1:\n101,3,2005-01-11\n102,5,2005-01-12\n2:\n101,4,2005-01-13\n"
    )


def test_an_order_that_was_guessed_is_said_with_the_setting_that_swaps_it():
    content = "1,Zoë,4.5,1400000000\n2,Zoë,3,1400000001\n1,bob,1,1400000002\n"
    data = read(content, **advised(notes(read(content)), "columns"))
    assert (rated(data), len(data.ratings.timestamp), notes(data).count("column")) == (RATED, 3, 0)


def test_columns_are_numbered_as_in_the_file_and_the_unused_are_named():
    content = "Zoë,,1,9,1005,4.5\nZoë,,2,8,1006,3\nbob,,1,9,1007,1\n"
    assert "columns=" in refusal(content)
    assert rated(read(content, columns=[1, 3, 6])) == RATED
    assert "'date_day', 'date_year'" in notes(read("user,item,rating,date_day,date_year\n1,1,4,11,2006\n"))
    assert "2 lines above the table" in notes(read("Our survey\nMay\n" + CLEAN))


@pytest.mark.parametrize("plays", [[1, 2, 40, 3000, 79228], [1, 1, 1, 2, 2, 3, 7, 19, 33]])
def test_counts_ask_and_either_answer_reads_them(plays):
    message = refusal(content := with_ratings(plays).replace("rating", "weight"))
    assert read(content, **advised(message, "columns")).scale.implicit
    assert read(content, **advised(message, "scale")).mean == pytest.approx(np.mean(plays))


@pytest.mark.parametrize(
    ("values", "scale"),
    [
        ([3, 4, 5], (1, 5)),
        ([4, 5], (1, 5)),
        ([2, 3, 4], (1, 5)),
        ([2.5, 3, 4.5], (0.5, 5)),
        ([6, 7, 9], (1, 10)),
        ([55, 70, 90], (0, 100)),
        ([0.1, 0.7], (0, 1)),
        ([8, 12, 18], (0, 20)),
        (range(1, 8), (1, 7)),
        ([1, 2, 3], (1, 3)),
    ],
)
def test_the_scale_does_not_shrink_to_the_values_seen(values, scale):
    data = read(with_ratings([*values] * 9))
    assert (data.scale.low, data.scale.high) == scale
    assert ("scale=" in notes(data)) == (scale != (min(values), max(values)))


@given(st.lists(st.tuples(*[st.integers(1, 3)] * 4), min_size=1, max_size=20))
def test_the_latest_rating_of_a_pair_counts(rows):
    rows = [(user, item, value, 10**9 + time) for user, item, value, time in [*rows, (9, 9, 5, 0)]]
    data = read(pd.DataFrame(rows, columns=["user", "item", "rating", "timestamp"]))
    latest, changed = {}, set()
    for pair in {row[:2] for row in rows}:
        own = [row[2:] for row in rows if row[:2] == pair]
        if len(last := {value for value, time in own if time == max(time for _, time in own)}) == 1:
            latest[tuple(map(str, pair))] = last.pop()
            changed |= {tuple(map(str, pair))} if len({value for value, _ in own}) > 1 else set()
    assert rated(data) == latest
    assert len(latest) + sum(data.facts["dropped"].values()) == len(rows)
    stored = Dataset.from_result(data.to_result())
    assert (set() if stored.rerated is None else set(rated(stored.keep(stored.rerated)))) == changed


def test_a_blank_time_costs_that_time_alone():
    header = "user,item,rating,date\n1,1,4,2024-01-03\n"
    data = read(header + "1,2,5,\n1,3,2,2024-01-02\n2,1,3,2020-01-01\n")
    assert data.ratings.timestamp.tolist() == [1704240000, 1704153600, 1704153600, 1577836800]
    assert "line 3" in notes(data)
    data = read(header + "1,2,5,\n1,3,2,\n")
    assert (data.ratings.timestamp, "all times" in notes(data)) == (None, True)


def test_coat_and_movietweetings_load_as_published(real_data):
    coat, tweets = real_data / "coat", real_data / "movietweetings"
    if not (coat.exists() and tweets.exists()):
        pytest.skip("Coat and MovieTweetings are not in the data folder")
    data = read_own(
        coat / "train.ascii",
        ReadingSettings(layout="matrix"),
        test=coat / "test.ascii",
        characteristics=coat / "item_features.ascii",
        characteristic_names=coat / "item_features_map.txt",
    )
    held, names = data.keep(data.given_holdout), (coat / "item_features_map.txt").read_text().split()
    assert (held.matrix(held.ratings.rating).toarray() == np.loadtxt(coat / "test.ascii")).all()
    assert len(data.ratings) + data.facts["dropped"]["also in the test file"] == 6960 + 4640
    features = pd.DataFrame(data.characteristics.relevance, columns=data.characteristics.names)
    assert (features[names].to_numpy() == np.loadtxt(coat / "item_features.ascii")).all()
    data = read_own(tweets / "ratings.dat", movies=tweets / "movies.dat")
    assert (len(data.ratings), data.n_movies, data.scale.low, data.scale.high) == (100_000, 10_506, 0, 10)
    assert data.movies.set_index("movie_id").loc["0004936"].tolist() == ["The Bank", 1915, "Comedy|Short"]


def test_a_column_named_as_a_count_is_not_taken_for_ratings():
    assert "none skips the rating" in refusal(with_ratings([1, 2, 3, 5]).replace("rating", "play_count"))


def test_empty_rows_and_columns_of_a_matrix_keep_their_numbers():
    assert rated(read(",,\n4,,2\n,,\n,,5\n", layout="matrix")) == {
        ("2", "1"): 4,
        ("2", "3"): 2,
        ("4", "3"): 5,
    }


@pytest.mark.parametrize("table", [pd.DataFrame(), FRAME[:0], FRAME[["user"]], FRAME.assign(item=None), [1]])
def test_a_data_frame_with_nothing_to_read_gets_one_line(table):
    assert "ratings" in refusal(table)


def test_the_facts_say_whether_ids_came_as_numbers():
    sources = (
        CLEAN,
        FRAME,
        FRAME.astype("category"),
        FRAME.astype({"item": str}),
        CLEAN.replace(",2,", ",02,"),
    )
    found = [read(source).facts["numeric_ids"] for source in sources]
    assert found == [{"user": False, "movie": numeric} for numeric in (True, True, True, False, False)]


def test_one_persons_ratings():
    stars, mine = Scale(1, 5), pd.DataFrame({"movieId": [1, 2, 1.0, 3], "rating": [2, 3, 5, None]})
    assert read_person(mine, stars).values.tolist() == [["2", 3], ["1", 5]]
    dated = mine.assign(date=["2024-03-01", "2024-02-01", "2024-01-01", None])
    assert read_person(dated, stars).values.tolist() == [["2", 3], ["1", 2]]
    assert read_person(mine[:0], stars).empty
    with pytest.raises(InputError, match="row 2: '8' is not on the scale of 1 to 5"):
        read_person(mine.assign(rating=[2, 8, 5, 1]), stars)
    with pytest.raises(InputError, match="several users"):
        read_person(FRAME, stars)


def test_ratings_out_of_different_tops_are_refused():
    assert "out of 5 and 10" in refusal(with_ratings(["4/5", "3/10", "5/5"]))


def test_a_pivot_table_may_number_its_films_from_zero():
    wide = FRAME.assign(item=FRAME["item"] - 1).pivot(index="user", columns="item", values="rating")
    assert rated(read(wide)) == {("Zoë", "0"): 4.5, ("Zoë", "1"): 3, ("bob", "0"): 1}

import io
import zipfile
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from own_files import CLEAN, RATED, delimited, parquet, rated, read, with_ratings, workbook
from tastenet.data.movielens import read_release
from tastenet.data.own import limits
from tastenet.data.own.reader import read_own
from tastenet.data.own.settings import ReadingSettings
from tastenet.errors import InputError

ids = st.sampled_from(
    ["007", "7", "NA", "null", "Zoë", "12345678901234567890", "12345678901234567891"]
) | st.text("abé€,;'\"<>$#1 ", min_size=1, max_size=6).map(lambda text: f"x{text}y")
tables = st.dictionaries(
    st.tuples(ids, ids), st.integers(1, 10).map(lambda half: half / 2), min_size=1, max_size=15
)


@given(
    tables,
    st.permutations(range(3)),
    st.sampled_from(",;\t|"),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.booleans(),
)
def test_text_is_read_the_same_however_it_was_saved(table, order, mark, encoding, untidy):
    spelt = {pair: str(value).replace(".", "," if untidy else ".") for pair, value in table.items()}
    rows = [["User ID", "ITEM", "Rating"], *([*pair, value] for pair, value in spelt.items())]
    rows = [[row[place] for place in order] for row in rows]
    if untidy:
        rows = [["Our ratings"], [], *rows, ["", "", ""]]
    data = read(delimited(rows, mark).encode(encoding))
    assert rated(data) == table
    assert data.facts["dropped"] == {}


@given(tables)
def test_workbooks_and_parquet_give_the_ids_that_text_gives(table):
    header, rows = ["user", "movie", "rating"], [[*pair, value] for pair, value in table.items()]
    assert rated(read(workbook(ratings=[header, *rows]))) == table
    assert rated(read(parquet(dict(zip(header, zip(*rows, strict=True), strict=True))))) == table


@given(tables, st.sampled_from(["", "NA", "?", "-"]))
def test_a_wide_table_gives_the_same_ratings(table, blank):
    table = table | {("first", "Heat"): 4, ("first", "Up"): 2}
    users, movies = (sorted({pair[side] for pair in table}) for side in (0, 1))
    rows = [[user, *(table.get((user, movie), blank) for movie in movies)] for user in users]
    data = read(delimited([["Critic", *movies], *rows]))
    assert (data.facts["layout"], rated(data)) == ("wide", table)


@given(
    st.text(',;\t"\n\r |:.-12ua', max_size=60) | st.binary(max_size=40),
    st.sampled_from(["", "user,item,rating,date\n", "user,a,b\n"]),
)
def test_any_content_gives_a_result_or_one_line(content, header):
    try:
        data = read(header.encode() + (content if isinstance(content, bytes) else content.encode()))
    except InputError as error:
        assert "\n" not in str(error)
    else:
        assert data.scale.low <= data.mean <= data.scale.high


@pytest.mark.parametrize(
    "content",
    [
        "Zoë::1::4.5::978300760\nZoë::2::3::978300761\nbob::1::1::978300762",
        "Zoë;1;4,5\rZoë;2;3\rbob;1;1\r",
        "Zoë  1 4.5\nZoë 2  3\n bob 1 1\n",
        "sep=;\n" + CLEAN.replace(",", ";"),
        'user, movie, rating\n"Zoë", "1", 4½\nZoë, 2, 3 stars\nbob, 1, 1/5\n',
        "Survey\nExported,2024\n\nwho,what,how\nZoë,1,4.5\nZoë,2,3\nbob,1,1\n",
        ",user,movie,rating\n0,Zoë,1.0,4.5\n1,Zoë,2.0,3\n2,bob,1.0,1\n",
        "user,movie,rating\nZoë,1,4.5\nuser,movie,rating\nZoë,2,3,\nbob,1,1\nTotal,4,8.5\n",
        "user,1,2\nZoë,4.5,3\nbob,1\n",
        "Film,Zoë,bob,Mean\n1,4.5,1,2.75\n2,3,,3\nAverage,3.75,1,\n",
        "Timestamp,Name,1,2,Comments\n1/2/2024,Zoë,4.5,3,nice\n1/3/2024,bob,1,Not seen,\n",
        workbook(
            cover=[["Our survey"]],
            data=[["user", "movie", "rating"], ["Zoë", 1, 4.5], ["Zoë", 2.0, 3], ["bob", "1", "1"]],
        ),
        parquet({"rating": [4.5, 3, 1], "item_id": [1.0, 2.0, 1.0], "user": ["Zoë", "Zoë", "bob"]}),
    ],
    ids=lambda content: ascii(content[:20]),
)
def test_other_ways_to_save_a_table(content):
    assert rated(read(content)) == RATED


@pytest.mark.parametrize("name", ["É", "€uro", "Ñu", "ÀÉÎÕÜ", "Œil", "l’été"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_very_short_files_are_decoded_rightly(name, encoding):
    assert list(read(f"{name},1,4\n{name},2,3\n".encode(encoding)).users["user_id"]) == [name]


def test_settings_decide_what_cannot_be_told():
    assert rated(read("a,b,c,d\n4.5,Zoë,9,1\n3,Zoë,9,2\n1,bob,9,1\n", columns=["b", 4, "a"])) == RATED
    assert read(CLEAN, columns=["user", "movie", "none"]).scale.implicit
    assert list(read("Иван,1,4\nИван,2,3".encode("cp1251"), encoding="cp1251").users["user_id"]) == ["Иван"]
    assert read("user;item;rating\n1;1;1,250\n1;2;2,750\n", decimal="comma").mean == 2
    sheets = workbook(old=[[1, 1, 5], [1, 2, 5]], new=[[1, 1, 2], [1, 2, 3]])
    assert [read(sheets, sheet=sheet).mean for sheet in (None, "new", 2)] == [5, 2.5, 2.5]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        ("user,movie,rating\n", "no rows"),
        ('{"user": 1', "JSON"),
        ("<html><table>", "a document"),
        ("movieId,title,genres\n1,Heat,Crime\n2,Up,Comedy\n", "no table of ratings"),
        ("product,price,qty\napple,1.25,30\npear,2.5,12\n", "no table of ratings"),
        ("Date,Name,Year,Letterboxd URI,Rating\n2024-01-01,Heat,1995,x,4\n", "tastenet recommend"),
        ("user,item,plays\n1,1,400\n1,2,3000\n", "columns="),
        ("user,item,rating\n1,1,good\n1,2,bad\n", "line 2: 'good'"),
        ("user,item,rating\n1,2,4\n1,3,3,5\n2,2,4\n", "line 3: there are more cells"),
        ('user,item,rating\n1,2,3\n1,"3,4\n2,2,4\n', "line 3: a quote"),
        ("user,item,rating\n1.23E+19,1,3\n", "rounded"),
        ("user;item;rating\n1;1;1,250\n1;2;2,750\n", "decimal=comma"),
        ("user,item,rating,date\n1,1,4,01/02/2024\n", r"day_first=true \(--day-first true\)"),
        ("user,Heat,Up\na,0,1\nb,1,1\n", r"missing=\[0\]"),
        (b"PAR1 cut short", "not a readable Parquet"),
        (b"PK\x03\x04 cut short", "damaged"),
    ],
)
def test_a_faulty_or_ambiguous_file_is_named(content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


STARS = [1, 2, 3, 3, 4, 4, 4, 5, 5] * 4


@pytest.mark.parametrize("codes", [[-1], [-1] * 50, [99], [-999], [-9, 99], [0] * 50])
def test_sentinels_are_dropped_and_counted(codes):
    data = read(with_ratings(STARS + codes))
    assert data.mean == pytest.approx(np.mean(STARS))
    assert data.facts["dropped"] == {f"sentinel rating of {code}": codes.count(code) for code in codes}


@pytest.mark.parametrize(
    "scale", [range(-10, 11), [-1, 0, 1], [-1, 1], range(11), range(101), [0, 1], range(-2, 3)]
)
def test_true_scales_are_kept(scale):
    data = read(with_ratings([*scale] * 3))
    assert (data.scale.low, data.scale.high, data.facts["dropped"]) == (min(scale), max(scale), {})


def test_sentinels_beside_a_signed_scale_and_in_a_grid():
    assert read(with_ratings([*range(-10, 11), 99])).facts["dropped"] == {"sentinel rating of 99": 1}
    assert read("user,A,B,C\nx,0,0,5\ny,0,4,0\nz,0,0,3\nw,0,0,0\nv,0,0,0\n").mean == 4


@pytest.mark.parametrize("odd", [[0], [55], [-2], [-2, -1] * 20])
def test_a_doubtful_value_stops_until_the_scale_is_set(odd):
    with pytest.raises(InputError, match=r"scale=\[.*--scale"):
        read(with_ratings(STARS + odd))
    assert read(with_ratings(STARS + odd), scale=[1, 5]).facts["dropped"] == {
        "rating outside the scale": len(odd)
    }
    assert len(read(with_ratings(STARS + odd), scale=[-2, 55]).ratings) == len(STARS + odd)


def test_every_row_is_kept_or_counted():
    data = read(
        CLEAN + ",1,4\nbob,,4\nbob,2,NA\nbob,3,four\nbob,1,1\nbob,4,skip\nbob,5,7\n", missing=["skip", 7]
    )
    assert rated(data) == RATED
    assert data.facts["dropped"] == {
        "no user": 1,
        "no film": 1,
        "no rating": 2,
        "unreadable rating": 1,
        "repeat of an equal rating": 1,
        "sentinel rating of 7": 1,
    }


@pytest.mark.parametrize(
    "content", ["user,item\na,x\na,y\nb,x\n", "a,x\na,y\nb,x\n", with_ratings([3, 3, 3])]
)
def test_no_ratings_or_one_value_is_implicit_feedback(content):
    data = read(content)
    assert (data.scale.implicit, len(data.ratings)) == (True, 3)


SPELLINGS = [
    "%Y-%m-%d %H:%M:%S",
    "%Y-%m-%dT%H:%M:%SZ",
    "%d/%m/%Y %H:%M",
    "%m/%d/%y %I:%M %p",
    "%d.%m.%Y %H:%M",
    "%B %d, %Y %H:%M",
    "%a, %d %b %Y %H:%M:%S +0000",
]


@given(
    st.lists(st.integers(15_000_000, 30_000_000), max_size=5), st.sampled_from([*SPELLINGS, 1, 1000, "days"])
)
def test_times_in_any_spelling(minutes, spelling):
    seconds = [1_706_700_000, *(60 * minute for minute in minutes)]  # the 31st shows where the day is
    if spelling in SPELLINGS:
        times = [datetime.fromtimestamp(second, UTC).strftime(spelling) for second in seconds]
    else:
        times = [second / 86400 + 25569 if spelling == "days" else second * spelling for second in seconds]
    rows = [[1, movie, 4, time] for movie, time in enumerate(times)]
    assert read(delimited([["user", "item", "rating", "date"], *rows])).ratings.timestamp.tolist() == seconds


def test_a_pair_in_both_files_is_only_in_the_holdout():
    data = read(CLEAN, test="movie,user,rating\n1,bob,2\n3,new,5\n4,new,-1\n")
    assert rated(data.keep(data.given_holdout)) == {("bob", "1"): 2, ("new", "3"): 5}
    assert rated(data.keep(~data.given_holdout)) == {("Zoë", "1"): 4.5, ("Zoë", "2"): 3}
    assert data.facts["dropped"] == {"also in the test file": 1, "sentinel rating of -1": 1}
    with pytest.raises(InputError, match="none is left"):
        read(CLEAN, test=CLEAN)


@pytest.mark.parametrize(
    "movies",
    [
        'movieId,title,genres\n1,"Up: A Tale, The (1995)",Action|Drama\n2,Léon (1994),(no genres listed)\n',
        "1::Up: A Tale, The (1995)::Action|Drama\n2::Léon (1994)::\n".encode("latin-1"),
        "Genre;Year;Name;ID\nAction, Drama;1995;Up: A Tale, The;1\nNA;1994;Léon;2\n",
        "id\ttitle\trelease_date\tAction\tDrama\n"
        "1\tUp: A Tale, The\t1995-03-01\t1\t1\n2\tLéon\t14/9/1994\t0\t0\n",
        parquet(
            {
                "item": [1, 2],
                "title": ["Up: A Tale, The", "Léon"],
                "year": [1995, 1994],
                "genres": [["Action", "Drama"], []],
            }
        ),
    ],
    ids=range(5),
)
def test_film_tables(movies):
    data = read(CLEAN, movies=movies)
    assert data.movies[["movie_id", "title", "year", "genres"]].values.tolist() == [
        ["1", "Up: A Tale, The", 1995, "Action|Drama"],
        ["2", "Léon", 1994, ""],
    ]
    assert data.characteristics.names == ["Action", "Drama", "1990s"]


def test_films_named_by_title_find_their_rows():
    data = read(
        "user,Heat (1995),Up\na,4,5\n", movies="id,title,genres\n1,Heat (1995),Crime\n2,Up (2009),Comedy\n"
    )
    assert data.movies["genres"].tolist() == ["Crime", "Comedy"]
    with pytest.raises(InputError, match="none of the rated films"):
        read(CLEAN, movies="id,title\n8,Heat\n")


def test_numeric_columns_are_characteristics_unless_made_from_ratings():
    own = read(
        CLEAN, movies="id,title,runtime,mean rating\n1,A,90,2.7\n3,C,100,4\n2,B,130,3\n"
    ).characteristics
    assert (own.kind, own.names, own.relevance.ravel().tolist()) == ("own", ["runtime"], [0, 1, 0.25])


@pytest.mark.parametrize(
    ("content", "relevance"),
    [
        ("movie,tag,relevance\n1,dark,0.5\n2,funny,1\n9,other,1\n", [[0.5, 0], [0, 1]]),
        ("1,dark,5\n2,funny,10\n", [[0.5, 0], [0, 1]]),
        ("film,characteristic\n1,dark\n1,funny\n2,funny\n", [[1, 1], [0, 1]]),
        ("movie,funny,dark\n1,-3,0.5\n2,7,\n", [[0.5, 0], [0, 1]]),
    ],
)
def test_characteristics_long_and_wide(content, relevance):
    own = read(CLEAN, characteristics=content).characteristics
    assert (own.kind, own.names, own.relevance.tolist()) == ("own", ["dark", "funny"], relevance)


def test_small_files_that_expand_hugely_are_refused(monkeypatch):
    monkeypatch.setitem(limits.LIMITS, "bytes", 1_000_000)
    monkeypatch.setitem(limits.LIMITS, "cells of workbook", 100_000)
    repeated = parquet({"user": ["u" * 10_000] * 200, "item": range(200), "rating": [4] * 200})
    sparse = workbook(data=[*([[]] * 50), {16_000: 4}])
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("ratings.csv", "1,1,4\n" * 200_000)
    for content in (repeated, sparse, packed.getvalue()):
        assert len(content) < 100_000
        with pytest.raises(InputError, match="more than the limit"):
            read(content)


def test_the_four_survey_files_are_one_data_set(real_data):
    first, *others = (read_own(path, ReadingSettings()) for path in sorted((real_data / "survey").iterdir()))
    assert (len(others), len(first.ratings), first.n_users, first.n_movies) == (3, 61, 16, 6)
    for other in others:
        assert (rated(other), other.scale) == (rated(first), first.scale)


def test_raw_release_files_give_the_release(real_data):
    with zipfile.ZipFile(real_data / "ml-1m.zip") as archive:
        data = read(archive.read("ml-1m/ratings.dat"), movies=archive.read("ml-1m/movies.dat"))
    release = read_release(real_data / "ml-1m.zip")
    pd.testing.assert_frame_equal(data.ratings.table(), release.ratings.table())
    pd.testing.assert_frame_equal(data.movies, release.movies, check_like=True)
    beliefs = read_own(real_data / "beliefs-excerpt/ratings.csv", ReadingSettings())
    assert (beliefs.n_users, len(beliefs.ratings.timestamp)) == (1, 100)

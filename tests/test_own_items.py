"""Tables of items, characteristics and tags in the shapes of public data sets."""

import pandas as pd
import pytest

from own_files import CLEAN, notes, read
from tastenet.data.characteristics import genres_and_decades
from tastenet.errors import InputError


def described(data):
    """Each film's characteristics."""
    own = data.characteristics
    return [{name for name, value in zip(own.names, row, strict=True) if value} for row in own.relevance]


def flags(*places):
    return "|".join("1" if place in places else "0" for place in range(19))


@pytest.mark.parametrize(
    "movies",
    [
        f"1|A (1995)|01-Jan-1995||http://a/1|{flags(1, 5)}\n2|B (1994)|01-Jan-1994||http://a/2|{flags(8)}\n",
        "item_id:token\tmovie_title:token_seq\tclass:token_seq\n1\tA\tAction Comedy\n2\tB\tDrama\n",
        "1::A::1995::PG::2 May 1995::Action, Comedy::A plot.\n2::B::1994::R::3 May 1994::Drama::Another.\n",
        "movieID\tgenre\n1\tComedy\n2\tDrama\n1\tAction\n",
        pd.DataFrame({"item": [1, 1, 2], "genres": [["Action", "Comedy"]] * 2 + [["Drama"]]}),
        pd.DataFrame(
            {"Action": [True, False], "Comedy": [1, 0], "Drama": [0, 1]}, pd.Index([1, 2], name="id")
        ),
    ],
    ids=["flags", "words", "among plots", "a row each", "lists", "typed flags"],
)
def test_genres_are_found(movies):
    data = read(CLEAN, movies=movies)
    assert data.movies["genres"].tolist() == ["Action|Comedy", "Drama"]
    assert {name for name in data.characteristics.names if name != "1990s"} == {"Action", "Comedy", "Drama"}


def test_a_setting_gives_the_columns_of_the_film_table():
    movies = "Jazz::A::1::x\nFolk::B::2::y\n"
    with pytest.raises(InputError, match="movie_columns="):
        read(CLEAN, movies=movies)
    data = read(CLEAN, movies=movies, movie_columns=[3, 2, "none", 1])
    assert data.movies[["title", "genres"]].values.tolist() == [["A", "Jazz"], ["B", "Folk"]]


@pytest.mark.parametrize(
    "name",
    ["rtAllCriticsNumFresh", "numReviews", "average_rating", "goodreads_book_id", "isbn", "rtID", "isbn13"],
)
def test_verdicts_and_ids_are_no_characteristics(name):
    data = read(CLEAN, movies=f"id,title,{name},hybrid\n1,A,70,1\n2,B,20,0\n3,C,033X,0\n")
    assert data.characteristics.names == ["hybrid"]
    assert name in notes(data)


@pytest.mark.parametrize("name", ["department", "genres"])
def test_a_column_of_text_is_a_characteristic_once(name):
    data = read(CLEAN, movies=f"id,{name},size,plot\n1,Maths,1,{'a' * 99}\n2,Law,0,b{'a' * 99}\n3,Law,0,\n")
    prefix = "department: " * (name == "department")
    assert described(data) == [{f"{prefix}Maths", "size"}, {f"{prefix}Law"}, {f"{prefix}Law"}]
    assert len(data.characteristics.beside(genres_and_decades(data.movies)).names) == 3


def test_the_type_of_a_data_frame_says_whether_digits_are_a_category():
    items = pd.DataFrame({"item": [1, 2], "floor": [3, 12]})
    assert described(read(CLEAN, movies=items)) == [set(), {"floor"}]
    assert described(read(CLEAN, movies=items.astype("category"))) == [{"floor: 3"}, {"floor: 12"}]
    banded = items.assign(floor=pd.cut(items["floor"], [0, 5, 20]))
    assert described(read(CLEAN, movies=banded)) == [{"floor: (0, 5]"}, {"floor: (5, 20]"}]


def test_a_table_of_ratings_lends_only_what_is_about_the_film():
    rows = "user,item,rating,title,mood,shelf,age\n"
    rows += "Zoë,1,4.5,A,glad,x,30\nZoë,2,3,B,sad,y,30\nbob,1,1,A,sad,x,9\n"
    assert described(read(rows, movies=rows)) == [{"shelf: x"}, {"shelf: y"}]


@pytest.mark.parametrize(
    ("movies", "cause"),
    [
        ("id\ttitle\tpublisher\n1\tA\tOne\n2\tB\tTwo\t Sons\n3\tC\tThree\n", "line 3: there are more cells"),
        ("id,title\n1,A\n2,B\n1,C\n", "line 4: the film '1' has two rows"),
        ("id,runtime\n1,90\n2,80\n1,95\n", "line 4: this film has another 'runtime'"),
    ],
)
def test_a_faulty_row_of_the_film_table_is_named(movies, cause):
    with pytest.raises(InputError, match=cause):
        read(CLEAN, movies=movies)


@pytest.mark.parametrize("ratings", [CLEAN, "user,item,rating\na,0,4\na,1,5\n"], ids=["from 1", "from 0"])
def test_a_matrix_of_characteristics_has_the_films_by_row(ratings):
    data = read(ratings, characteristics="1 0 1\n0 1 0\n", characteristic_names="red\nlong, dark\nwool\n")
    assert described(data) == [{"red", "wool"}, {"long, dark"}]
    with pytest.raises(InputError, match="Add a column of ids"):
        read(ratings, characteristics="1 0 1\n0 1 0\n1 1 0\n")


def test_ids_of_another_kind_say_how_few_rows_joined():
    data = read(CLEAN, characteristics="goodreads_book_id,tag_id,count\n2,7,50\n902,7,10\n903,9,30\n")
    assert "Only 1 joined, on 1 of 2 films" in notes(data)


TAGS = [("Zoë", 1, "Dark"), ("bob", 1, "dark"), ("ann", 2, "dark"), ("ann", 2, "mine"), ("ann", 9, "lost")]
TAG_FRAME = pd.DataFrame(TAGS, columns=["userId", "movieId", "tag"])


@pytest.mark.parametrize(
    "tables",
    [
        {"tags": TAG_FRAME},
        {"tags": TAG_FRAME.assign(timestamp=10**9).to_csv(index=False)},
        {"tags": "".join(f"{user}::{film}::{tag}::1000000000\n" for user, film, tag in TAGS)},
        {"characteristics": TAG_FRAME},
    ],
    ids=["frame", "csv", "dat", "as characteristics"],
)
def test_tags_leave_with_their_authors_holdout_ratings(tables):
    data = read(CLEAN, **tables)
    assert [{name.lower() for name in names} for names in described(data)] == [{"dark"}, {"dark"}]
    history, _ = data.hide(data.ratings.movie == 0)
    assert set(history.description.table["tagger"]) == {"ann"}


@pytest.mark.parametrize("tags", [TAG_FRAME[["movieId", "tag"]], TAG_FRAME.assign(userId="editor")])
def test_tags_with_no_authors_or_one_are_not_private(tags):
    assert "dark" in read(CLEAN, tags=tags).characteristics.names


@pytest.mark.parametrize("other", ["CAFÉ", "Café.", "Cafe\u0301", "Ｃafé"])
def test_a_label_that_is_spelt_another_way_is_the_same_label(other):
    rows = f"1,Café\n2,{other}\n3,Café\n4,C++\n5,C\n"
    films = "id,title\n" + "".join(f"{film},{film}\n" for film in range(1, 6))
    labels = [{"Café"}] * 3 + [{"C++"}, {"C"}]
    assert described(read(CLEAN, movies="id,genre\n" + rows)) == labels
    assert described(read(CLEAN, movies=films, characteristics="id,tag\n" + rows)) == labels
    assert len(read(CLEAN, movies="id,shelf\n" + rows).characteristics.names) == 3


@pytest.mark.parametrize(
    "rows",
    [
        "1;16.000\n1.000;48.000,0\n2;8.000",
        "1;16,000\n1,000;48,000.0\n2;8,000",
        "1;16 000\n1 000;48 000\n2;8000",
    ],
)
def test_thousands_marks_in_ids_and_numbers(rows):
    data = read("user,item,rating\na,1,4\na,2,3\na,1000,5\n", movies="id;budget\n" + rows)
    assert data.characteristics.relevance.ravel().tolist() == pytest.approx([0.2, 0, 1])


def test_a_relevance_is_used_whatever_its_name_but_a_mean_rating_is_not():
    data = read(CLEAN, characteristics="id,musical score,curly hair,mean_rating\n1,0.9,0,4.2\n2,0,1,3\n")
    assert described(data) == [{"musical score"}, {"curly hair"}]

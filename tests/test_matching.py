import numpy as np
import pandas as pd
import pytest

from tastenet.data.movielens import read_release, split_year
from tastenet.data.titles import display_title
from tastenet.recommend.exports import read_export
from tastenet.recommend.films import Films
from tastenet.recommend.matching import match

TITLES = [
    "Rock, The (1996)",
    "Postman, The (Postino, Il) (1994)",
    "Seven (a.k.a. Se7en) (1995)",
    "Amelie (Fabuleux destin d'Amélie Poulain, Le) (2001)",
    "Fast & Furious (2009)",
    "Godfather: Part II, The (1974)",
    "Ocean's Eleven (2001)",
    "Ocean's Eleven (1960)",
    "Star Wars: Episode V - The Empire Strikes Back (1980)",
    "Kill Bill: Vol. 2 (2004)",
    "Alien: Resurrection (1997)",
    "Crash (2003)",
    "Crash (2005)",
    "Emma (1996)",
    "Emma (1996)",
    "Gift (2015)",
    "Gift, The (2000)",
    "13 Hours (2016)",
    "Frozen (2013)",
    "Nymphomaniac: Volume I (2013)",
    "Nymphomaniac: Volume II (2013)",
    "Wonder Woman 1984 (2020)",
    "Birdman: Or (The Unexpected Virtue of Ignorance) (2014)",
    "Alien³ (1992)",
    "X-Men: First Class (2011)",
    "Edge of Tomorrow (2014)",
    "Dark Shadows (2012)",
    "Band of Brothers (2001)",
]
MOVIES = split_year(pd.DataFrame({"movie_id": [str(row) for row in range(len(TITLES))], "title": TITLES}))


@pytest.fixture
def matches(tmp_path):
    def matches(content, movies=MOVIES):
        (tmp_path / "export").write_text(content, encoding="utf-8")
        return match(read_export(tmp_path / "export"), Films.of(movies, np.arange(len(movies))))

    return matches


@pytest.mark.parametrize(
    ("given", "row"),
    [
        ("The Rock (1996)", 0),
        ("rock", 0),
        ("The Rock (1997)", 0),
        ("Il Postino (1994)", 1),
        ("Se7en 1995", 2),
        ("Amélie (2001)", 3),
        ("Le Fabuleux Destin d’Amélie Poulain", 3),
        ("Fast and Furious", 4),
        ("The Godfather 2", 5),
        ("Oceans 11 (1960)", 7),
        ("The Empire Strikes Back (1980)", 8),
        ("Star Wars: The Empire Strikes Back", 8),
        ("Kill Bill Volume Two", 9),
        ("Crash (2005)", 12),
        ("The Gift", 16),
        ("13 Hours: The Secret Soldiers of Benghazi (2016)", 17),
        ("Wonder Woman 1984", 21),
        ("Birdman (2014)", 22),
        ("Birdman or (The Unexpected Virtue of Ignorance) (2014)", 22),
        ("Alien 3", 23),
        ("X: First Class (2011)", 24),
        ("Live Die Repeat: Edge of Tomorrow (2014)", 25),
        ("Emma (1996)", 14),  # the more rated of its two rows
    ],
)
def test_other_spellings_of_a_title(matches, given, row):
    assert matches(f"{given}\t4").matched[["movie", "rating"]].values.tolist() == [[row, 4]]


@pytest.mark.parametrize(
    "given",
    [
        "The Rock (1998)",
        "A Rock (1997)",
        "The Godfather (1974)",
        "The Godfather Part III (1974)",
        "Kill Bill (2004)",
        "Kill Bill: Vol. 1 (2003)",
        "Resurrection (1997)",
        "Alien: Covenant (1997)",
        "Frozen II (2013)",
        "Frozen: The Next Winter (2014)",
        "Frozen: Behind the Scenes (2013)",
        "Wonder Woman 1984 (2021)",
    ],
)
def test_other_films_stay_unmatched(matches, given):
    found = matches(f"{given}\t4")
    assert (len(found.matched), found.unmatched[0]["candidates"]) == (0, [])


@pytest.mark.parametrize("given", ["Ocean's Eleven", "Crash (2004)", "Gift", "Nymphomaniac (2013)"])
def test_no_guess_between_two_films(matches, given):
    (row,) = matches(f"{given}\t4").unmatched
    assert (row["reason"], len(row["candidates"])) == ("ambiguous", 2)


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("Frozen,2013,Movie,", [18]),
        ("Frozen,2013,Movie,11", [18]),
        ("Frozen,2013,Movie,great", [18]),
        ("Frozzen,2013,Movie,8", [18]),
        ("Frozen: Sing-Along Special,2014,Movie,8", [18]),
        ("Frozen,2015,Movie,8", [18]),
        ("Frozen,2010,Movie,8", [18]),
        ("Frozen,2005,Movie,8", []),
        ("Crash,2004,Movie,8", [11, 12]),
        ("Emma,1996,Movie,8", [13, 14]),
        ("Band of Brothers,2001,TV Mini Series,8", [27]),
        ("Mad Men: Dark Shadows,2012,TV Episode,8", []),
    ],
)
def test_what_may_have_been_seen_cannot_be_listed(matches, line, rows):
    found = matches(f"Title,Year,Title Type,Your Rating,IMDb Rating\nThe Rock,1996,Movie,8\n{line}\n")
    listed = Films.of(MOVIES, np.arange(len(MOVIES))).unseen(found.seen)
    assert {*np.flatnonzero(~listed)} == {0, 13, *rows}  # 13 is a second row for one film


def test_a_film_goes_to_the_row_that_fits_best(matches):
    found = matches("The Rock (1996), 5\nThe Rock (1997), 1\n")
    assert (found.matched["rating"].tolist(), found.unmatched[0]["year"]) == ([5], 1997)


def test_ids_come_before_titles(matches):
    export = "Const,Title,Original Title,Year,Your Rating\ntt0000100,Fels,,1996,8\ntt0000999,Frozen,,2013,8\n"
    export += "tt0000101,Sieben,Se7en,1995,8\n"
    with_ids = MOVIES.assign(imdb_id=pd.array(np.arange(len(MOVIES)) + 100, "Int64"))
    with_ids.loc[[1, 2], "imdb_id"] = pd.NA
    found = matches(export, with_ids)
    assert found.matched[["movie", "how"]].values.tolist() == [[0, "IMDb id"], [2, "title and year"]]
    assert [row["title"] for row in found.unmatched] == ["Frozen"]
    assert 18 in found.seen  # IMDb may have given the film a new number


def test_movielens_ids_count_only_in_a_catalogue_that_uses_them(matches):
    export = "movie_id,imdb_id,tmdb_id,rating,title\n14,,,4,Emma (1996)\n0,,,3,The Rock (1996)\n"
    assert matches(export).matched["movie"].tolist() == [14, 0]
    renumbered = MOVIES.assign(movie_id=MOVIES["movie_id"].to_numpy()[::-1])
    assert matches(export, renumbered).matched[["movie", "how"]].values.tolist() == [
        [14, "title and year"],
        [0, "title and year"],
    ]


@pytest.mark.parametrize(
    ("title", "year", "shown"),
    [
        ("Rock, The", 1996, "The Rock (1996)"),
        ("Avventura, L' (Adventure, The)", 1960.0, "L'Avventura (1960)"),
        ("Crow, The: Wicked Prayer", np.nan, "The Crow: Wicked Prayer"),
        ("Good, the Bad and the Ugly, The", None, "The Good, the Bad and the Ugly"),
        ("(500) Days of Summer", 2009, "(500) Days of Summer (2009)"),
        ("I, Robot", 2004, "I, Robot (2004)"),
    ],
)
def test_display_title(title, year, shown):
    assert display_title(title, year) == shown


def test_titles_alone_find_what_imdb_ids_find(real_data):
    movies = read_release(real_data / "ml-latest-small.zip").movies
    export = read_export(real_data / "exports/imdb.csv")
    by_id, by_title = (
        set(match(export, Films.of(table, np.ones(len(table)))).matched[["given", "movie"]].itertuples(False))
        for table in (movies, movies.drop(columns=["imdb_id", "tmdb_id"]))
    )
    assert len(by_id) == movies["imdb_id"].isin(export.films["imdb_id"]).sum() == 98
    assert by_title <= by_id
    assert len(by_title) >= 96

import json
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tastenet.data.own.settings import ReadingSettings
from tastenet.errors import InputError
from tastenet.recommend.exports import read_export, read_watchlist


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    path = tmp_path_factory.mktemp("exports") / "export"

    def read(content, encoding="utf-8", **settings):
        path.write_bytes(content.encode(encoding))
        return read_export(path, ReadingSettings(**settings))

    return read


def films(export):
    return list(export.films[["title", "year", "rating"]].fillna(0).itertuples(index=False, name=None))


def test_a_diary_keeps_the_latest_rating(read):
    export = read(
        "Date,Name,Year,Letterboxd URI,Rating,Rewatch,Tags,Watched Date\n"
        "2024-01-01,Heat,1995,x,5,Yes,,2023-06-01\n"
        "2024-01-02,Heat,1995,y,3,,,2020-06-01\n"
        "2024-01-03,Heat,1995,z,,Yes,,2024-01-03\n"
        "2024-01-03,Heat,1986,z,0.5,,,2024-01-03\n"
    )
    assert (export.source, films(export)) == ("Letterboxd", [("Heat", 1995, 5), ("Heat", 1986, 0.5)])
    assert export.skipped["reason"].tolist() == ["rated again later", "unrated"]


@pytest.mark.parametrize(
    ("header", "kinds"),
    [
        (
            "Const,Title,Title Type,IMDb Rating,Your Rating,Year",
            ["Movie", "TV Movie", "TV Mini Series", "Video Game"],
        ),
        (
            "Const,Title,Title Type,IMDb Rating,Your Rating,Year",
            ["movie", "tvMovie", "tvEpisode", "videoGame"],
        ),
        (
            "const,Title,Title type,IMDb Rating,You rated,Year",
            ["Feature Film", "Documentary", "Mini-Series", "Video Game"],
        ),
    ],
)
def test_imdb_old_and_new(read, header, kinds):
    export = read(
        "\n".join(
            [header, *(f"tt000001{row},T{row},{kind},9.9,{row + 3},2000" for row, kind in enumerate(kinds))]
        )
    )
    assert (export.source, films(export)) == ("IMDb", [("T0", 2000, 1.5), ("T1", 2000, 2)])
    assert export.films["imdb_id"].tolist() == [10, 11]
    assert export.skipped["reason"].tolist() == ["television", "not a film"]


def test_movielens(read):
    export = read("movie_id,imdb_id,tmdb_id,rating,average_rating,title\n6,0113277,949,2.0,3.9,Heat (1995)\n")
    assert export.source == "movielens.org"
    assert export.films.iloc[0][["movie_id", "imdb_id", "tmdb_id", "year", "rating"]].tolist() == [
        "6",
        113277,
        949,
        1995,
        2,
    ]


TITLES = [
    "Heat",
    "Toy Story 2",
    "Rock, The",
    "Fahrenheit 9/11",
    "1917",
    "Catch-22",
    "Amélie",
    "10,000 BC",
    "3:10 to Yuma",
    "=1+1",
]
STYLES = [
    "{t} ({y}), {r}",
    "{t},{y},{r}",
    "{t};{y};{c}",
    "{t}\t{y}\t{r}",
    "{t} ({y}) {r}/5",
    "- {t} ({y}) - {ten}/10",
    '"{t}","{y}","{r}"',
    "{t} ({y}): {r} stars",
    "{t}, {r}, {y}",
    "{t} ({y}), {r}, seen twice",
]


@given(
    st.dictionaries(st.sampled_from(TITLES), st.integers(1, 10), min_size=1),
    st.sampled_from(STYLES),
    st.sampled_from(["utf-8", "utf-16", "cp1252"]),
)
def test_typed_lists_in_any_style(read, halves, style, encoding):
    halves = halves | {"Up": 10}  # so that the scale is plain
    lines = [
        style.format(t=title, y=1999, r=f"{half / 2:g}", c=f"{half / 2:g}".replace(".", ","), ten=half)
        for title, half in halves.items()
    ]
    assert films(read("\r\n".join(lines), encoding)) == [
        (title, 1999, half / 2) for title, half in halves.items()
    ]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (
            "Heat 4/5\nAlien - 9/10\nUp ★★½\nToy Story 2\n",
            [("Heat", 0, 4), ("Alien", 0, 4.5), ("Up", 0, 2.5)],
        ),
        ("Heat 4\nToy Story 2 3,5\nUp 1\n", [("Heat", 0, 4), ("Toy Story 2", 0, 3.5), ("Up", 0, 1)]),
        ("Heat,4\nToy Story 2,5\n", [("Heat", 0, 4), ("Toy Story 2", 0, 5)]),
        ("title,rating\nRock, The (1996),8\nUp,3\nHeat,-1\n", [("Rock, The", 1996, 4), ("Up", 0, 1.5)]),
        ("My list\nFilm,Score (out of 10)\nHeat,4\n", [("Heat", 0, 2)]),
        ("Heat, 3.5/4\nUp 2 out of 4\nJaws, 1\n", [("Heat", 0, 4.375), ("Up", 0, 2.5), ("Jaws", 0, 1.25)]),
        ("Heat, 5\nUp, 0\n", [("Heat", 0, 5), ("Up", 0, 0.5)]),
        ("Score, Film Name, Year\n90,Heat,1995\n0,Up,2009\n", [("Heat", 1995, 4.5), ("Up", 2009, 0.5)]),
        ("9/10 Alien\n8/10 Heat\n", [("Alien", 0, 4.5), ("Heat", 0, 4)]),
    ],
)
def test_typed_lists(read, content, expected):
    assert films(read(content)) == expected


@pytest.mark.parametrize("header", [[], ["Title", "Year", "Stars"]])
def test_a_typed_workbook(tmp_path, header):
    book = openpyxl.Workbook()
    for row in (header, ["Heat", 1995, 4.5], [1917, 2019, 3]):
        book.active.append(row)
    book.save(tmp_path / "list.xlsx")
    assert films(read_export(tmp_path / "list.xlsx")) == [("Heat", 1995, 4.5), ("1917", 2019, 3)]


def test_one_high_rating_does_not_decide_the_scale(read):
    content = "".join(f"Film {letter}, 4\n" for letter in "ABCDEFGHIJ") + "Slip, 7\n"
    with pytest.raises(InputError, match="--scale 0 10"):
        read(content)
    assert read(content, scale=[0, 10]).films["rating"].tolist() == [2] * 10 + [3.5]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "empty"),
        ("12 Angry Men\n28 Days Later\nHeat\n", "no rated film"),
        ("Date,Name,Year,Letterboxd URI\n2024-01-01,Heat,1995,x\n", "no ratings"),
        ("Book Id,Title,Author,My Rating\n1,Emma,J. Austen,4\n", "books"),
        ("Profile Name,Title Name,Rating Type,Thumbs Value\nP,Heat,thumb,2\nP,Up,thumb,1\n", "thumbs"),
        ("Who,What,Where,Mark\nme,Heat,home,2\nme,Up,home,1\n", "no column of titles"),
        ("Year,Rating\n1995,4\n", "no column of titles"),
        ("Const,Title,Title Type,Your Rating\ntt1,Heat,Elokuva,8\n", "in English"),
        ("userId,movieId,rating\n1,1,4\n2,1,3\n", "several users"),
    ],
)
def test_what_is_no_export(read, content, cause):
    with pytest.raises(InputError, match=cause):
        read(content)


@given(st.text(',;\t"\n /()-.15a★', max_size=50), st.sampled_from(["", "title,year,rating\n"]))
def test_any_text_gives_stars_or_one_line(read, content, header):
    try:
        assert read(header + content).films["rating"].between(0.5, 5).all()
    except InputError as error:
        assert "\n" not in str(error)


@pytest.mark.parametrize(
    ("marks", "tops"), [([4, 3.5, 1, 4], (4, 5)), ([6, 6, 3, 1], (6, 10)), ([18, 14, 12, 9], (20, 100))]
)
def test_bare_marks_that_fit_two_scales_are_asked_about(read, marks, tops):
    content = "".join(f"Film {letter}, {mark}\n" for letter, mark in zip("ABCD", marks, strict=True))
    with pytest.raises(InputError, match="--scale 0 {} or --scale 0 {}".format(*tops)):
        read(content)
    for top in tops:
        stars = read(content, scale=[0, top]).films["rating"].tolist()
        assert stars == pytest.approx([max(0.5, 5 * mark / top) for mark in marks])


def test_a_zero_can_be_declared_no_rating(read):
    assert "--missing 0" in " ".join(read("Heat, 5\nUp, 0\n").notes)
    export = read("Heat, 5\nUp, 0\n", missing=[0])
    assert export.skipped[["title", "reason"]].values.tolist() == [["Up", "unrated"]]


@pytest.mark.parametrize(
    ("film", "others"),
    [
        ("Téléfilm", ["Épisode télévisé", "Série télévisée", "Jeu vidéo"]),
        ("Kurzfilm", ["Fernsehepisode", "Miniserie", "Videospiel"]),
        ("Película", ["Episodio de TV", "Serie de TV", "Videojuego"]),
        ("फ़िल्म", ["टीवी एपिसोड", "टीवी सीरीज़"]),
    ],
)
def test_only_films_count_in_any_language(read, film, others):
    rows = [f"tt{row + 1},8,T{row},{kind},2000" for row, kind in enumerate([film, *others])]
    assert films(read("\n".join(["Const,Your Rating,Title,Title Type,Year", *rows]))) == [("T0", 2000, 4)]


def test_trakt(read):
    def entry(kind, title, rating):
        thing = {"title": title, "year": 1985, "ids": {"imdb": "tt0000042", "tmdb": 7}}
        return {"rated_at": "2023-05-01T08:00:00.000Z", "rating": rating, "type": kind, kind: thing}

    export = read(json.dumps([entry("movie", "Brazil", 4), entry("show", "Moonlighting", 9)], indent=1))
    assert (export.source, films(export)) == ("Trakt", [("Brazil", 1985, 2)])
    assert export.films[["imdb_id", "tmdb_id"]].values.tolist() == [[42, 7]]
    assert export.skipped["reason"].tolist() == ["television"]


def test_a_letterboxd_zip_gives_ratings_watched_films_and_the_watchlist(tmp_path):
    header = "Date,Name,Year,Letterboxd URI"
    members = {
        "ratings.csv": f"{header},Rating\n2024-01-01,Heat,1995,x,4\n",
        "watched.csv": f"{header}\n2024-01-01,Heat,1995,x\n2024-01-01,Up,2009,y\n",
        "diary.csv": f"{header},Rating\n",
        "watchlist.csv": f"{header}\n2024-01-01,Jaws,1975,z\n",
        "lists/ratings.csv": "Position,Name,Year\n1,Brazil,1985\n",
    }
    with zipfile.ZipFile(tmp_path / "me.zip", "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    export = read_export(tmp_path / "me.zip")
    assert films(export) == [("Heat", 1995, 4)]
    assert export.skipped[["title", "reason"]].values.tolist() == [["Up", "unrated"]]
    assert read_watchlist(tmp_path / "me.zip")["title"].tolist() == ["Jaws"]


@pytest.mark.parametrize(
    "content",
    [
        "Toy Story 2 (1999)\nI, Robot (2004)\n",
        "Films\n- [ ] Toy Story 2, 1999\n- [ ] I, Robot - 2004\n",
        'Date,Name,Year,Letterboxd URI\n2024-01-01,Toy Story 2,1999,x\n2024-01-01,"I, Robot",2004,y\n',
        "Position,Const,Title,Title Type,Year,Your Rating\n1,tt1,Toy Story 2,Movie,1999,\n"
        '2,tt2,"I, Robot",Movie,2004,\n',
        "Letterboxd list export v7\nDate,Name,Tags,URL,Description\n2024-01-01,Soon,,x,\n\n"
        'Position,Name,Year,URL,Description\n1,Toy Story 2,1999,x,\n2,"I, Robot",2004,y,\n',
    ],
)
def test_watchlists(tmp_path, content):
    (tmp_path / "list").write_text(content)
    listed = read_watchlist(tmp_path / "list")
    assert listed[["title", "year"]].values.tolist() == [["Toy Story 2", 1999], ["I, Robot", 2004]]

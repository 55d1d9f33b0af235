"""Users' tables, made up and saved in the usual formats."""

import csv
import io
import re
import shlex
import tempfile
from pathlib import Path

import openpyxl
import pyarrow as pa
import pyarrow.parquet as pq

from tastenet.data.own.reader import read_own
from tastenet.data.own.settings import ReadingSettings

CLEAN = "user,movie,rating\nZoë,1,4.5\nZoë,2,3\nbob,1,1\n"
RATED = {("Zoë", "1"): 4.5, ("Zoë", "2"): 3, ("bob", "1"): 1}


def read(content, **more):
    """Reads text or bytes as a file, and a DataFrame as it is. So too the other tables."""
    with tempfile.TemporaryDirectory(" own files") as folder:

        def saved(name, content):
            if not isinstance(content, str | bytes):
                return content
            Path(folder, name).write_bytes(content if isinstance(content, bytes) else content.encode())
            return Path(folder, name)

        others = ("movies", "test", "characteristics", "characteristic_names", "tags")
        tables = {name: saved(name, more.pop(name)) for name in others if name in more}
        return read_own(saved("ratings", content), ReadingSettings(**more), **tables)


def advised(message, name):
    """The setting of this name that a message gives, ready to pass to `read`."""
    words = shlex.split(re.search(rf"\(--{name.replace('_', '-')} (.*?)\)", str(message))[1])
    return {name: words[0] if name == "layout" else words}


def notes(data):
    return " ".join(data.facts["notes"])


def rated(data):
    users, movies = data.users["user_id"][data.ratings.user], data.movies["movie_id"][data.ratings.movie]
    return dict(zip(zip(users, movies, strict=True), data.ratings.rating.tolist(), strict=True))


def delimited(rows, mark=","):
    text = io.StringIO()
    csv.writer(text, delimiter=mark).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()


def parquet(columns):
    stream = io.BytesIO()
    pq.write_table(pa.table(columns), stream)
    return stream.getvalue()


def with_ratings(values):
    return delimited(
        [["user", "movie", "rating"], *([row % 7, row, value] for row, value in enumerate(values))]
    )

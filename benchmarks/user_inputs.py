"""The inputs of the stages that time what users call, as the files and tables that users have."""

from pathlib import Path

import numpy as np
import pandas as pd

from tastenet.data.characteristics import TagApplications
from tastenet.data.dataset import Dataset
from tastenet.data.movielens import read_sample
from tastenet.data.ratings import Pairs
from tastenet.data.titles import display_title

COPIES = 8
REPORT_RATINGS, REPORT_USERS, REPORT_FILMS = 2500, 100, 120
TYPED_FILMS = 30


def by_id(data: Dataset, rows: Pairs) -> pd.DataFrame:
    """Rows with the data's own ids, which are whole numbers in MovieLens."""
    table = rows.table().drop(columns="movie").assign(user=data.users["user_id"].to_numpy(int)[rows.user])
    table.insert(1, "item", data.movies["movie_id"].to_numpy(int)[rows.movie])
    return table


def write_tables(folder: Path, history: Dataset, queries: Pairs) -> None:
    """Ratings and pairs with no times, which neither side uses; the films; and any tags."""
    for name, rows in (("ratings", history.ratings), ("pairs", queries)):
        by_id(history, rows).drop(columns="timestamp", errors="ignore").to_parquet(folder / f"{name}.parquet")
    items = _films(history)
    items.to_parquet(folder / "items.parquet")
    if isinstance(history.description, TagApplications):
        tags = history.description.table
        columns = {
            "user": tags["tagger"],
            "item": items["item"].to_numpy()[tags["movie"]],
            "tag": tags["tag"],
        }
        pd.DataFrame(columns).to_parquet(folder / "tags.parquet")


def write_large_file(folder: Path, data: Dataset, *, parquet: bool) -> np.ndarray:
    """COPIES of the ratings under new user ids, in order of time. Returns their counts and mean."""
    from pyarrow import Table, csv

    once = by_id(data, data.ratings)
    table = pd.concat([once.assign(user=once["user"] + copy * once["user"].max()) for copy in range(COPIES)])
    table = table.sort_values("timestamp", kind="stable", ignore_index=True)
    for name, rows in (("ratings", table), ("first-rows", table[:: len(table) // 5000])):
        csv.write_csv(Table.from_pandas(rows, preserve_index=False), folder / f"{name}.csv")
        if parquet:
            rows.to_parquet(folder / f"{name}.parquet", index=False)
    mean = table["rating"].to_numpy().mean(dtype=float)
    return np.array([[table["user"].nunique()], [table["item"].nunique()], [len(table)], [mean]])


def write_small_files(folder: Path, seed: int) -> None:
    """From the embedded sample: a small table of ratings with its films, and one person's typed list."""
    data = read_sample()
    users, films = (np.argsort(-counts, kind="stable") for counts in (data.user_counts, data.movie_counts))
    rows = data.ratings
    rows = rows[np.isin(rows.user, users[:REPORT_USERS]) & np.isin(rows.movie, films[:REPORT_FILMS])]
    table, items = by_id(data, rows).sample(REPORT_RATINGS, random_state=seed), _films(data)
    table.to_csv(folder / "ratings.csv", index=False)
    items[items["item"].isin(table["item"])].to_csv(folder / "movies.csv", index=False)
    own = rows[rows.user == users[0]][:TYPED_FILMS]
    titles = map(display_title, items["title"].to_numpy()[own.movie], items["year"].to_numpy()[own.movie])
    typed = "".join(f"{title}, {stars:g}\n" for title, stars in zip(titles, own.rating, strict=True))
    (folder / "me.txt").write_text(typed, encoding="utf-8")


def _films(data: Dataset) -> pd.DataFrame:
    items = data.movies[["movie_id", "title", "year", "genres"]]
    return items.rename(columns={"movie_id": "item"}).astype({"item": int})

"""Small tables that several analyses show."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from tastenet.data.dataset import Dataset
from tastenet.data.titles import display_title

MOST_LEVELS = 21


def film_titles(data: Dataset, movies: Iterable[int]) -> list[str]:
    chosen = data.movies.iloc[list(movies)]
    return [display_title(title, year) for title, year in zip(chosen["title"], chosen["year"], strict=True)]


def genre_table(data: Dataset, flags: pd.DataFrame) -> pd.DataFrame:
    """Ratings and mean rating of each genre, most rated first. A film counts in each of its genres."""
    sums = np.bincount(data.ratings.movie, data.ratings.rating, data.n_movies)
    member = flags.to_numpy(float)
    table = pd.DataFrame({"name": flags.columns.astype(str), "ratings": data.movie_counts @ member})
    table["mean"] = sums @ member / table["ratings"]
    return table[table["ratings"] > 0].sort_values("ratings", ascending=False, kind="stable")


def rating_levels(rating: np.ndarray) -> pd.DataFrame:
    """How often each rating is given; a continuous scale is cut into bins."""
    level, count = np.unique(rating, return_counts=True)
    if len(level) > MOST_LEVELS:
        count, edges = np.histogram(rating, MOST_LEVELS)
        level = (edges[1:] + edges[:-1]) / 2
    return pd.DataFrame({"rating": level, "ratings": count})

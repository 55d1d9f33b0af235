"""Study C's exploration: ratings, genres, demographics, the leading films and activity over time."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd
from pydantic import Field

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import group_means
from tastenet.features.like_table import DEMOGRAPHICS, corrected_genres
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.describing import film_titles, genre_table, rating_levels
from tastenet.study.analyses.trial import Trial

LEADERS = 10


class Settings(StrictSettings):
    min_ratings: int = Field(100, ge=1)
    genre_corrections: dict[str, str] = Field(default_factory=dict)


@dataclass(frozen=True)
class Overview(Stored):
    """`groups` has the ratings and their mean for each genre, gender, age and occupation (its `kind`).

    `best_rated` is among films with `min_ratings`, and `overlap` counts the films on both lists.
    """

    mean: float
    liked: float
    min_ratings: int
    overlap: int
    most_rated: pd.DataFrame
    best_rated: pd.DataFrame
    levels: pd.DataFrame
    groups: pd.DataFrame
    months: pd.DataFrame | None


def run(trial: Trial, settings: Settings) -> Overview:
    data = trial.whole()
    rows = data.ratings
    means = group_means(rows.movie, rows.rating, data.n_movies)
    films = pd.DataFrame({"ratings": data.movie_counts, "mean": means})
    most_rated = films.nlargest(LEADERS, "ratings")
    best_rated = films[films["ratings"] >= settings.min_ratings].nlargest(LEADERS, "mean")
    groups = {"genre": genre_table(data, corrected_genres(data, settings.genre_corrections))}
    groups |= {
        name: _groups(data, name)
        for name in DEMOGRAPHICS
        if name in data.users and data.users[name].notna().any()
    }
    months = None
    if rows.timestamp is not None:
        month, count = np.unique(rows.timestamp.astype("M8[s]").astype("M8[M]"), return_counts=True)
        months = pd.DataFrame({"year": 1970 + month.astype(int) / 12, "ratings": count})
    return Overview(
        mean=data.mean,
        liked=float(trial.labels.liked(rows.rating, data.scale).mean()),
        min_ratings=settings.min_ratings,
        overlap=len(most_rated.index.intersection(best_rated.index)),
        most_rated=most_rated.assign(film=film_titles(data, most_rated.index)),
        best_rated=best_rated.assign(film=film_titles(data, best_rated.index)),
        levels=rating_levels(rows.rating),
        groups=pd.concat(groups, names=["kind"]).reset_index("kind"),
        months=months,
    )


def _groups(data: Dataset, column: str) -> pd.DataFrame:
    """Ratings and mean rating in each group. Exact ages are put in decades; 1M's are already in bands."""
    group = data.users[column]
    if column == "age" and group.nunique() > 10:
        group = group // 10 * 10
    users = pd.DataFrame({"ratings": data.user_counts, "sum": data.user_counts * data.user_means})
    table = users.groupby(group).sum()
    names = [str(value) for value in table.index]
    if column == "age":
        names = [*(f"{low:g}–{high - 1:g}" for low, high in pairwise(table.index)), f"{table.index[-1]:g}+"]
    return table[["ratings"]].assign(name=names, mean=table["sum"] / table["ratings"])

"""Study C's exploration: ratings, genres, demographics, the leading films and activity over time."""

from itertools import pairwise

import numpy as np
import pandas as pd
from pydantic import Field

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import group_means
from tastenet.features.like_table import DEMOGRAPHICS, corrected_genres
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.study.analyses.describing import film_titles, genre_table
from tastenet.study.analyses.trial import Trial

LEADERS = 10
MOST_BARS = 21


class Settings(StrictSettings):
    min_ratings: int = Field(100, ge=1)
    genre_corrections: dict[str, str] = Field(default_factory=dict)


def run(trial: Trial, settings: Settings) -> Result:
    data = trial.whole()
    rows = data.ratings
    means = group_means(rows.movie, rows.rating, data.n_movies)
    films = pd.DataFrame({"ratings": data.movie_counts, "mean": means})
    leaders = {
        "most_rated": films.nlargest(LEADERS, "ratings"),
        "best_rated": films[films["ratings"] >= settings.min_ratings].nlargest(LEADERS, "mean"),
    }
    tables = {name: table.assign(film=film_titles(data, table.index)) for name, table in leaders.items()}
    tables["levels"] = _levels(rows.rating)
    tables["genres"] = genre_table(data, corrected_genres(data, settings.genre_corrections))
    known = [name for name in DEMOGRAPHICS if name in data.users and data.users[name].notna().any()]
    tables |= {name: _groups(data, name) for name in known}
    if rows.timestamp is not None:
        month, count = np.unique(rows.timestamp.astype("M8[s]").astype("M8[M]"), return_counts=True)
        tables["months"] = pd.DataFrame({"year": 1970 + month.astype(int) / 12, "ratings": count})
    facts = {
        "mean": data.mean,
        "liked": trial.labels.liked(rows.rating, data.scale).mean(),
        "min_ratings": settings.min_ratings,
        "overlap": len(leaders["most_rated"].index.intersection(leaders["best_rated"].index)),
        "demographics": known,
        "corrections": data.movies["movie_id"].isin(settings.genre_corrections).sum(),
    }
    return Result(facts, tables)


def _levels(rating: np.ndarray) -> pd.DataFrame:
    level, count = np.unique(rating, return_counts=True)
    if len(level) > MOST_BARS:
        count, edges = np.histogram(rating, MOST_BARS)
        level = (edges[1:] + edges[:-1]) / 2
    return pd.DataFrame({"rating": level, "ratings": count})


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

"""The best and worst items, adjusted for who rated them.

The model is rating = item's level + user's generosity + noise, with both effects drawn from normal
distributions whose spreads are learned (crossed random effects). It is fitted by Gibbs sampling.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import Field

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import group_means
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.chance_table import Z95
from tastenet.study.analyses.describing import film_titles, rating_levels
from tastenet.study.analyses.trial import Trial

TAKES_IMPLICIT = True
PRIOR_VARIANCE = 0.1  # of each effect and of the noise, as a share of the ratings'; it counts as one draw


class Settings(StrictSettings):
    sweeps: int = Field(400, ge=20)


@dataclass(frozen=True)
class VarianceShares:
    items: float
    users: float
    rest: float


@dataclass(frozen=True)
class Standings(Stored):
    """`items` has each item's id, title, number of ratings and plain `mean`, best first. Its `value`, `low`
    and `high` are the rating to expect from an average user. Implicit feedback has no such columns and no
    `shares`, and its items are in order of popularity."""

    items: pd.DataFrame
    shares: VarianceShares | None
    levels: pd.DataFrame
    median_per_item: float


def run(trial: Trial, settings: Settings) -> Standings:
    data = trial.whole().compact()
    items = pd.DataFrame({"id": data.movies["movie_id"], "item": film_titles(data, range(data.n_movies))})
    items["ratings"], shares = data.movie_counts, None
    if np.ptp(data.ratings.rating):
        level, spread, shares = item_levels(data, settings.sweeps, trial.seed)
        items["mean"] = group_means(data.ratings.movie, data.ratings.rating, data.n_movies)
        for column, side in {"value": 0, "low": -Z95, "high": Z95}.items():
            items[column] = data.scale.clip(level + side * spread)
        items = items.iloc[np.argsort(-level, kind="stable")]
    else:
        items = items.sort_values("ratings", ascending=False, kind="stable")
    return Standings(
        items=items,
        shares=shares,
        levels=rating_levels(data.ratings.rating),
        median_per_item=float(np.median(data.movie_counts)),
    )


def item_levels(data: Dataset, sweeps: int, seed: int) -> tuple[np.ndarray, np.ndarray, VarianceShares]:
    """The posterior mean and standard deviation of each item's level. A quarter of sweeps is burn-in."""
    rng, rows = np.random.default_rng(seed), data.ratings
    unit = rows.rating.std(dtype=np.float64)
    rating = (rows.rating.astype(np.float64) - data.mean) / unit
    rated, user_counts, item_counts = data.matrix(np.ones(len(rows))), data.user_counts, data.movie_counts
    user_sums, item_sums = np.bincount(rows.user, rating), np.bincount(rows.movie, rating)

    def draw_variance(squares: float, size: int) -> float:
        return (max(squares, 0) + PRIOR_VARIANCE) / rng.chisquare(size + 1)

    level, centre, item_variance, user_variance, noise = np.zeros(data.n_movies), 0.0, 0.2, 0.2, 0.6
    first, second, variances = np.zeros(data.n_movies), np.zeros(data.n_movies), []
    for sweep in range(sweeps):
        precision = user_counts / noise + 1 / user_variance
        generosity = rng.normal((user_sums - rated @ level) / noise / precision, precision**-0.5)
        left = item_sums - generosity @ rated
        precision = item_counts / noise + 1 / item_variance
        expected = (left / noise + centre / item_variance) / precision
        level = rng.normal(expected, precision**-0.5)
        centre = rng.normal(level.mean(), np.sqrt(item_variance / len(level)))
        item_variance = draw_variance(np.sum((level - centre) ** 2), len(level))
        user_variance = draw_variance(generosity @ generosity, len(generosity))
        # The residuals' sum of squares, with no pass over the ratings.
        by_users = user_counts @ generosity**2 - 2 * generosity @ user_sums
        noise = draw_variance(len(rows) + by_users + item_counts @ level**2 - 2 * level @ left, len(rows))
        if sweep >= sweeps // 4:
            from_average_user = expected + generosity.mean()
            first += from_average_user
            second += from_average_user**2 + 1 / precision
            variances.append([item_variance, user_variance, noise])
    mean, typical = first / len(variances), np.median(variances, axis=0)
    spread = np.sqrt(second / len(variances) - mean**2)
    return data.mean + unit * mean, unit * spread, VarianceShares(*(typical / typical.sum()).tolist())

"""Study C's K-Means on films: the choice of K, the clusters and a map of them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from pydantic import Field

from tastenet.errors import LeftOut
from tastenet.features.like_table import corrected_genres, film_statistics
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.describing import film_titles
from tastenet.study.analyses.trial import Trial

FILMS_ON_MAP = 1200
TYPICAL_SHARE = 0.3  # a genre names a cluster if at least this share of its films has it


class Settings(StrictSettings):
    """Each K keeps the best of `starts`. At `k`, `further_starts` show how much depends on the start.

    The silhouette is that of a seeded sample of at most `silhouette_films` films.
    """

    k: int = Field(5, ge=2)
    max_k: int = Field(12, ge=2)
    starts: int = Field(10, ge=1)
    further_starts: int = Field(90, ge=0)
    silhouette_films: int = Field(4000, ge=100)
    follow: str = "Star Wars"
    genre_corrections: dict[str, str] = Field(default_factory=dict)


@dataclass(frozen=True)
class Clusters(Stored):
    """`starts` has a row for each start at `k`, the chosen one first; `by_k` has the best start at each K.

    `followed` counts the films with `follow` in their title. `map` places films on two principal
    components, which hold the share `explained` of the variance.
    """

    k: int
    films: int
    best_k: int
    elbow: int
    follow: str
    followed: int
    explained: float
    by_k: pd.DataFrame
    starts: pd.DataFrame
    map: pd.DataFrame
    clusters: pd.DataFrame


def run(trial: Trial, settings: Settings) -> Clusters:
    from sklearn.cluster import KMeans
    from sklearn.decomposition import PCA
    from sklearn.metrics import pairwise_distances
    from sklearn.preprocessing import scale

    data = trial.whole().compact()
    genres, statistics = corrected_genres(data, settings.genre_corrections), film_statistics(data)
    points = scale(np.hstack([genres, statistics]).astype(float))
    ks = range(2, min(max(settings.max_k, settings.k) + 1, len(np.unique(points.round(9), axis=0))))
    if settings.k not in ks:
        raise LeftOut(f"too few films differ from one another to make {settings.k} clusters")
    rng = np.random.default_rng(trial.seed)
    sample = rng.permutation(len(points))[: settings.silhouette_films]
    distances = pairwise_distances(points[sample]).astype(np.float32)
    followed = data.movies["title"].str.contains(settings.follow, regex=False).to_numpy()
    seeds, starts, labels = rng.integers(2**31, size=settings.starts + settings.further_starts), [], []
    for k in ks:
        for start, seed in enumerate(seeds if k == settings.k else seeds[: settings.starts]):
            fitted = KMeans(k, n_init=1, random_state=seed).fit(points)
            label = _by_size(fitted.labels_)
            labels.append(label)
            starts.append(
                {
                    "k": k,
                    "further": start >= settings.starts,
                    "inertia": fitted.inertia_,
                    "silhouette": silhouette(distances, label[sample]),
                    "sizes": np.bincount(label, minlength=k),
                    "followed_clusters": len(set(label[followed])),
                }
            )
    table = pd.DataFrame(starts).sort_values(["k", "further", "inertia"], kind="stable")
    best = table.drop_duplicates("k")
    label = labels[best.index[best["k"] == settings.k][0]]
    spread = table[~table["further"]].groupby("k")["silhouette"].agg(low="min", high="max")
    by_k = best[["k", "inertia"]].assign(value=best["silhouette"]).join(spread, on="k")

    pca, drawn = PCA(2, svd_solver="full").fit(points), sample[:FILMS_ON_MAP]
    film_map = pd.DataFrame(pca.transform(points[drawn]), columns=["x", "y"]).assign(cluster=label[drawn])
    clusters = []
    for cluster in range(label.max() + 1):
        members = np.flatnonzero(label == cluster)
        leaders = members[np.argsort(-data.movie_counts[members], kind="stable")[:2]]
        clusters.append(
            {
                "name": _name(genres.iloc[members].mean(), *points[members, -2:].mean(axis=0)),
                "films": len(members),
                "stars": statistics["film mean"].iloc[members].mean(),
                "ratings": data.movie_counts[members].mean(),
                "examples": "; ".join(film_titles(data, leaders)),
            }
        )
    return Clusters(
        k=settings.k,
        films=data.n_movies,
        best_k=int(by_k.loc[by_k["value"].idxmax(), "k"]),
        elbow=elbow(by_k["k"].to_numpy(), by_k["inertia"].to_numpy()),
        follow=settings.follow,
        followed=int(followed.sum()),
        explained=float(pca.explained_variance_ratio_.sum()),
        by_k=by_k,
        starts=table[table["k"] == settings.k],
        map=film_map,
        clusters=pd.DataFrame(clusters),
    )


def silhouette(distances: np.ndarray, label: np.ndarray) -> float:
    """The mean of (b - a) / max(a, b): a is the mean distance to one's own cluster, b to the nearest other.

    One matrix product does it, which makes it cheap enough to give for every start.
    """
    member = label[:, None] == np.unique(label)
    if member.shape[1] < 2:
        return 0.0
    sums, sizes = distances @ member.astype(distances.dtype), member.sum(axis=0)
    fellows = member @ sizes - 1
    own = sums[member] / np.maximum(fellows, 1)
    other = np.where(member, np.inf, sums / sizes).min(axis=1)
    return float(np.mean((other - own) / np.maximum(own, other) * (fellows > 0)))


def elbow(ks: np.ndarray, inertia: np.ndarray) -> int:
    """The K whose inertia lies furthest below the line between the curve's ends."""
    return int(ks[np.argmax(np.interp(ks, ks[[0, -1]], inertia[[0, -1]]) - inertia)])


def _by_size(label: np.ndarray) -> np.ndarray:
    """Renumbered from the largest cluster down."""
    return np.argsort(np.argsort(-np.bincount(label), kind="stable"))[label].astype(np.int16)


def _name(shares: pd.Series, mean: float, count: float) -> str:
    """From the commonest genres, and from standardised statistics that stand out."""
    typical = shares[shares >= TYPICAL_SHARE].nlargest(2).index
    marks = {"much rated": count > 1, "well rated": mean > 0.6, "poorly rated": mean < -0.6}
    return ", ".join([" and ".join(typical) or "Mixed", *(mark for mark, holds in marks.items() if holds)])

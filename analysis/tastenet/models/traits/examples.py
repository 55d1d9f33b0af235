"""Traits named by their examples, for catalogues with too few labels: groups of like films."""

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.data.titles import display_title
from tastenet.models.traits.likeness import Likeness, unit_rows

MAX_GROUPS = 24
FILMS_A_GROUP = 12
LEAST_RATINGS = 5
LEAST_COSINE, SECOND_COSINE = 0.4, 0.6  # with the centre of a film's nearest group, and of any other
ROUNDS = 10
AUDIENCE_WEIGHT = 0.6  # beside taste


def example_traits(history: Dataset, likeness: Likeness) -> tuple[list[str], np.ndarray]:
    """Names such as "like Alien and The Terminator", and each film's relevance to them.

    The groups come from spherical k-means. It starts from well-known films that lie far apart.
    """
    counts = history.movie_counts
    places = unit_rows(np.hstack([unit_rows(likeness.taste), AUDIENCE_WEIGHT * likeness.audience]))
    films = np.flatnonzero((counts >= LEAST_RATINGS) & places.any(axis=1))
    points, fame = places[films], np.sqrt(counts[films])
    size = min(MAX_GROUPS, len(films) // FILMS_A_GROUP)
    if size < 2:
        return [], np.zeros((history.n_movies, 0), np.float32)
    starts, nearest = [], np.zeros(len(films))
    for _ in range(size):
        starts.append(np.argmax(fame * (1 - nearest) ** 2))
        nearest = np.maximum(nearest, points @ points[starts[-1]])
    centres = points[starts]
    for _ in range(ROUNDS):
        members = (points @ centres.T).argmax(axis=1) == np.arange(size)[:, None]
        centres = unit_rows(members * fame @ points)
    cosine = points @ centres.T
    groups = np.flatnonzero((members & (cosine.T >= LEAST_COSINE)).sum(axis=1) >= 2)
    relevance = np.zeros((history.n_movies, len(groups)), np.float32)
    relevance[films] = (cosine * (cosine >= np.where(members.T, LEAST_COSINE, SECOND_COSINE)))[:, groups]
    names = []
    for column, group in enumerate(groups):
        typical = members[group] * relevance[films, column] ** 3 * fame
        titles = history.movies["title"].iloc[films[np.argsort(-typical, kind="stable")[:2]]]
        name = f"like {' and '.join(map(display_title, titles))}"
        names.append(f"{name} ({column + 1})" if name in names else name)
    return names, relevance

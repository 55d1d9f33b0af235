"""What is known of the official releases, and where a local copy is looked for."""

from pathlib import Path

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.data.movielens import SIZES
from tastenet.data.splits import random_users

MILLIONS_OF_RATINGS = {name: round(size.ratings / 1e6, 1) for name, size in SIZES.items()}
EXCERPT = "genome-excerpt"
EXCERPT_RELEASE = "ml-25m"  # the same films are cut from its genome when the excerpt is absent
EXCERPT_FILMS = sorted(set(range(1, 187)) - {51, 91, 109, 130, 133, 134, 139, 142, 143})
SURVEY_CRITICS, SURVEY_FILMS = 16, 6
_OTHER_NAMES = {
    "ml-10m": ["ml-10M100K"],
    "survey": ["survey/survey.xlsx", "survey/survey.csv", "survey.xlsx", "survey.csv"],
}


def find(name: str, data_dir: Path) -> Path | None:
    """A release's zip or unpacked folder, the genome excerpt or the survey."""
    names = _OTHER_NAMES[name] if name == "survey" else [f"{name}.zip", name, *_OTHER_NAMES.get(name, [])]
    return next((path for path in map(data_dir.joinpath, names) if path.exists()), None)


def corner(data: Dataset, seed: int) -> Dataset:
    """A table the size of study B's survey: the most rated films, and random users who rated two or more."""
    films = np.argsort(-data.movie_counts, kind="stable")[:SURVEY_FILMS]
    data = data.keep(np.isin(data.ratings.movie, films))
    users = random_users(data, seed, "corner")
    critics = users[data.user_counts[users] >= 2][:SURVEY_CRITICS]
    return data.keep(np.isin(data.ratings.user, critics)).compact()

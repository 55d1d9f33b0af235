"""Tables of any shape: a user's own files, or the survey."""

from tastenet.data.dataset import Dataset
from tastenet.data.own.reader import read_own
from tastenet.data.own.settings import ReadingSettings
from tastenet.data.splits import MIN_SCORED_USERS
from tastenet.errors import InputError
from tastenet.study.pipeline.specs import DatasetSpec


def read(spec: DatasetSpec) -> Dataset:
    ratings = spec.files["ratings"]
    others = {role: path for role, path in spec.files.items() if role != "ratings"}
    data = read_own(ratings, ReadingSettings(**spec.reading), max_tags=spec.max_tags, **others)
    if (users := (data.user_counts > 0).sum()) < MIN_SCORED_USERS:
        raise InputError(
            f"A study needs ratings by at least {MIN_SCORED_USERS} users, and {ratings} has {users}. "
            "For one person's ratings, use `tastenet recommend FILE`."
        )
    return data

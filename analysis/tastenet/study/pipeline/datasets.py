"""The job that reads a data set."""

import hashlib
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from tastenet.data import movielens
from tastenet.data.archive import checksum
from tastenet.data.dataset import Dataset
from tastenet.data.own.reader import read_own
from tastenet.data.own.settings import ReadingSettings
from tastenet.data.releases import EXCERPT_FILMS, corner
from tastenet.data.splits import MIN_SCORED_USERS
from tastenet.errors import InputError
from tastenet.store import Result


def read_dataset(spec: dict[str, Any]) -> Result:
    files = {role: Path(path) for role, path in spec["files"].items()}
    data = _read(spec, files)
    inputs = {path.name: checksum(path) for path in dict.fromkeys(files.values())}
    if not spec["timestamps"]:
        data = replace(data, ratings=replace(data.ratings, timestamp=None))
    facts = {"inputs": inputs, **data.facts, "ratings": len(data.ratings), "mean": data.mean}
    facts |= {"users": (data.user_counts > 0).sum(), "movies": (data.movie_counts > 0).sum()}
    result = replace(data, facts=facts | {"timestamps": data.ratings.timestamp is not None}).to_result()
    return result | Result({"content": _content_checksum(result)})


def _content_checksum(result: Result) -> str:
    """SHA-256 of the values as read, which is the same however an archive was packed."""
    digest = hashlib.sha256()
    for table in result.tables.values():
        digest.update(pd.util.hash_pandas_object(table, index=False).to_numpy().data)
    for array in result.arrays.values():
        digest.update(np.ascontiguousarray(array).tobytes())
    return digest.hexdigest()


def _read(spec: dict[str, Any], files: dict[str, Path]) -> Dataset:
    if spec["source"] == "sample":
        return movielens.read_sample()
    if spec["source"] == "corner":
        whole = Dataset.from_result(Result.load(spec["whole"]))
        return replace(corner(whole, spec["seed"]), facts={"inputs": whole.facts["inputs"], "dropped": {}})
    if "reading" in spec:
        others = {role: path for role, path in files.items() if role != "ratings"}
        data = read_own(files["ratings"], ReadingSettings(**spec["reading"]), **others)
        if (users := (data.user_counts > 0).sum()) < MIN_SCORED_USERS:
            raise InputError(
                f"The paper needs ratings by at least {MIN_SCORED_USERS} users, and {files['ratings']} "
                f"has {users}. For one person's ratings, use `tastenet recommend`."
            )
        return data
    data = movielens.read_release(files["ratings"])
    if spec["characteristics"] == "tags":
        same_users = files["characteristics"] == files["ratings"]
        tags = movielens.read_tags(files["characteristics"], data, spec["max_tags"], same_users=same_users)
        return replace(data, description=tags)
    if spec["characteristics"] == "genome":
        only_films = EXCERPT_FILMS if spec["excerpt"] else None
        return replace(data, description=movielens.read_genome(files["characteristics"], data, only_films))
    return data

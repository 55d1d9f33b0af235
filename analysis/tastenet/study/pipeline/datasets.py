"""The job that reads a data set."""

import hashlib
from dataclasses import replace
from importlib import import_module

import numpy as np
import pandas as pd

from tastenet.data.archive import checksum
from tastenet.data.dataset import Dataset
from tastenet.store import Result
from tastenet.study.pipeline.specs import DatasetSpec


def read_source(spec: DatasetSpec) -> Dataset:
    data: Dataset = import_module(spec.reader).read(spec)
    return data if spec.timestamps else replace(data, ratings=replace(data.ratings, timestamp=None))


def read_dataset(spec: DatasetSpec) -> Result:
    """The data set as it is stored, with its counts and the checksums of its files and values."""
    data = read_source(spec)
    facts = {**data.facts, "ratings": len(data.ratings), "mean": data.mean}
    if "inputs" not in facts:
        facts["inputs"] = {path.name: checksum(path) for path in dict.fromkeys(spec.files.values())}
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

"""A survey-sized corner of a stored data set."""

from dataclasses import replace

from tastenet.data.dataset import Dataset
from tastenet.data.releases import corner
from tastenet.store import Result
from tastenet.study.pipeline.specs import DatasetSpec


def read(spec: DatasetSpec) -> Dataset:
    whole = Dataset.from_result(Result.load(spec.files["whole"]))
    return replace(corner(whole, spec.seed), facts={"inputs": whole.facts["inputs"], "dropped": {}})

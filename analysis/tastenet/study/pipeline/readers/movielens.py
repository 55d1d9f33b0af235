"""A MovieLens release, or the embedded sample."""

from dataclasses import replace

from tastenet.data.dataset import Dataset
from tastenet.data.movielens import read_genome, read_release, read_sample, read_tags
from tastenet.data.releases import EXCERPT_FILMS
from tastenet.study.pipeline.specs import DatasetSpec


def read(spec: DatasetSpec) -> Dataset:
    if spec.source == "sample":
        return read_sample()
    data = read_release(spec.files["ratings"])
    if spec.characteristics == "genres":
        return data
    path = spec.files["characteristics"]
    if spec.characteristics == "tags":
        same_users = path == spec.files["ratings"]
        return replace(data, description=read_tags(path, data, spec.max_tags, same_users=same_users))
    return replace(data, description=read_genome(path, data, EXCERPT_FILMS if spec.excerpt else None))

from pathlib import Path

from tastenet.study.pipeline.datasets import read_dataset
from tastenet.study.pipeline.specs import DatasetSpec


def main(spec: DatasetSpec, target: Path) -> None:
    read_dataset(spec).save(target)

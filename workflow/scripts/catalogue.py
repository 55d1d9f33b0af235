from pathlib import Path
from typing import Any

from tastenet.data.dataset import Dataset
from tastenet.recommend.training import train_catalogue
from tastenet.store import Result
from tastenet.study.pipeline.catalogue import catalogue_source
from tastenet.study.pipeline.job import attempt


def main(dataset: Path, overrides: dict[str, Any], target: Path) -> None:
    source, data = catalogue_source(overrides), Dataset.from_result(Result.load(dataset))
    attempt(lambda: train_catalogue(source, data)).save(target)

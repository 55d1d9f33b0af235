from pathlib import Path

from tastenet.study.pipeline.partitions import split_dataset
from tastenet.study.pipeline.specs import Split


def main(split: Split, history_target: Path, holdout_target: Path) -> None:
    history, holdout = split_dataset(split)
    history.save(history_target)
    holdout.save(holdout_target)

from pathlib import Path

import pandas as pd

from tastenet.study.pipeline.tables import score_tables


def main(metrics: Path, target: Path) -> None:
    score_tables(pd.read_csv(metrics, dtype={"dataset": str, "split": str, "model": str})).save(target)

from pathlib import Path

from tastenet.store import write_text
from tastenet.study.pipeline.specs import Scored
from tastenet.study.pipeline.tables import metrics_table


def main(scored: list[Scored], target: Path) -> None:
    write_text(target, metrics_table(scored).to_csv(index=False))

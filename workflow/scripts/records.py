from pathlib import Path

from tastenet.store import write_text
from tastenet.study.pipeline.record_table import records_table
from tastenet.study.pipeline.specs import Scored


def main(scored: list[Scored], target: Path) -> None:
    write_text(target, records_table(scored).to_csv(index=False))

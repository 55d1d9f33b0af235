from pathlib import Path

from tastenet.store import write_text
from tastenet.study.pipeline.traits import traits_table


def main(trials: dict[str, Path], target: Path) -> None:
    write_text(target, traits_table(trials).to_csv(index=False))

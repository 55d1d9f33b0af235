from pathlib import Path

from tastenet.store import copy_whole


def main(rendered: Path, targets: list[Path]) -> None:
    for target in targets:
        copy_whole(rendered / target.name, target)

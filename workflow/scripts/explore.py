from pathlib import Path

from tastenet.recommend.page import write_explorer


def main(catalogue: Path, target: Path) -> None:
    write_explorer(catalogue, target)

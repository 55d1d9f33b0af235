from pathlib import Path

from tastenet.store import Result
from tastenet.study.figures.gallery import draw_all
from tastenet.study.results import Results


def main(plan: Path, target: Path) -> None:
    Result(texts=draw_all(Results(plan.parent))).save(target)

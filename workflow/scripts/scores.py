from pathlib import Path

from tastenet.study.pipeline.job import attempt
from tastenet.study.pipeline.scoring import score_task
from tastenet.study.pipeline.specs import Scoring


def main(history: Path, scoring: Scoring, target: Path) -> None:
    attempt(lambda: score_task(history.parent, scoring)).save(target)

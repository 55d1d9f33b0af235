from pathlib import Path

from tastenet.study.pipeline.job import attempt
from tastenet.study.pipeline.scoring import run_analysis
from tastenet.study.pipeline.specs import Step


def main(history: Path, step: Step, target: Path) -> None:
    attempt(lambda: run_analysis(history.parent, step)).save(target)

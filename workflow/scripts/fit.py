from pathlib import Path

from tastenet.study.pipeline.fitting import fit_step
from tastenet.study.pipeline.job import attempt
from tastenet.study.pipeline.specs import Step


def main(history: Path, step: Step, target: Path) -> None:
    attempt(lambda: fit_step(history.parent, step)).save(target)

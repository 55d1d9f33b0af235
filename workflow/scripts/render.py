from pathlib import Path

from tastenet.bundle import ROOT
from tastenet.study.paper.render import render
from tastenet.study.results import Results


def main(plan: Path, figures: Path, target: Path, threads: int) -> None:
    render(ROOT / "report", Results(plan.parent), figures, target, threads)

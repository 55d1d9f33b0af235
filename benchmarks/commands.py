"""Stages that time a whole command, as a user first runs it: in an empty folder, with nothing compiled.

They run with this code and with that of an earlier commit, so they import nothing of tastenet.
"""

import json
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np

from benchmarks.worker import MAXRSS_PER_MB, Timed, cores

PRODUCTS = ("paper.html", "paper.pdf", "metrics.csv")
LIST_LENGTH = 10


def paper(folder: Path) -> Timed:
    return _build(folder, "sample")


def report(folder: Path) -> Timed:
    return _build(folder, "mine", f"ratings={folder / 'ratings.csv'}", f"movies={folder / 'movies.csv'}")


def first_recommend(folder: Path) -> Timed:
    def listed(home: Path, printed: str) -> list[bool]:
        return [place < len(json.loads(printed)["recommendations"]) for place in range(LIST_LENGTH)]

    return _command(folder, ["recommend", str(folder / "me.txt"), "--format", "json"], listed)


def _build(folder: Path, study: str, *files: str) -> Timed:
    def built(home: Path, printed: str) -> list[bool]:
        return [(home / "results" / study / name).exists() for name in PRODUCTS]

    return _command(folder, ["run", "--cores", str(cores()), "--config", f"study={study}", *files], built)


def _command(folder: Path, words: list[str], made: Callable[[Path, str], list[bool]]) -> Timed:
    home = Path(tempfile.mkdtemp(dir=folder))

    def work() -> str:
        command = [sys.executable, "-m", "tastenet.cli", *words]
        return subprocess.run(command, cwd=home, stdout=subprocess.PIPE, text=True, check=True).stdout

    def largest_process_mb() -> float:
        logs = "".join(log.read_text(encoding="utf-8") for log in home.glob("results/*/logs/**/*.log"))
        waited_for = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / MAXRSS_PER_MB
        return max([waited_for, *map(float, re.findall(r"peak_mb=(\d+)", logs))])

    return Timed(work, lambda printed: np.array(made(home, printed)), largest_process_mb)

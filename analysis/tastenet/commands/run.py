"""Builds the paper in the current directory. Further options go to Snakemake."""

import argparse
import os
import subprocess
import sys
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from tastenet.bundle import ROOT
from tastenet.errors import InputError
from tastenet.study.paper.quarto import find_quarto


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """All of its options are Snakemake's."""


def main(arguments: argparse.Namespace) -> int:
    find_quarto()
    return snakemake(arguments.passed_on)


def snakemake(options: list[str], stdout: IO[str] | None = None) -> int:
    """Snakemake's own lock outlives a killed build and blocks the next; the system releases this one."""
    command = [
        sys.executable,
        str(ROOT / "workflow/launch.py"),
        "--snakefile",
        str(ROOT / "Snakefile"),
        "--nolock",
    ]
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    try:
        with FileLock(Path(".snakemake", "tastenet.lock"), timeout=0):
            return subprocess.run(
                [*command, *options], env=os.environ | {"PATH": path}, stdout=stdout
            ).returncode
    except Timeout as error:
        raise InputError("Another build is running in this directory. Wait for it to end.") from error

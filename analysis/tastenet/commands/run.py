"""Builds the paper in the current directory. Further options go to Snakemake."""

import argparse
import os
import re
import runpy
import sys
from importlib.metadata import distributions, requires
from pathlib import Path

from tastenet.bundle import ROOT
from tastenet.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """All of its options are Snakemake's."""


def main(arguments: argparse.Namespace) -> int:
    """Snakemake runs in this process, so that whatever ends the command ends the build."""
    if missing := missing_for_paper():
        raise InputError(
            f"Building the paper needs the extra `paper`, and this install lacks {', '.join(missing)}. "
            "Repeat your pip install with [paper] after the name, as in: pip install '.[paper]'"
        )
    os.environ["PATH"] = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", "")])
    sys.argv[1:] = ["--snakefile", str(ROOT / "Snakefile"), *arguments.passed_on]
    runpy.run_path(str(ROOT / "workflow/launch.py"))
    return 0


def missing_for_paper() -> list[str]:
    wanted = [line for line in requires("tastenet") or [] if re.search(r"""extra == ['"]paper""", line)]
    names = [re.split(r"[^\w.-]", line)[0] for line in wanted]
    return [name for name in names if not any(distributions(name=name))]

"""Finds and runs Quarto."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from tastenet.errors import InputError


def find_quarto() -> str:
    quarto = shutil.which("quarto", path=Path(sys.executable).parent) or shutil.which("quarto")
    if quarto is None:
        raise InputError("Quarto renders the paper, and it is not on the PATH. Install it from quarto.org.")
    return quarto


def run_quarto(*arguments: str, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    quarto, variables = find_quarto(), dict(os.environ)
    # conda-forge's Quarto finds its parts through variables that only activation sets. The script that
    # sets them leaves its paths unquoted, so it is read and not run.
    activation = Path(quarto).parents[1] / "etc/conda/activate.d/quarto.sh"
    if activation.exists():
        variables |= dict(re.findall(r"export (\w+)=(.*)", activation.read_text(encoding="utf-8")))
    return subprocess.run(
        [quarto, *arguments], cwd=folder, env=variables, capture_output=True, text=True, errors="replace"
    )

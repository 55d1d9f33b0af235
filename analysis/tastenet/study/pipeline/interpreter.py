"""Lets jobs start from an environment whose path has a space."""

import os
import shlex
import sys
from pathlib import Path


def call_python_by_name_if_needed() -> None:
    """Snakemake hands `sys.executable` to the shell unquoted, so such a path goes on the PATH instead."""
    if shlex.quote(sys.executable) != sys.executable:
        python = Path(sys.executable)
        os.environ["PATH"] = os.pathsep.join([str(python.parent), os.environ.get("PATH", os.defpath)])
        sys.executable = python.name

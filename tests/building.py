"""Runs the real workflow, in a folder of its own."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import yaml

import fitting
from tastenet.bundle import ROOT

TINY = fitting.QUICK | {
    "analyses": {
        "structures": {"resamples": 2},
        "original": {"min_count": 5},
    }
}
PARTS = ["Snakefile", "analysis", "config", "profiles", "report", "workflow"]


class Project:
    def __init__(self, folder, settings=TINY, editable=False):
        """Unless it is editable, the project is made of links, and shares the compiled kernels."""
        self.folder = folder / "a path with spaces"
        self.folder.mkdir()
        for part in PARTS:
            copy = shutil.copytree if (ROOT / part).is_dir() else shutil.copy2
            (copy if editable else os.symlink)(ROOT / part, self.folder / part)
        self.configure(settings)

    def configure(self, settings):
        (self.folder / "tiny.yaml").write_text(yaml.safe_dump(settings))

    def call(self, *command, **variables):
        path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
        env = os.environ | {"PYTHONPATH": str(self.folder / "analysis"), "PATH": path} | variables
        return subprocess.run(command, cwd=self.folder, env=env, capture_output=True, text=True, check=False)

    def snakemake(self, *options, cores="2", **variables):
        return self.call("snakemake", *options, "--cores", cores, "--configfile", "tiny.yaml", **variables)

    def build(self, *options, **keywords):
        run = self.snakemake(*options, **keywords)
        assert run.returncode == 0, run.stderr[-6000:]
        return run.stderr

    def would_run(self, *options):
        """The messages of the jobs that a build would start."""
        run = self.snakemake("--dry-run", *options)
        assert run.returncode == 0, run.stderr
        return set(re.findall(r"^Job \d+: (.*)$", run.stdout, re.MULTILINE))

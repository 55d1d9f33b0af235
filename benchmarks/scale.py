"""Runs the full study's ml-25m part on synthetic data of several sizes, and reports each job's cost."""

import argparse
import re
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from typing import Any

import pandas as pd

from benchmarks.run import build
from tastenet.bundle import ROOT
from tastenet.errors import InputError
from tastenet.store import Result, staged
from tastenet.study.pipeline import resources
from tastenet.study.pipeline.plan import Plan

NAME = "ml-25m"  # of the release, the data set and the trial
LIMIT_MB = 6000
COSTS = ["seconds", "cpu_seconds", "peak_mb"]


def jobs_of(plan: Plan) -> dict[str, tuple[str, str]]:
    """By the name of each job's log: its key in workflow/resources.yaml, and its output."""
    trial = plan.trials[NAME]
    keys = {path: step.module for path, step in trial.steps.items()} | {
        scoring.path: "scores" for scoring in trial.scorings.values()
    }
    return {
        f"dataset/{NAME}": ("dataset", str(plan.sources[NAME].folder)),
        f"{NAME}/partition": ("partition", plan.path(NAME, "history")),
        **{f"{NAME}/{path}": (key, plan.path(NAME, path)) for path, key in keys.items()},
    }


def run_size(scratch: Path, fraction: float, cores: str) -> pd.DataFrame:
    """Resumes an earlier run in the same folder. A job that fails has a row with no costs."""
    folder = scratch / f"{fraction:g}"
    if not (folder / "synthetic" / NAME).exists():
        # In a process of its own: on Linux, a child's peak memory starts from its parent's.
        write = ["-m", "benchmarks.synthetic", str(folder / "synthetic"), "--fraction", str(fraction)]
        if subprocess.run([sys.executable, *write], cwd=ROOT).returncode:
            raise InputError("The synthetic data could not be written.")
    with chdir(folder):
        plan = Plan({"study": "full", "data_dir": "synthetic"})
        if downloads := plan.sources[NAME].downloads:
            raise InputError(f"The data set {NAME} needs {downloads[0]}, and this run never downloads.")
        jobs = jobs_of(plan)
        targets = [output for _, output in jobs.values()]
        config = ["--config", "study=full", "data_dir=synthetic"]
        failed = build([*targets, "--keep-going", "--cores", cores, *config])
        if failed and all(Path(target).exists() for target in targets):
            raise InputError(
                f"The workflow did not start, and the results in {folder} are of an earlier run."
            )
        millions = plan.sources[NAME].millions * fraction
        return pd.DataFrame(
            {"fraction": fraction, "job": job, "declared_mb": resources.memory_mb(key, millions)}
            | outcome(plan.folder / "logs" / f"{job}.log", Path(output))
            for job, (key, output) in jobs.items()
        )


def outcome(log: Path, output: Path) -> dict[str, Any]:
    if not output.exists():
        return dict.fromkeys(COSTS, float("nan")) | {"note": "failed or not run"}
    costs = dict(re.findall(r"(\w+)=([\d.]+)", log.read_text(encoding="utf-8")))
    reason = Result.load(output).left_out
    return {name: float(costs[name]) for name in COSTS} | {"note": f"left out: {reason}" if reason else ""}


def summarise(jobs: pd.DataFrame) -> pd.DataFrame:
    """Adds a total for each size, and each job's time as a multiple of its time at the smallest size."""
    jobs = jobs.assign(memory_ok=jobs["peak_mb"] <= jobs["declared_mb"].clip(upper=LIMIT_MB))
    sizes = jobs.groupby("fraction")
    totals = sizes[["seconds", "cpu_seconds"]].sum(skipna=False)
    totals = totals.join(sizes.agg({"peak_mb": "max", "declared_mb": "max", "memory_ok": "all"}))
    table = pd.concat([jobs, totals.reset_index().assign(job="total", note="")], ignore_index=True)
    smallest = table[table["fraction"] == table["fraction"].min()].set_index("job")["seconds"]
    table["growth"] = table["seconds"] / table["job"].map(smallest)
    table = table.sort_values("fraction", kind="stable").round(dict.fromkeys([*COSTS, "growth"], 2))
    return table[["fraction", "job", *COSTS, "declared_mb", "memory_ok", "growth", "note"]]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path, help="a folder for the data, the builds and scale.csv")
    parser.add_argument("--fractions", type=float, nargs="+", default=[0.1, 1.0])
    parser.add_argument("--cores", default="all")
    arguments = parser.parse_args()
    scratch = arguments.scratch.resolve()
    jobs = pd.concat(run_size(scratch, fraction, arguments.cores) for fraction in arguments.fractions)
    table = summarise(jobs)
    with staged(scratch / "scale.csv") as file:
        table.to_csv(file, index=False)
    print(table.to_string(index=False))
    return int(not table["memory_ok"].all())


if __name__ == "__main__":
    try:
        sys.exit(main())
    except InputError as error:
        sys.exit(f"tastenet: {error}")

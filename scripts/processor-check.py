#!/usr/bin/env python3
"""Builds a study's scores as older x86 processors would, and shows how far each model's scores move.

Run it where the study is already built. config/tolerances.yaml is set from what it prints. It fails if
`make verify` would.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pandas as pd

from tastenet.study.pipeline.publishing import KEYS, compare

# numba, the two BLAS libraries, NumPy and PyTorch each choose their instructions by the processor.
PROCESSORS = {
    "haswell": {
        "NUMBA_CPU_NAME": "haswell",
        "OPENBLAS_CORETYPE": "Haswell",
        "MKL_CBWR": "AVX2",
        "NPY_DISABLE_CPU_FEATURES": "X86_V4 AVX512_ICL AVX512_SPR",
        "ATEN_CPU_CAPABILITY": "avx2",
    },
    "nehalem": {
        "NUMBA_CPU_NAME": "nehalem",
        "OPENBLAS_CORETYPE": "Nehalem",
        "MKL_CBWR": "COMPATIBLE",
        "NPY_DISABLE_CPU_FEATURES": "X86_V3 X86_V4 AVX512_ICL AVX512_SPR",
        "ATEN_CPU_CAPABILITY": "default",
    },
}


def build(processor: str, study: str, options: list[str], directory: Path) -> pd.DataFrame:
    directory.mkdir(parents=True, exist_ok=True)
    variables = os.environ | PROCESSORS[processor] | {"NUMBA_CPU_FEATURES": ""}
    command = [sys.executable, "-m", "tastenet.cli", "run", "metrics", "--quiet", "all", *options]
    subprocess.run(command, cwd=directory, env=variables, check=True)
    return pd.read_csv(directory / "results" / study / "metrics.csv")


def movement(here: pd.DataFrame, there: pd.DataFrame) -> pd.DataFrame:
    rows = compare(here, there, set(here["dataset"])).merge(here[[*KEYS, "low", "high"]], "left")
    moved = (rows["value"] - rows["value_published"]).abs()
    share = moved / (rows["high"] - rows["low"])
    return rows.assign(moved=moved, share_of_interval=share, failing=rows["outcome"] != "agrees")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--study", default="sample")
    parser.add_argument("--data-dir", type=Path, default=Path("data/raw"))
    parser.add_argument("--cores", default="all")
    parser.add_argument("--processors", nargs="+", choices=PROCESSORS, default=list(PROCESSORS))
    parser.add_argument("--scratch", type=Path, help="where to build; a second run there resumes")
    arguments = parser.parse_args()
    study, scratch = arguments.study, arguments.scratch or Path(tempfile.mkdtemp(prefix="tastenet-"))
    here = pd.read_csv(Path("results", study, "metrics.csv"))
    settings = [f"study={study}", f"data_dir={arguments.data_dir.resolve()}"]
    options = ["--cores", arguments.cores, "--config", *settings]
    rows = pd.concat(
        movement(here, build(processor, study, options, scratch / processor))
        for processor in arguments.processors
    )
    worst = rows.groupby("model").agg({"moved": "max", "share_of_interval": "max", "failing": "sum"})
    print(worst.sort_values("moved", ascending=False).round(6).to_string())
    print(f"{(rows['moved'] == 0).sum()} of {len(rows)} scores are identical. The builds are in {scratch}.")
    return int(rows["failing"].any())


if __name__ == "__main__":
    sys.exit(main())

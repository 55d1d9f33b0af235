"""Times each stage beside its peers, and writes results/<study>/benchmarks.csv."""

import argparse
import compileall
import io
import json
import os
import platform
import subprocess
import sys
import tarfile
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.inputs import Inputs, Scorer
from benchmarks.stages import EARLIER, STAGES, Contender
from tastenet.bundle import PACKAGE, ROOT
from tastenet.data.dataset import Dataset
from tastenet.errors import InputError
from tastenet.models.peer import PEERS_PYTHON, THREADS
from tastenet.store import Result, staged
from tastenet.study.pipeline.plan import Plan

COLUMNS = [
    "stage", "dataset", "peer", "seconds", "peer_seconds", "speedup", "peak_mb", "peer_peak_mb",
    "compile_seconds", "target", "metric", "quality", "peer_quality", "quality_ok", "repeats", "cores",
    "processor", "work",
]  # fmt: skip
GOALS_ON = "ml-1m"
# The study whose data set, and whose trial of the same name, stand for each study.
DATA = {"sample": ("sample", "sample"), "reference": ("reference", GOALS_ON), "full": ("reference", GOALS_ON)}
GROWTH = "growth"


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_mb: float
    repeats: int
    quality: float


def environment(side: str, folder: Path, cores: int, *, numba_alone: bool = False) -> dict[str, str]:
    """Each side has its own numba cache. With `numba_alone`, BLAS gets one thread, as in the workflow."""
    code = folder / "earlier/analysis" if side == "earlier" else PACKAGE.parent
    variables = os.environ | dict.fromkeys(THREADS, "1" if numba_alone else str(cores))
    variables |= dict.fromkeys(("NUMBA_NUM_THREADS", "LK_NUM_THREADS"), str(cores))
    return variables | {
        "NUMBA_CACHE_DIR": str(folder / f"numba-{side}"),
        "TQDM_DISABLE": "1",
        "PYTHONPATH": str(code),
    }


def run_worker(contender: Contender, folder: Path, repeats: int, cores: int) -> dict[str, Any]:
    variables = environment(contender.side, folder, cores, numba_alone=contender.function.startswith("ours."))
    python = PEERS_PYTHON if contender.side == "peers" else sys.executable
    command = [str(python), "-m", "benchmarks.worker", contender.function, str(folder), str(repeats)]
    done = subprocess.run(command, env=variables, cwd=ROOT, capture_output=True, text=True)
    if done.returncode:
        sys.stderr.write(done.stderr)
        raise InputError(f"{contender.function} ({contender.side}) failed with status {done.returncode}.")
    return json.loads((folder / "cost.json").read_text(encoding="utf-8"))


def measure(contender: Contender, folder: Path, score: Scorer, repeats: int, cores: int) -> Measured:
    cost = run_worker(contender, folder, repeats, cores)
    measured = Measured(**cost, quality=score(np.load(folder / "answer.npy")))
    print(f"{contender.function} ({contender.side}): {measured.seconds:.4g} s", file=sys.stderr)
    return measured


def unpack_earlier(folder: Path) -> None:
    """The code of EARLIER, from git, with its bytecode made as an installation would have it."""
    archive = subprocess.run(["git", "archive", EARLIER], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise InputError(f"This checkout lacks the commit {EARLIER}. Run `git fetch --unshallow` for it.")
    with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
    compileall.compile_dir(folder / "analysis", quiet=1)


def run_stage(name: str, dataset: str, inputs: Inputs, repeats: int, cores: int) -> pd.DataFrame:
    """A command runs once, from nothing. For any other stage, a first run fills numba's empty cache."""
    stage, compiling = STAGES[name], np.nan
    own, whole = Contender(f"{stage.module}.{name}", "ours"), stage.module == "commands"
    with tempfile.TemporaryDirectory(prefix="tastenet-bench-") as scratch:
        folder, peers = Path(scratch), {}
        score = inputs.write(name, folder)
        if any(peer.side == "earlier" for peer in stage.peers.values()):
            unpack_earlier(folder / "earlier")
        if not whole:
            compiling = run_worker(own, folder, 0, cores)["seconds"]
        ours = measure(own, folder, score, 1 if whole else repeats, cores)
        for label, peer in stage.peers.items():
            peers[label] = measure(peer, folder, score, 1 if whole else repeats, cores)
    table = compare(name, stage.dataset or dataset, ours, peers)
    return table.assign(compile_seconds=round(compiling, 2), cores=cores, processor=processor())[COLUMNS]


def run_growth(file: Path) -> None:
    if subprocess.run([sys.executable, "-m", "benchmarks.growth", str(file.resolve())], cwd=ROOT).returncode:
        raise InputError("The library's calls could not be timed.")


def compare(name: str, dataset: str, ours: Measured, peers: dict[str, Measured]) -> pd.DataFrame:
    """A row a peer. `repeats` is the smaller of the two sides' numbers."""
    stage = STAGES[name]
    against = stage.against or min(peers, key=lambda label: peers[label].seconds)
    on_goal = stage.goal is None or dataset != GOALS_ON or stage.good_enough(ours.quality, stage.goal)
    return pd.DataFrame(
        {
            "stage": name,
            "work": stage.work,
            "dataset": dataset,
            "peer": label,
            "seconds": round(ours.seconds, 6),
            "peer_seconds": round(peer.seconds, 6),
            "speedup": round(peer.seconds / ours.seconds, 2),
            "peak_mb": round(ours.peak_mb),
            "peer_peak_mb": round(peer.peak_mb),
            "target": stage.target if label == against else np.nan,
            "metric": stage.metric,
            "quality": round(ours.quality, 6),
            "peer_quality": round(peer.quality, 6),
            "quality_ok": on_goal and stage.good_enough(ours.quality, peer.quality),
            "repeats": min(ours.repeats, peer.repeats),
        }
        for label, peer in peers.items()
    )


def record(rows: pd.DataFrame, file: Path) -> pd.DataFrame:
    """Replaces these stages' rows in the file, and keeps the others."""
    if file.exists():
        earlier = pd.read_csv(file)
        rows = pd.concat([earlier[~earlier["stage"].isin(rows["stage"])], rows])
    rows = rows.sort_values("stage", key=pd.Index([*STAGES]).get_indexer, kind="stable")
    with staged(file) as staging:
        rows.to_csv(staging, index=False)
    return rows


def processor() -> str:
    if sys.platform == "darwin":
        return subprocess.check_output(["sysctl", "-n", "machdep.cpu.brand_string"], text=True).strip()
    _, _, rest = Path("/proc/cpuinfo").read_text(encoding="utf-8").partition("model name")
    return rest.partition("\n")[0].strip("\t :") or platform.machine()


def claim_cores(wanted: str) -> int:
    """Where the system allows it, confines this process and its children to that many cores."""
    if sys.platform != "linux":
        return (os.cpu_count() or 1) if wanted == "all" else int(wanted)
    cores = sorted(os.sched_getaffinity(0))[: None if wanted == "all" else int(wanted)]
    os.sched_setaffinity(0, cores)
    return len(cores)


def build(options: list[str]) -> int:
    return subprocess.run([sys.executable, "-m", "tastenet.cli", "run", *options]).returncode


def load_inputs(study: str, dataset: str, data_dir: Path | None, stages: list[str], cores: int) -> Inputs:
    """Has the workflow build the data set and, if a stage needs them, the embeddings of its tags.

    That also fetches the embedding model, so that no download is timed.
    """
    config = {"study": study} | ({"data_dir": str(data_dir)} if data_dir else {})
    plan = Plan(config)
    folder, synonyms = plan.sources[dataset].folder, plan.path(dataset, "features/synonyms")
    targets = [str(folder), *([synonyms] if {"study_a", "inference", "paper"} & {*stages} else [])]
    settings = [f"{key}={value}" for key, value in config.items()]
    if build([*targets, "--cores", str(cores), "--config", *settings]):
        raise InputError("The workflow could not build the benchmarks' data.")
    data = Dataset.from_result(Result.load(folder))
    return Inputs(data, plan.trials[dataset], Path(synonyms), plan.config.labels, plan.config.seed)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--study", choices=DATA, default="sample")
    parser.add_argument("--data-dir", type=Path)
    parser.add_argument("--stages", nargs="+", choices=[*STAGES, GROWTH], default=[*STAGES, GROWTH])
    parser.add_argument("--cores", default="all", help="a number, or all")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    if arguments.repeats < 1 or not (arguments.cores == "all" or arguments.cores.lstrip("0").isdecimal()):
        raise InputError("--cores and --repeats must be positive whole numbers.")
    if not PEERS_PYTHON.exists():
        raise InputError("The peers' environment is missing. `make bench` creates it.")
    cores, (study, dataset) = claim_cores(arguments.cores), DATA[arguments.study]
    inputs = load_inputs(study, dataset, arguments.data_dir, arguments.stages, cores)
    file = Path("results", arguments.study, "benchmarks.csv")
    failed = []
    for name in arguments.stages:
        try:
            if name == GROWTH:
                run_growth(file.with_name("growth.csv"))
            else:
                record(run_stage(name, dataset, inputs, arguments.repeats, cores), file)
        except InputError as error:
            print(f"tastenet: {error}", file=sys.stderr)
            failed.append(name)
    if file.exists():
        shown = pd.read_csv(file).drop(columns=["dataset", "cores", "processor", "work"], errors="ignore")
        print(shown.to_string(index=False, na_rep=""))
    if failed:
        raise InputError(f'The other stages are recorded. Repeat these with STAGES="{" ".join(failed)}".')


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"tastenet: {error}")

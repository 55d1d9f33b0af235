"""Times one contender in a process of its own. It runs in either environment, so it needs NumPy alone."""

import gc
import importlib
import json
import os
import resource
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

ENOUGH_SECONDS = 5  # no repeat starts once this much has been spent
MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10


def peak_mb() -> float:
    if sys.platform == "darwin":
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / MAXRSS_PER_MB
    # On Linux, ru_maxrss starts from the peak of the parent process.
    return int(Path("/proc/self/status").read_text().partition("VmHWM:")[2].split()[0]) / 2**10


def cores() -> int:
    return int(os.environ["NUMBA_NUM_THREADS"])


def facts(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "given/result.json").read_text(encoding="utf-8"))["facts"]


@dataclass(frozen=True)
class Timed:
    """What a contender returns once it has imported its library and loaded its input.

    Only `work` is timed. `answer` turns its outcome into the array that is scored.
    """

    work: Callable[[], Any]
    answer: Callable[[Any], np.ndarray] = np.asarray
    peak_mb: Callable[[], float] = peak_mb


def prepare(contender: str, folder: Path) -> Timed:
    module, function = contender.split(".")
    return getattr(importlib.import_module(f"benchmarks.{module}"), function)(folder)


def measure(timed: Timed, repeats: int) -> tuple[dict[str, float], np.ndarray]:
    """The fastest of the repeats, the process's peak memory after the first, and the first's answer."""
    times: list[float] = []
    while len(times) < repeats and sum(times) < ENOUGH_SECONDS:
        gc.collect()
        start = time.perf_counter()
        outcome = timed.work()
        times.append(time.perf_counter() - start)
        if len(times) == 1:
            peak, answer = timed.peak_mb(), timed.answer(outcome)
        del outcome
    return {"seconds": min(times), "peak_mb": peak, "repeats": len(times)}, answer


def compile_seconds(contender: str, folder: Path) -> float:
    """The time that one run spends in numba's compiler."""
    from numba.core.event import install_timer

    spent: list[float] = []
    with install_timer("numba:compile", spent.append):
        prepare(contender, folder).work()
    return sum(spent)


def main(contender: str, folder: Path, repeats: int) -> None:
    """With no repeats, measures compilation."""
    if repeats:
        cost, answer = measure(prepare(contender, folder), repeats)
        np.save(folder / "answer.npy", answer, allow_pickle=False)
    else:
        cost = {"seconds": compile_seconds(contender, folder)}
    (folder / "cost.json").write_text(json.dumps(cost), encoding="utf-8")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), int(sys.argv[3]))

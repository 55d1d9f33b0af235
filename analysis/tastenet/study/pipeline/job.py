"""What surrounds every job: its log, its errors and its cost."""

import errno
import resource
import sys
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from tastenet.errors import InputError, LeftOut
from tastenet.store import Result, Stored, as_result

MAXRSS_PER_MB = 2**20 if sys.platform == "darwin" else 2**10
FAILED = "Failed: "


def peak_mb() -> float:
    usage = (resource.getrusage(who).ru_maxrss for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return max(usage) / MAXRSS_PER_MB


@contextmanager
def job(log: str) -> Iterator[None]:
    """A failure logs its cause and is raised again. A success logs its cost."""
    start = time.perf_counter()
    try:
        yield
        cost = f"seconds={time.perf_counter() - start:.2f} cpu_seconds={time.process_time():.2f}"
        Path(log).write_text(f"{cost} peak_mb={peak_mb():.0f}\n", encoding="utf-8")
    except (Exception, SystemExit) as error:
        cause = str(error) if isinstance(error, InputError | LeftOut | OSError) else repr(error)
        if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
            cause = f"The disk is full ({error}). Free some space and run again."
        log_failure(log, cause, traceback.format_exc())
        raise


def log_failure(log: str, cause: str, trace: str = "") -> None:
    """The cause goes to the terminal as well, since the log may be on a disk that is full."""
    print(f"tastenet: {cause}", file=sys.stderr, flush=True)
    with suppress(OSError):
        Path(log).write_text(f"{FAILED}{cause}\n\n{trace}", encoding="utf-8")


def repeat_causes(logs: Path, since: float) -> None:
    """Snakemake's own report buries a failure's cause, and on a cluster never shows it."""
    for log in sorted(logs.rglob("*.log")):
        if log.stat().st_mtime >= since and (text := log.read_text(encoding="utf-8")).startswith(FAILED):
            print(f"{log}: {text.partition('\n\nTraceback')[0].strip()}", file=sys.stderr)


def attempt(work: Callable[[], Stored | Result]) -> Result:
    """The work's result with its cost among the facts, or the reason why the data cannot support it."""
    start = time.perf_counter()
    try:
        result = as_result(work())
    except LeftOut as reason:
        return Result(left_out=str(reason))
    cost = {"seconds": time.perf_counter() - start, "peak_mb": peak_mb()}
    return replace(result, facts={**result.facts, "cost": cost})

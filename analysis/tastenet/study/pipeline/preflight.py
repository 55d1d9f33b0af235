"""What is checked before any job starts, so that a fault costs one line of output and no data."""

import fcntl
import os
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

from tastenet.errors import INTERRUPTED, InputError
from tastenet.study.pipeline.datasets import read_dataset
from tastenet.study.pipeline.plan import Plan

MAX_MILLIONS = 5  # a larger file is read once only, by its job, which gives the same message
RECORDS = Path(".snakemake")
LOCK_PATIENCE_SECONDS = 3  # the jobs of a killed build take a moment to end


@contextmanager
def refusals() -> Iterator[None]:
    """Snakemake would wrap the message in a traceback."""
    try:
        yield
    except InputError as error:
        sys.exit(f"tastenet: {error}")


def check_own_files(plan: Plan) -> None:
    for source in plan.sources.values():
        if source.spec.source == "own" and source.millions < MAX_MILLIONS:
            read_at = source.folder.stat().st_mtime if source.folder.exists() else 0
            if any(file.stat().st_mtime > read_at for file in source.inputs):
                read_dataset(source.spec)


def check_inputs_are_safe(plan: Plan, config_files: Iterable[Path], outputs: Iterable[str]) -> None:
    """Snakemake deletes a job's output, with all that is in it, before the job starts."""
    inputs = [*config_files, plan.config.data_dir, *plan.config.extra_models]
    for source in plan.sources.values():
        inputs += source.spec.files.values() if source.spec.source != "corner" else []
    inputs += [file for trial in plan.every_trial.values() for s in trial.steps.values() for file in s.files]
    written = [output for output in map(Path, set(outputs)) if output.exists()]
    for path in filter(Path.exists, map(Path, dict.fromkeys(inputs))):
        # Both a link and the file that it names can lie in an output.
        holders = {path, *path.resolve().parents, *Path(os.path.normpath(path.absolute())).parents}
        for output in written:
            if any(holder.exists() and output.samefile(holder) for holder in holders):
                raise InputError(
                    f"The build replaces {output}, which would delete {path}. Move it elsewhere."
                )


def records_marker() -> str:
    """A file as old as Snakemake's records of the settings behind each result.

    Without those records Snakemake takes every result to be current. As an input of the first jobs, this
    file is then newer than the results, and they are built again.
    """
    marker = RECORDS / "tastenet.since"
    if not marker.exists():
        RECORDS.mkdir(exist_ok=True)
        marker.touch()
    return str(marker)


def lock_directory() -> int:
    """Snakemake's own lock outlives a killed build. The system releases this one with the last job."""
    lock, start = os.open(RECORDS / "tastenet.lock", os.O_RDWR | os.O_CREAT, 0o666), time.monotonic()
    while time.monotonic() < start + LOCK_PATIENCE_SECONDS:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            return lock
        except BlockingIOError:
            time.sleep(0.1)
    raise InputError("Another build is running in this directory. Wait for it to end.")


def stop_at_once_on_interrupt() -> None:
    """Results appear whole or not at all, so a local build has nothing to tidy after Ctrl-C."""

    def stop(*_: object) -> NoReturn:
        os.write(2, b"tastenet: Interrupted. The same command resumes the build.\n")
        os._exit(INTERRUPTED)

    signal.signal(signal.SIGINT, stop)

"""Runs each job in a fork of one process that has already imported the libraries.

Most jobs take less time than starting Python and importing pandas, numba and scikit-learn. A fork skips
that, and is still a process of its own, with its own memory, threads and failures.
"""

import atexit
import faulthandler
import gc
import importlib
import json
import os
import runpy
import select
import signal
import socket
import subprocess
import sys
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

import psutil

from tastenet.imports import imported_names

# BLAS and OpenMP add up in an order that depends on their threads, and results must not.
# A job's threads go to numba alone.
ONE_THREAD = dict.fromkeys(
    ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"], "1"
)
# Importing Arrow would start a thread, and only a process with one thread is safe to fork.
NO_ARROW_THREAD = {"JE_ARROW_MALLOC_CONF": "background_thread:false"}
SHARED_FROM_JOBS = 3
NEVER_SHARED = {"sentence_transformers", "transformers", "torch"}  # hundreds of MB, for a job or two
DONE, FAILED = b"0", b"1"
KILLED = "The job was killed. The usual cause is a lack of memory: try fewer --cores."


def worth_sharing(code_of_jobs: Iterable[Sequence[str]]) -> list[str]:
    """The modules that several of these jobs import, the most wanted first."""
    users = Counter(
        module
        for files in code_of_jobs
        for module in dict.fromkeys(
            name for file in files if file.endswith(".py") for name in imported_names(Path(file))
        )
        if module.partition(".")[0] not in NEVER_SHARED
    )
    return [module for module, jobs in users.most_common() if jobs >= SHARED_FROM_JOBS]


class Worker:
    """Snakemake's end of the process. `run` may be called from several threads."""

    def __init__(self) -> None:
        self._channel: socket.socket | None = None
        self._turn = threading.Lock()

    def start(self, modules: Sequence[str] = (), held: Sequence[int] = ()) -> socket.socket:
        """`modules` are imported between jobs. The files in `held` stay open for as long as any job runs."""
        self._channel, theirs = socket.socketpair()
        with theirs:
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *modules],
                stdin=theirs.fileno(),
                pass_fds=held,
                env=os.environ | ONE_THREAD | NO_ARROW_THREAD,
            )
        atexit.register(process.kill)
        return self._channel

    def run(self, script: Path, log: str, threads: int, arguments: Sequence[Any]) -> bool:
        """Calls the script's `main`, and says whether it succeeded. If not, the log has the cause."""
        ours, theirs = socket.socketpair()
        with self._turn, theirs:
            channel = self._channel or self.start()
            socket.send_fds(channel, [b"."], [theirs.fileno()])
            channel.recv(1)
        outcome = b""
        with ours, suppress(ConnectionError):
            ours.sendall(json.dumps([script, log, threads, arguments], default=str).encode() + b"\n")
            outcome = ours.recv(1)
        if not outcome:
            from tastenet.study.pipeline.job import log_failure

            log_failure(log, KILLED)
        return outcome == DONE


def _serve(channel: socket.socket, modules: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C ends a job at once, with no traceback
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # jobs report for themselves, and nobody waits for them
    faulthandler.enable()
    while True:
        if modules and not select.select([channel], [], [], 0)[0]:
            _preload(modules.pop(0))
            continue
        message, descriptors, _, _ = socket.recv_fds(channel, 1, 1)
        if not message:
            return
        channel.sendall(b".")
        gc.freeze()  # or the fork's first collection would copy every page
        with socket.socket(fileno=descriptors[0]) as connection:
            if os.fork() == 0:
                channel.close()
                signal.signal(signal.SIGCHLD, signal.SIG_DFL)
                _do_job(connection)


def _preload(name: str) -> None:
    with suppress(Exception):  # the job that needs the module will meet the error, and log it
        module = importlib.import_module(name)
        if name == "numba":
            module.njit(lambda: 0)()  # numba sets up its compiler on first use, even to read its cache


def _do_job(connection: socket.socket) -> NoReturn:
    outcome = FAILED
    try:
        script, log, threads, arguments = json.loads(connection.makefile("rb").readline())
        threading.Thread(target=_end_with_snakemake, args=[connection], daemon=True).start()
        os.environ["NUMBA_NUM_THREADS"] = str(threads)
        if "numba" in sys.modules:
            sys.modules["numba"].config.reload_config()

        from pydantic import validate_call

        from tastenet.study.pipeline.job import job

        with job(log):
            validate_call(runpy.run_path(script)["main"])(*arguments)
        outcome = DONE
    finally:
        with suppress(OSError):
            sys.stdout.flush()
            sys.stderr.flush()
            connection.sendall(outcome)
        _end()


def _end_with_snakemake(connection: socket.socket) -> None:
    """A job that outlived a killed build would write beside the next one."""
    with suppress(OSError):
        connection.recv(1)
    _end()


def _end() -> NoReturn:
    try:
        for child in psutil.Process().children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                child.kill()
    finally:
        os._exit(0)


if __name__ == "__main__":
    _channel = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    _serve(_channel, sys.argv[1:])

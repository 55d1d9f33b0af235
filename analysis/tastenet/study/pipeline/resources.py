"""The threads and memory that each job declares."""

import os
from functools import cache
from typing import Any

from tastenet.study.pipeline.loading import read_yaml

PARALLEL_FROM_MILLIONS = 2  # smaller jobs finish sooner side by side, on one thread each


@cache
def _measured() -> dict[str, Any]:
    return read_yaml("workflow/resources.yaml")


def _entry(job: str) -> dict[str, Any]:
    """`job` is a rule's name or a module's."""
    return _measured()["default"] | _measured().get(job.removeprefix("tastenet."), {})


def threads(job: str, millions: float) -> int:
    return _entry(job)["threads"] if millions >= PARALLEL_FROM_MILLIONS else 1


def memory_mb(job: str, millions: float = 0) -> int:
    entry = _entry(job)
    return int(entry["mb"] + entry["mb_per_million"] * millions)


def machine_memory_mb() -> int:
    """What jobs on this machine may use between them: the rest is left to the system."""
    return int(0.8 * os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**20)

"""Tries a user's files before any job starts, so that a fault in them costs one line of output."""

from tastenet.study.pipeline.datasets import read_dataset
from tastenet.study.pipeline.plan import Plan

MAX_MILLIONS = 5  # a larger file is read once only, by its job, which gives the same message


def check_own_files(plan: Plan) -> None:
    for source in plan.sources.values():
        if source.spec["source"] == "own" and source.millions < MAX_MILLIONS:
            read_at = source.folder.stat().st_mtime if source.folder.exists() else 0
            if any(file.stat().st_mtime > read_at for file in source.inputs):
                read_dataset(source.spec)

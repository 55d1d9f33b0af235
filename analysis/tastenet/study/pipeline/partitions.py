"""The job that splits a data set, and the loading of its two halves."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs, Ratings
from tastenet.data.splits import Protocol, partition
from tastenet.errors import LeftOut
from tastenet.features.labels import Labels, Task
from tastenet.models.contract import Problem
from tastenet.store import Result


def split_dataset(
    dataset: str, protocol: dict[str, Any], seed: int, left_out: str | None
) -> tuple[Result, Result]:
    """History with the pairs to predict, and apart from it the holdout's ratings."""
    try:
        data = Dataset.from_result(Result(left_out=left_out).required() and Result.load(dataset))
        history, holdout = partition(data, Protocol(**protocol), seed)
    except LeftOut as reason:
        return Result(left_out=str(reason)), Result(left_out=str(reason))
    stored = history.to_result()
    stored = replace(stored, tables={**stored.tables, "queries": holdout.pairs().table()})
    return stored, Result(tables={"ratings": holdout.table()})


def load_problem(trial: Path, task: Task, seed: int, labels: dict[str, Any], needs: list[str]) -> Problem:
    stored = Result.load(trial / "history")
    history = Dataset.from_result(stored)
    queries = Pairs.from_table(stored.tables["queries"])
    needed = {path: Result.load(trial / path) for path in needs}
    return Problem(
        task, history, queries[:0] if task == "ranking" else queries, seed, Labels(**labels), needed
    )


def load_holdout(trial: Path) -> Ratings:
    return Ratings.from_table(Result.load(trial / "holdout").required().tables["ratings"])


def require_ratings(history: Dataset) -> None:
    if history.scale.implicit:
        raise LeftOut("the ratings are all the same, and such implicit feedback supports ranking alone")

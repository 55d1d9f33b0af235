"""The job that splits a data set, and the loading of its two halves."""

from dataclasses import replace
from pathlib import Path

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs, Ratings
from tastenet.data.splits import partition
from tastenet.errors import LeftOut
from tastenet.features.labels import Task
from tastenet.models.contract import Problem
from tastenet.store import Result
from tastenet.study.pipeline.specs import Split, Terms


def split_dataset(split: Split) -> tuple[Result, Result]:
    """History with the pairs to predict, and apart from it the holdout's ratings."""
    try:
        if split.left_out:
            raise LeftOut(split.left_out)
        data = Dataset.from_result(Result.load(split.dataset))
        history, holdout = partition(data, split.protocol, split.seed, split.like)
    except LeftOut as reason:
        return Result(left_out=str(reason)), Result(left_out=str(reason))
    stored = history.to_result()
    stored = replace(stored, tables={**stored.tables, "queries": holdout.pairs().table()})
    return stored, Result(tables={"ratings": holdout.table()})


def load_problem(trial: Path, task: Task, terms: Terms, needs: list[str]) -> Problem:
    stored = Result.load(trial / "history")
    history = Dataset.from_result(stored)
    queries = Pairs.from_table(stored.tables["queries"])
    needed = {path: Result.load(trial / path) for path in needs}
    queries = queries[:0] if task == "ranking" else queries
    return Problem(task, history, queries, terms.seed, terms.labels, needed, terms.cutoff)


def load_holdout(trial: Path) -> Ratings:
    return Ratings.from_table(Result.load(trial / "holdout").required().tables["ratings"])


def require_ratings(history: Dataset) -> None:
    if history.scale.implicit:
        raise LeftOut("the ratings are all the same, and such implicit feedback supports ranking alone")

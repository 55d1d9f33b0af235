"""Our side of the stages that time what users call, with threads as a user would have them."""

import contextlib
import io
import json
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import tastenet
from benchmarks import stages
from benchmarks.ours import model_stage
from benchmarks.worker import Timed, facts


def inspect_csv(folder: Path) -> Timed:
    return _inspect(folder, "csv")


def inspect_parquet(folder: Path) -> Timed:
    return _inspect(folder, "parquet")


def _inspect(folder: Path, suffix: str) -> Timed:
    from tastenet.cli import main

    def inspect(name: str) -> dict[str, Any]:
        with contextlib.redirect_stdout(io.StringIO()) as printed:
            if main(["inspect", str(folder / f"{name}.{suffix}"), "--json"]):
                raise SystemExit(1)
        return json.loads(printed.getvalue())

    inspect("first-rows")  # start-up is left out on both sides
    return Timed(
        lambda: inspect("ratings"),
        lambda summary: np.array([[summary[name]] for name in ("users", "movies", "ratings", "mean")]),
    )


def lists_quick(folder: Path) -> Timed:
    return model_stage(folder, "ranking", "ease", stages.EASE_QUICK)


def lists_best(folder: Path) -> Timed:
    return model_stage(folder, "ranking", "recommender", {})


def taste_fit(folder: Path) -> Timed:
    ratings, pairs, items = (
        pd.read_parquet(folder / f"{name}.parquet") for name in ("ratings", "pairs", "items")
    )
    tags = pd.read_parquet(folder / "tags.parquet") if (folder / "tags.parquet").exists() else None
    network, seed = tastenet.TasteNetwork, facts(folder)["seed"]
    return Timed(lambda: network(seed=seed).fit(ratings, items=items, tags=tags).predict(pairs))


def explainable_boosting(folder: Path) -> Timed:
    return model_stage(folder, "preference", "explainable_boosting", stages.BOOSTING_MACHINE)


def explainable_boosting_trimmed(folder: Path) -> Timed:
    return model_stage(folder, "preference", "explainable_boosting", {})


def factors_fit(folder: Path) -> Timed:
    ratings, pairs = (pd.read_parquet(folder / f"{name}.parquet") for name in ("ratings", "pairs"))
    model, seed = tastenet.BayesianFactors, facts(folder)["seed"]
    return Timed(lambda: model(seed=seed, **stages.FACTORS_PUBLIC).fit(ratings).predict(pairs))

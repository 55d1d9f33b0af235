"""Times the library's calls on the embedded sample, and with ten times its users. Writes growth.csv."""

import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

import tastenet
from benchmarks.worker import Timed, measure
from tastenet.data.movielens import read_sample
from tastenet.store import write_text

TIMES = 10
REPEATS = 5
SLACK = 1.5  # a call may grow this much faster than its job, for caches and the noise of short times


class Constant:
    """A model that costs nothing, so that `evaluate` alone is timed."""

    def fit(self, ratings: pd.DataFrame) -> "Constant":
        return self

    def predict(self, pairs: pd.DataFrame) -> np.ndarray:
        return np.linspace(0.1, 0.9, len(pairs))


def calls(ratings: pd.DataFrame, items: pd.DataFrame) -> dict[str, tuple[int, Callable[[], Any]]]:
    """Each call, with how many times larger its job is with TIMES the users."""
    model, users = tastenet.TasteNetwork(seed=1).fit(ratings, items=items), ratings["user"].unique()
    pairs = ratings[["user", "item"]]
    own, one_each = pairs[pairs["user"] == users[0]], pairs.drop_duplicates("user").to_numpy()
    return {
        "predict, one user": (1, lambda: model.predict(own)),
        "explain, one user": (1, lambda: model.explain(*one_each[0])),
        "recommend, one user": (1, lambda: model.recommend(users[:1])),
        "predict, all ratings": (TIMES, lambda: model.predict(pairs)),
        "explain, a film for every user": (TIMES, lambda: [model.explain(*pair) for pair in one_each]),
        "recommend, all users": (TIMES, lambda: model.recommend(users)),
        "evaluate": (TIMES, lambda: tastenet.evaluate({"constant": Constant()}, ratings, task="preference")),
    }


def growth_table() -> pd.DataFrame:
    data = read_sample()
    items = data.movies[["movie_id", "title", "year", "genres"]].rename(columns={"movie_id": "item"})
    rows, seconds = data.ratings, {}
    usual = pd.DataFrame(
        {"user": rows.user, "item": items["item"].to_numpy()[rows.movie], "rating": rows.rating}
    )
    for name, copies in (("seconds", 1), ("seconds_larger", TIMES)):
        ratings = pd.concat(
            [usual.assign(user=usual["user"] + copy * data.n_users) for copy in range(copies)]
        )
        work = calls(ratings, items)
        timed = {call: Timed(function, lambda _: np.empty(0)) for call, (_, function) in work.items()}
        seconds[name] = {call: measure(one, REPEATS)[0]["seconds"] for call, one in timed.items()}
    table = pd.DataFrame(seconds).rename_axis("call")
    table["growth"] = (table["seconds_larger"] / table["seconds"]).round(1)
    table["job_growth"] = [job for job, _ in work.values()]
    return table.assign(growth_ok=table["growth"] <= SLACK * table["job_growth"]).round(6).reset_index()


if __name__ == "__main__":
    measured = growth_table()
    write_text(Path(sys.argv[1]), measured.to_csv(index=False))
    print(measured.to_string(index=False))

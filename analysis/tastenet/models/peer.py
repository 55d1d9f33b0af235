"""Another library's factor model, run on the same rows in the environment that `make records` creates."""

import os
import subprocess
import tempfile
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, PositiveFloat

from tastenet.bundle import ROOT
from tastenet.errors import InputError, LeftOut
from tastenet.models import peer_programs
from tastenet.models.contract import Prediction, Problem
from tastenet.models.factors.periods import DAY
from tastenet.models.factors.side_features import demographics
from tastenet.settings import StrictSettings

TASKS = ("rating", "like", "like_no3")
PEERS_PYTHON = ROOT / ".conda-peers/bin/python"
THREADS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS")


class Settings(StrictSettings):
    """`implicit` names the sides that are also described by their partners: who rated what.

    `likelihood` and `burn_in` are myFM's, and the penalty and weights cmfrec's. `installed` is found
    when the jobs are planned, so that a peer that was left out runs once its environment exists.
    """

    library: Literal["myfm", "cmfrec"]
    rank: int = Field(16, ge=1)
    sweeps: int = Field(100, ge=1)
    implicit: list[Literal["user", "movie"]] = Field(default=["user", "movie"])
    side_information: bool = True
    likelihood: Literal["ordinal", "gaussian"] = "ordinal"
    burn_in: int = Field(10, ge=0)
    penalty: PositiveFloat = 15
    per_rating: bool = False  # whether a row's penalty is multiplied by its number of ratings
    implicit_weight: PositiveFloat = 1
    side_weight: PositiveFloat = 1
    installed: bool = Field(default_factory=lambda: PEERS_PYTHON.exists())


def predict(problem: Problem, settings: Settings) -> Prediction:
    if not settings.installed:
        raise LeftOut("the peers' environment is missing; `make records` creates it")
    with tempfile.TemporaryDirectory(prefix="tastenet-peer-") as folder:
        np.savez(Path(folder, "given.npz"), allow_pickle=False, **given(problem, settings))
        arguments = [folder, settings.model_dump_json(), str(problem.seed)]
        environment = os.environ | dict.fromkeys(THREADS, "1") | {"TQDM_DISABLE": "1"}
        command = [str(PEERS_PYTHON), "-I", peer_programs.__file__, *arguments]
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        if done.returncode:
            raise InputError(f"{settings.library} failed with status {done.returncode}.\n{done.stderr}")
        values = np.load(Path(folder, "answer.npy"))
    return Prediction(problem.history.scale.clip(values) if problem.task == "rating" else values.clip(0, 1))


def given(problem: Problem, settings: Settings) -> dict[str, np.ndarray]:
    """What our own model may see of the problem, as plain arrays."""
    history = problem.history
    arrays = {"target": history.ratings.rating if problem.task == "rating" else problem.history_labels()}
    for prefix, pairs in (("", history.ratings), ("query_", problem.queries)):
        arrays |= {f"{prefix}user": pairs.user, f"{prefix}movie": pairs.movie}
        if pairs.timestamp is not None:
            arrays[f"{prefix}day"] = pairs.timestamp // DAY
    if not settings.side_information:
        return arrays | {"users": np.zeros((history.n_users, 0)), "movies": np.zeros((history.n_movies, 0))}
    return arrays | {"users": demographics(history.users) > 0, "movies": history.characteristics.relevance}

"""Typed objects and their stored form."""

from dataclasses import dataclass, field
from typing import Annotated

import numpy as np
import pandas as pd
import pytest
from numpy.typing import NDArray
from pydantic import ValidationError

from tastenet.errors import LeftOut
from tastenet.settings import StrictSettings
from tastenet.store import File, Flat, Result, Stored


class Settings(StrictSettings):
    rank: int = 3


@dataclass(frozen=True)
class Interval:
    low: float
    high: float


@dataclass(frozen=True)
class Example:
    film: str
    reasons: pd.DataFrame


@dataclass(frozen=True)
class View:
    result: Result


@dataclass(frozen=True)
class Reading(Stored):
    users: int
    sizes: dict[int, tuple[float, float]]
    interval: Interval
    settings: Settings
    effects: pd.DataFrame
    weights: NDArray[np.float32]
    network: Annotated[str, File("model.bif")]
    example: Example
    by_tag: dict[str, pd.DataFrame]
    examples: list[Example]
    scores: Annotated[View, Flat]
    absent: pd.DataFrame | None
    notes: list[str] = field(default_factory=list)


TABLE = pd.DataFrame({"trait": ["noir", "camp"], "effect": [0.5, np.nan]})
READING = Reading(
    np.int64(4),
    {5: (0.25, np.inf)},
    Interval(np.float32(0.5), 1.0),
    Settings(rank=7),
    TABLE,
    np.ones(3, np.float32),
    "network {}",
    Example("Heat", TABLE[:1]),
    {"../sci-fi": TABLE, "a.b": TABLE[:1]},
    [Example("Ran", TABLE)],
    View(Result({"n": 9}, {"metrics": TABLE})),
    None,
)


def test_a_typed_object_comes_back_whole_from_plainly_named_files(tmp_path):
    READING.save(tmp_path / "reading")
    back = Reading.load(tmp_path / "reading")
    assert (back.users, back.sizes, back.interval) == (4, {5: (0.25, np.inf)}, Interval(0.5, 1.0))
    assert (back.settings, back.network, back.absent) == (Settings(rank=7), "network {}", None)
    assert back.effects.equals(TABLE) and back.weights.dtype == np.float32
    assert back.example.film == "Heat" and back.example.reasons.equals(TABLE[:1])
    assert {tag: len(table) for tag, table in back.by_tag.items()} == {"../sci-fi": 2, "a.b": 1}
    assert [(example.film, len(example.reasons)) for example in back.examples] == [("Ran", 2)]
    assert back.scores.result.facts["n"] == 9
    files = {path.name for path in (tmp_path / "reading").iterdir()}
    assert {
        "effects.parquet",
        "weights.npy",
        "model.bif",
        "example.reasons.parquet",
        "metrics.parquet",
    } < files
    assert [path.name for path in tmp_path.iterdir()] == ["reading"]


def test_loading_checks_types_fills_defaults_and_passes_on_a_left_out_step():
    stored = READING.to_result()
    del stored.facts["notes"]
    assert Reading.from_result(stored | Result({"cost": 1})).notes == []
    with pytest.raises(ValidationError):
        Reading.from_result(stored | Result({"users": "many"}))
    with pytest.raises(LeftOut, match="too few"):
        Reading.from_result(Result(left_out="too few users"))

"""What the public models share: settings, reading tables, and saving."""

import sys
from abc import ABC, abstractmethod
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import ValidationError

from tastenet.data.dataset import Dataset
from tastenet.data.own.reader import Source, read_own, read_pairs
from tastenet.data.own.settings import ReadingSettings
from tastenet.data.ratings import Pairs
from tastenet.errors import InputError, LeftOut
from tastenet.features.labels import Task
from tastenet.library.ids import Ids
from tastenet.models.contract import Prediction, Problem
from tastenet.settings import StrictSettings
from tastenet.store import MANIFEST, Flat, Result, Stored

SAVED_AS = "saved_model"  # the fact that marks a folder as ours, and names the class


@dataclass(frozen=True)
class Training(Stored):
    """What a fitted model was given. `described` says whether that included a table about the items."""

    seed: int
    settings: dict[str, Any]
    users: Ids
    items: Ids
    ratings: int
    described: bool
    notes: list[str]


@dataclass(frozen=True)
class _Saved(Stored):
    saved_model: str
    training: Annotated[Training, Flat]
    fit: Result


def checked[T: StrictSettings](shape: type[T], values: dict[str, Any], taker: str) -> T:
    try:
        return shape(**values)
    except ValidationError as error:
        first = error.errors()[0]
        name = ".".join(map(str, first["loc"]))
        if first["type"] == "extra_forbidden":
            raise InputError(
                f"{taker} has no setting {name}. It has {', '.join(shape.model_fields)}."
            ) from None
        raise InputError(f"Bad setting {name}: {first['msg'].removeprefix('Value error, ')}.") from None


def checked_seed(seed: Any) -> int:
    if not isinstance(seed, int | np.integer) or not 0 <= seed < 2**31:
        raise InputError(f"seed must be a whole number from 0 to {2**31 - 1}, not {seed!r}.")
    return int(seed)


def read_tables(
    ratings: Source,
    about_items: dict[str, Source | None],
    reading: dict[str, Any],
    test: Source | None = None,
) -> Dataset:
    """Whatever was dropped is reported, since a notebook shows nothing else of the reading."""
    items, characteristics, tags = (about_items.get(name) for name in ("items", "characteristics", "tags"))
    settings = checked(ReadingSettings, reading, "Reading a table")
    data = read_own(ratings, settings, movies=items, test=test, characteristics=characteristics, tags=tags)
    for reason, count in data.facts["dropped"].items():
        print(f"tastenet: dropped {count:,} of the rows: {reason}.", file=sys.stderr)
    return data


class Model[S: StrictSettings, F: Stored](ABC):
    """A model with settings of type S, whose fit is an F."""

    TASKS: ClassVar[tuple[Task, ...]]
    _settings_class: type[S]
    _fit_class: type[F]

    def __init__(self, seed: int = 1, **settings: Any) -> None:
        self.seed, self.settings = (
            checked_seed(seed),
            checked(self._settings_class, settings, type(self).__name__),
        )
        self._state: tuple[Training, F] | None = None
        self._about_items: dict[str, Source | None] | None = {}

    def fit(
        self,
        ratings: Source,
        items: Source | None = None,
        tags: Source | None = None,
        characteristics: Source | None = None,
        **reading: Any,
    ) -> Self:
        """Learns from every rating, and returns the model.

        Parameters
        ----------
        ratings : DataFrame or path
            Columns user, item, rating and optionally a time, under any name that `tastenet inspect` accepts.
        items : DataFrame or path, optional
            The items' ids with their titles, years and genres, or other columns that describe them.
        tags : DataFrame or path, optional
            A row for each use of a tag: item, tag and optionally user.
        characteristics : DataFrame or path, optional
            Instead of tags: how well each label applies to each item, from 0 to 1.
        **reading
            For a table that is ambiguous, such as ``scale=(1, 10)`` or ``columns=["who", "what", "mark"]``.
        """
        about_items = {"items": items, "tags": tags, "characteristics": characteristics}
        data = read_tables(ratings, about_items, reading)
        if data.scale.implicit:
            raise InputError("The ratings are all the same, so there is no liking to learn from them.")
        try:
            fit = self._fit(data)
        except LeftOut as reason:
            raise InputError(f"Cannot fit: {reason}.") from None
        described, settings = (
            any(table is not None for table in about_items.values()),
            self.settings.model_dump(),
        )
        training = Training(
            self.seed, settings, *Ids.of(data), len(data.ratings), described, data.facts["notes"]
        )
        self._state, self._about_items = (training, fit), about_items
        return self

    @property
    def notes(self) -> list[str]:
        """What was guessed and what was ignored in reading the tables."""
        return self._training.notes

    def save(self, path: str | PathLike[str]) -> None:
        """Writes a folder of JSON, Parquet and NumPy files for `tastenet.load`. Nothing is pickled.

        The folder holds what was learned of each user, so share it as you would their ratings.
        """
        folder, saved = (
            Path(path).expanduser(),
            _Saved(type(self).__name__, self._training, self._fitted.to_result()),
        )
        # Saving replaces the folder, so it must not hold anything else.
        if folder.exists() and (folder.is_file() or {*folder.iterdir()} - _files_of_a_model(folder)):
            raise InputError(f"{folder} exists and is not just a saved model. Choose another path.")
        saved.save(folder.resolve())

    @classmethod
    def _loaded(cls, result: Result) -> Self:
        saved = _Saved.from_result(result)
        model = cls(saved.training.seed, **saved.training.settings)
        model._state = saved.training, cls._fit_class.from_result(saved.fit)
        model._about_items = None if saved.training.described else {}
        return model

    def __repr__(self) -> str:
        given = {"seed": self.seed} | self.settings.model_dump(exclude_defaults=True)
        call = f"{type(self).__name__}({', '.join(f'{key}={value!r}' for key, value in given.items())})"
        if self._state is None:
            return f"{call}, not fitted"
        known = self._training
        sizes = f"{known.ratings:,} ratings of {len(known.items):,} items by {len(known.users):,} users"
        return f"{call}, fitted to {sizes}"

    @property
    def _training(self) -> Training:
        return self._required_state()[0]

    @property
    def _fitted(self) -> F:
        return self._required_state()[1]

    def _required_state(self) -> tuple[Training, F]:
        if self._state is None:
            raise InputError(f"This {type(self).__name__} is not fitted yet. Call fit(ratings) first.")
        return self._state

    def _pairs(self, pairs: Source) -> Pairs:
        known, table = self._training, read_pairs(pairs)
        times = table["timestamp"].to_numpy() if "timestamp" in table else None
        return Pairs(known.users.rows(table["user"]), known.items.rows(table["item"]), timestamp=times)

    @abstractmethod
    def _fit(self, data: Dataset) -> F: ...

    @abstractmethod
    def _solve(self, problem: Problem) -> Prediction:
        """A fresh fit to the problem's history, by the same function as the workflow's job."""


def _files_of_a_model(folder: Path) -> set[Path]:
    if not (folder / MANIFEST).is_file() or SAVED_AS not in (saved := Result.load(folder)).facts:
        return set()
    names = [
        MANIFEST,
        *(f"{name}.parquet" for name in saved.tables),
        *(f"{name}.npy" for name in saved.arrays),
    ]
    return {folder / name for name in names}

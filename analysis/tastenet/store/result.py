"""The stored form of every step's work."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, fields, is_dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tastenet.errors import InputError, LeftOut
from tastenet.store.files import staged

if TYPE_CHECKING:
    import pandas as pd

FORMAT_VERSION = 1
MANIFEST = "result.json"


@dataclass
class Result:
    """JSON facts, Parquet tables, NumPy arrays and text files. Nothing is pickled.

    Tables are stored without their index. `left_out` holds the reason when the data could not
    support the step; such a result is false.
    """

    facts: dict[str, Any] = field(default_factory=dict)
    tables: Mapping[str, "pd.DataFrame"] = field(default_factory=dict)
    arrays: Mapping[str, np.ndarray] = field(default_factory=dict)
    texts: Mapping[str, str] = field(default_factory=dict)
    left_out: str | None = None

    def __bool__(self) -> bool:
        return self.left_out is None

    def __or__(self, other: "Result") -> "Result":
        """The contents of both."""
        return Result(
            self.facts | other.facts,
            {**self.tables, **other.tables},
            {**self.arrays, **other.arrays},
            {**self.texts, **other.texts},
        )

    def required(self) -> "Result":
        """This result; if it was left out, so is the step that asks for it."""
        if self.left_out is not None:
            raise LeftOut(self.left_out)
        return self

    def save(self, folder: Path) -> None:
        manifest: dict[str, Any] = {"format": FORMAT_VERSION, "left_out": self.left_out, "facts": self.facts}
        manifest |= {"tables": [*self.tables], "arrays": [*self.arrays], "texts": [*self.texts]}
        with staged(folder) as staging:
            staging.mkdir()
            for name, table in self.tables.items():
                table.to_parquet(staging / f"{name}.parquet", index=False)
            for name, array in self.arrays.items():
                np.save(staging / f"{name}.npy", array, allow_pickle=False)
            for name, text in self.texts.items():
                (staging / name).write_text(text, encoding="utf-8")
            (staging / MANIFEST).write_text(to_json(manifest), encoding="utf-8")

    @classmethod
    def load(cls, folder: Path | str) -> "Result":
        """Reads the facts now, and each table, array or text when it is first asked for."""
        folder = Path(folder)
        manifest = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if manifest["format"] != FORMAT_VERSION:
            raise InputError(
                f"{folder} is stored in format {manifest['format']}, and this version of tastenet reads "
                f"format {FORMAT_VERSION}. Upgrade tastenet, or delete the folder and build again."
            )
        return cls(
            manifest["facts"],
            Lazy(manifest["tables"], lambda name: _read_table(folder / f"{name}.parquet")),
            Lazy(manifest["arrays"], lambda name: np.load(folder / f"{name}.npy", allow_pickle=False)),
            Lazy(manifest["texts"], lambda name: (folder / name).read_text(encoding="utf-8")),
            manifest["left_out"],
        )


def to_json(value: Any) -> str:
    """JSON that also takes NumPy values, dataclasses and settings."""
    return json.dumps(value, indent=1, ensure_ascii=False, default=_plain)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {member.name: getattr(value, member.name) for member in fields(value)}
    return value.model_dump(mode="json") if hasattr(value, "model_dump") else value.tolist()


def _read_table(path: Path) -> "pd.DataFrame":
    from pyarrow.parquet import ParquetFile

    # pandas would hand Arrow's threads a Python file. If one lets go of it while Python exits, Python aborts.
    with ParquetFile(str(path), pre_buffer=False) as file:
        return file.read(use_threads=False).to_pandas(use_threads=False)


class Lazy(Mapping[str, Any]):
    def __init__(self, names: list[str], read: Any) -> None:
        self._values: dict[str, Any] = dict.fromkeys(names)
        self._read = read

    def __getitem__(self, name: str) -> Any:
        if self._values[name] is None:
            self._values[name] = self._read(name)
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._values

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

"""The one form in which a step hands over its work: a folder that appears whole or not at all.

Code hands over a dataclass that derives from `Stored`. `Result` is what that becomes on disk.
"""

import json
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, is_dataclass
from functools import cache, partial
from pathlib import Path
from types import NoneType, UnionType
from typing import TYPE_CHECKING, Annotated, Any, Self, Union, get_args, get_origin, get_type_hints
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from tastenet.errors import InputError, LeftOut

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
            _Lazy(manifest["tables"], lambda name: _read_table(folder / f"{name}.parquet")),
            _Lazy(manifest["arrays"], lambda name: np.load(folder / f"{name}.npy", allow_pickle=False)),
            _Lazy(manifest["texts"], lambda name: (folder / name).read_text(encoding="utf-8")),
            manifest["left_out"],
        )


@dataclass(frozen=True)
class File:
    """Names a field's file. `Annotated[str, File("model.bif")]` is a text; a table or array is renamed."""

    name: str


class Flat:
    """`Annotated[Scores, Flat]` stores a nested dataclass with no prefix, as if its fields were ours."""


class Stored:
    """Gives a dataclass a stored form, which follows from the annotations of its fields.

    ==========================  ==========================================================
    DataFrame, ndarray          `<field>.parquet` (without its index), `<field>.npy`
    Annotated[str, File(name)]  a text file
    a dataclass, dict or list   `<field>.<member>.parquet` and so on, if it holds the above
    Result                      likewise; with no prefix if the field is called `result`
    anything else               a JSON fact, which is checked against its type on loading
    ==========================  ==========================================================

    Any field may be `| None`. Loading reads only what the class declares, and a field that was not stored
    takes its default. A nested class with its own `to_result` and `from_result` is stored by those.

    >>> @dataclass(frozen=True)
    ... class Biases(Stored):
    ...     mean: float
    ...     films: np.ndarray
    >>> Biases.from_result(Biases(3.5, np.zeros(2)).to_result()).mean
    3.5
    """

    def to_result(self) -> Result:
        return _pack_fields(self)

    @classmethod
    def from_result(cls, result: Result) -> Self:
        """Raises LeftOut if the step was left out."""
        return _unpack_fields(cls, result.required())

    def save(self, folder: Path | str) -> None:
        self.to_result().save(Path(folder))

    @classmethod
    def load(cls, folder: Path | str) -> Self:
        return cls.from_result(Result.load(folder))


def as_result(value: Stored | Result) -> Result:
    return value if isinstance(value, Result) else value.to_result()


@cache
def _annotations(record: type) -> dict[str, Any]:
    import pandas as pd

    hints = get_type_hints(record, localns={"pd": pd}, include_extras=True)
    return {member.name: hints[member.name] for member in fields(record) if member.init}


def _bare(annotation: Any) -> tuple[Any, tuple[Any, ...]]:
    """The type without `Annotated` and `| None`, and the marks that `Annotated` gave it."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is Annotated:
        return _bare(arguments[0])[0], arguments[1:]
    if origin in (Union, UnionType) and len(arguments) == 2 and NoneType in arguments:
        return _bare(next(argument for argument in arguments if argument is not NoneType))
    return annotation, ()


def _place(name: str, annotation: Any) -> tuple[str, str, Any]:
    """How a value is stored, under what name, and its bare type."""
    import pandas as pd

    kind, marks = _bare(annotation)
    file = next((mark.name for mark in marks if isinstance(mark, File)), None)
    origin, arguments = get_origin(kind) or kind, get_args(kind)
    if kind is pd.DataFrame:
        form = "tables"
    elif origin in (np.ndarray, NDArray):
        form = "arrays"
    elif kind is str and file:
        form = "texts"
    elif Flat in marks or (kind is Result and name == "result"):
        form = "flat"
    elif kind is Result:
        form = "record"
    elif is_dataclass(kind) and isinstance(kind, type):
        own_form = getattr(kind, "to_result", Stored.to_result) is not Stored.to_result
        form = "record" if own_form or any(map(_has_files, _annotations(kind).values())) else "fact"
    elif origin in (dict, Mapping, list, Sequence) and arguments and _has_files(arguments[-1]):
        form = "members"
    else:
        form = "fact"
    return form, file or name, kind


def _has_files(annotation: Any) -> bool:
    return _place("", annotation)[0] != "fact"


def _pack_record(value: Any) -> Result:
    return value if isinstance(value, Result) else getattr(type(value), "to_result", _pack_fields)(value)


def _unpack_record(kind: Any, result: Result) -> Any:
    return result if kind is Result else getattr(kind, "from_result", partial(_unpack_fields, kind))(result)


def _pack_fields(record: Any) -> Result:
    kind: type = type(record)
    return _pack({name: (getattr(record, name), hint) for name, hint in _annotations(kind).items()})


def _pack(members: Mapping[str, tuple[Any, Any]]) -> Result:
    flat, own = Result(), Result()
    for name, (value, annotation) in members.items():
        form, file, kind = _place(name, annotation)
        if form == "fact" or value is None:
            own.facts[name] = json.loads(to_json(value))
        elif form == "flat":
            flat |= _pack_record(value)
        elif form == "record":
            own |= _nested(name, _pack_record(value))
        elif form == "members":
            items = list(value.values() if isinstance(value, Mapping) else value)
            keys = json.loads(to_json(list(value))) if isinstance(value, Mapping) else [*range(len(items))]
            inner = get_args(kind)[-1]
            packed = _pack({_safe(key): (item, inner) for key, item in zip(keys, items, strict=True)})
            own |= _nested(name, packed) | Result({name: {"keys": keys, "facts": packed.facts}})
        else:
            own |= Result(**{form: {file: value}})  # type: ignore[arg-type]
    return flat | own


def _unpack_fields(record: type, result: Result) -> Any:
    return record(**_unpack(_annotations(record), result))


def _unpack(annotations: Mapping[str, Any], result: Result) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name, annotation in annotations.items():
        form, file, kind = _place(name, annotation)
        if form in ("tables", "arrays", "texts") and file in getattr(result, form):
            values[name] = getattr(result, form)[file]
        elif name in result.facts and result.facts[name] is None:
            values[name] = None
        elif form == "flat":
            values[name] = _unpack_record(kind, result)
        elif name not in result.facts:
            continue
        elif form == "record":
            values[name] = _unpack_record(kind, _inside(name, result, result.facts[name]))
        elif form == "members":
            keys, inner = result.facts[name]["keys"], _inside(name, result, result.facts[name]["facts"])
            items = list(_unpack(dict.fromkeys(map(_safe, keys), get_args(kind)[-1]), inner).values())
            values[name] = dict(zip(keys, items, strict=True)) if len(get_args(kind)) == 2 else items
        elif form == "fact":
            values[name] = _checker(kind).validate_python(result.facts[name])
    return values


@cache
def _checker(kind: Any) -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(kind)


def _safe(key: Any) -> str:
    """A key, which may be a user's text, as a part of a file name."""
    return quote(str(key), safe="").replace(".", "%2E")


def _nested(name: str, inner: Result) -> Result:
    parts = (inner.tables, inner.arrays, inner.texts)
    files: list[Any] = [{f"{name}.{file}": value for file, value in part.items()} for part in parts]
    return Result({name: inner.facts}, *files)


def _inside(name: str, outer: Result, facts: dict[str, Any]) -> Result:
    def part(files: Mapping[str, Any]) -> Any:
        names = [file.removeprefix(f"{name}.") for file in files if file.startswith(f"{name}.")]
        return _Lazy(names, lambda file: files[f"{name}.{file}"])

    return Result(facts, part(outer.tables), part(outer.arrays), part(outer.texts))


def to_json(value: Any) -> str:
    """JSON that also takes NumPy values, dataclasses and settings."""
    return json.dumps(value, indent=1, ensure_ascii=False, default=_plain)


def _plain(value: Any) -> Any:
    if is_dataclass(value):
        return {member.name: getattr(value, member.name) for member in fields(value)}
    return value.model_dump(mode="json") if hasattr(value, "model_dump") else value.tolist()


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yields a path to write a file or folder at, and moves it to `target` if no error occurs."""
    target.parent.mkdir(parents=True, exist_ok=True)
    staging = target.with_name(f".{target.name}.partial")
    _remove(staging)
    try:
        yield staging
        if target.is_dir():
            shutil.rmtree(target)
        staging.replace(target)
    finally:
        _remove(staging)


def write_text(target: Path, text: str) -> None:
    with staged(target) as file:
        file.write_text(text, encoding="utf-8")


def copy_whole(source: Path, target: Path) -> None:
    """A file or a folder, without the hidden files that Snakemake leaves in one."""
    with staged(target) as staging:
        if source.is_dir():
            shutil.copytree(source, staging, ignore=shutil.ignore_patterns(".*"))
        else:
            shutil.copyfile(source, staging)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def _read_table(path: Path) -> "pd.DataFrame":
    from pyarrow.parquet import ParquetFile

    # pandas would hand Arrow's threads a Python file. If one lets go of it while Python exits, Python aborts.
    with ParquetFile(str(path), pre_buffer=False) as file:
        return file.read(use_threads=False).to_pandas(use_threads=False)


class _Lazy(Mapping[str, Any]):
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

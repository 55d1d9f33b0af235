"""Turns a dataclass into the stored form and back, by the annotations of its fields."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, partial
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Self, Union, get_args, get_origin, get_type_hints
from urllib.parse import quote

import numpy as np
from numpy.typing import NDArray

from tastenet.store.result import Lazy, Result, to_json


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
        return Lazy(names, lambda file: files[f"{name}.{file}"])

    return Result(facts, part(outer.tables), part(outer.arrays), part(outer.texts))

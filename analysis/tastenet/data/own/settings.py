"""The settings that decide how an ambiguous file is read."""

import codecs
from typing import Annotated, Any, Literal

from pydantic import Field, FiniteFloat, field_validator

from tastenet.settings import StrictSettings

SEPARATORS = {"tab": "\t", "colons": "::", "semicolon": ";", "bar": "|", "comma": ",", "space": " "}


class ReadingSettings(StrictSettings):
    """Each is worked out from the file unless it is given."""

    layout: Annotated[
        Literal["long", "wide", "wide_by_film", "matrix"] | None,
        Field(description="a row for each rating (long), user (wide; matrix if there are no ids) or film"),
    ] = None
    columns: Annotated[
        tuple[str, ...] | None,
        Field(description="the user, film, rating and time columns, by name or number; 'none' skips one"),
    ] = None
    movie_columns: Annotated[
        tuple[str, ...] | None, Field(description="the film table's id, title, year and genres, likewise")
    ] = None
    scale: Annotated[
        tuple[FiniteFloat, FiniteFloat] | None,
        Field(description="the lowest and highest rating; values outside are dropped and counted"),
    ] = None
    missing: Annotated[tuple[str, ...], Field(description="further values that mean 'not rated'")] = ()
    decimal: Annotated[Literal["point", "comma"] | None, Field(description="the decimal mark")] = None
    day_first: Annotated[bool | None, Field(description="whether 01/02/2024 is the first of February")] = None
    separator: Annotated[
        str | None, Field(description=f"what parts the cells: {', '.join(SEPARATORS)}, or one character")
    ] = None
    encoding: Annotated[str | None, Field(description="the text's encoding, such as cp1251")] = None
    sheet: Annotated[str | None, Field(description="the workbook's sheet, by name or number")] = None

    @field_validator("columns", "movie_columns", "missing", mode="before")
    @classmethod
    def _as_texts(cls, value: Any) -> Any:
        values = value if isinstance(value, list | tuple) else [value]
        return None if value is None else tuple(map(str, values))

    @field_validator("sheet", "encoding", mode="before")
    @classmethod
    def _as_text(cls, value: Any) -> Any:
        return str(value) if isinstance(value, int | float) else value

    @field_validator("columns", "movie_columns")
    @classmethod
    def _two_to_four(cls, columns: tuple[str, ...] | None) -> tuple[str, ...] | None:
        if columns is not None and not 2 <= len(columns) <= 4:
            raise ValueError("give two to four columns")
        return columns

    @field_validator("scale")
    @classmethod
    def _ascending(cls, scale: tuple[float, float] | None) -> tuple[float, float] | None:
        if scale is not None and scale[0] > scale[1]:
            raise ValueError("give the lowest rating first")
        return scale

    @field_validator("separator")
    @classmethod
    def _known_separator(cls, name: str | None) -> str | None:
        mark = None if name is None else SEPARATORS.get(name, name)
        if mark not in (None, "::") and (len(mark) != 1 or not mark.isascii() or mark in '"\r\n\0'):
            raise ValueError(f"give one of {', '.join(SEPARATORS)}, or one ASCII character")
        return mark

    @field_validator("encoding")
    @classmethod
    def _known_encoding(cls, name: str | None) -> str | None:
        try:
            return name and "".encode(name).decode(name) + codecs.lookup(name).name
        except LookupError:
            raise ValueError(f"{name!r} is no known encoding of text") from None


def setting(name: str, *values: object) -> str:
    """A setting as both the workflow and the command take it: "scale=[1,10] (--scale 1 10)"."""
    words = [f"{value:g}" if isinstance(value, float) else str(value) for value in values]
    listed = f"[{','.join(words)}]" if name in ("columns", "movie_columns", "scale", "missing") else words[0]
    return f"{name}={listed} (--{name.replace('_', '-')} {' '.join(words)})"

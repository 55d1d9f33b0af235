"""One module a subcommand, each with `add_arguments(parser)` and `main(arguments) -> int`."""

import argparse
import sys
from typing import TYPE_CHECKING

from tastenet.errors import InputError

if TYPE_CHECKING:
    from tastenet.data.own.settings import ReadingSettings

READING_OPTIONS: dict[str, dict] = {
    "layout": {"choices": ["long", "wide", "wide_by_film", "matrix"]},
    "columns": {"nargs": "+", "metavar": "COLUMN"},
    "movie_columns": {"nargs": "+", "metavar": "COLUMN"},
    "scale": {"nargs": 2, "metavar": ("LOW", "HIGH")},
    "missing": {"nargs": "+", "metavar": "VALUE"},
    "decimal": {"choices": ["point", "comma"]},
    "day_first": {"nargs": "?", "const": "true", "choices": ["true", "false"]},
    "separator": {},
    "encoding": {},
    "sheet": {},
}


def printable(text: str) -> str:
    """One line that is safe for a terminal: control characters, and any it cannot encode, are spelt out."""
    shown = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    encoding = sys.stdout.encoding or "utf-8"
    return shown.encode(encoding, "backslashreplace").decode(encoding)


def add_reading_options(
    parser: argparse.ArgumentParser, names: tuple[str, ...] = (*READING_OPTIONS,)
) -> None:
    from tastenet.data.own.settings import ReadingSettings

    group = parser.add_argument_group("for a file that is ambiguous")
    for name in names:
        purpose = ReadingSettings.model_fields[name].description
        group.add_argument(f"--{name.replace('_', '-')}", help=purpose, **READING_OPTIONS[name])


def reading_settings(arguments: argparse.Namespace) -> "ReadingSettings":
    from pydantic import ValidationError

    from tastenet.data.own.settings import ReadingSettings

    given = {name: value for name, value in vars(arguments).items() if name in READING_OPTIONS and value}
    try:
        return ReadingSettings(**given)
    except ValidationError as error:
        first = error.errors()[0]
        cause = first["msg"].removeprefix("Value error, ")
        raise InputError(f"--{str(first['loc'][0]).replace('_', '-')}: {cause}.") from error

"""`tastenet predict`: one person's chance of liking each film that they name."""

import argparse
import os
import re
from pathlib import Path

from tastenet.commands import reading_settings
from tastenet.commands.personal import FILE_HELP, add_shared_arguments, meet, show
from tastenet.errors import InputError

FILE_NAME = re.compile(r".*\.(csv|tsv|txt|zip|json|xlsx|parquet)", re.IGNORECASE)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", nargs="?", help=FILE_HELP)
    parser.add_argument("titles", nargs="*", metavar="TITLE", help='in quotes, as "Heat (1995)"')
    parser.add_argument(
        "--list", type=Path, metavar="WATCHLIST", help="a Letterboxd or IMDb watchlist, or one title a line"
    )
    add_shared_arguments(parser)


def main(arguments: argparse.Namespace) -> int:
    import pandas as pd

    from tastenet.recommend.advice import predictions
    from tastenet.recommend.exports import read_watchlist
    from tastenet.recommend.film_lists import typed_films
    from tastenet.recommend.formats import unmatched_words

    files, titles = _file_and_titles(arguments)
    asked = [typed_films(titles)] if titles else []
    if arguments.list:
        asked.append(read_watchlist(arguments.list, reading_settings(arguments)))
    (fan,), _ = meet(files, arguments)
    films = pd.concat(asked, ignore_index=True)
    advice = predictions(fan, films, arguments.study, best_first=bool(arguments.list))
    if advice.not_found and not advice.entries:
        first = unmatched_words(advice.not_found[0])
        raise InputError(f"No film that you named was found in {fan.catalogue.label}. {first}.")
    show(advice, arguments.format)
    return 0


def _file_and_titles(arguments: argparse.Namespace) -> tuple[list[Path], list[str]]:
    """With stated tastes the file may be left out, and then the first word is a title."""
    first, titles, stated = arguments.file, arguments.titles, arguments.more or arguments.less
    if first is None and not stated:
        raise InputError('Give a file of your ratings and a title, as in: predict ratings.csv "Heat (1995)"')
    # Unlike Path's, this test takes a title of any length.
    if first and stated and not os.path.isfile(first) and not FILE_NAME.fullmatch(first):  # noqa: PTH113
        first, titles = None, [first, *titles]
    if not (titles or arguments.list):
        raise InputError('Name a film, as in "Heat (1995)", or give --list WATCHLIST.')
    if file := next(filter(FILE_NAME.fullmatch, titles), None):
        raise InputError(f"{file} is a file, not a title. For a watchlist, give --list {file}.")
    return [Path(first)] if first else [], titles

"""`tastenet recommend`: unseen films for one person, or for two."""

import argparse
import re
from pathlib import Path

from tastenet.commands.personal import FILE_HELP, add_shared_arguments, meet, show
from tastenet.errors import InputError

MAX_COUNT = 1000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, nargs="?", help=FILE_HELP)
    parser.add_argument(
        "other", type=Path, nargs="?", help="a second person's, for films that both would like"
    )
    parser.add_argument("--count", type=int, default=10, help="how many films (default: 10)")
    parser.add_argument(
        "--genre", action="append", default=[], help="only this genre; repeat for any of several"
    )
    parser.add_argument(
        "--year", type=_years, default=(None, None), metavar="YEARS", help="1994, 1990-1999 or 2000-"
    )
    parser.add_argument(
        "--rank",
        choices=["taste", "watch"],
        default="taste",
        help="by how much you would like a film (the default), or by how likely you are to watch it",
    )
    parser.add_argument(
        "--profile", type=Path, metavar="PAGE.html", help="also write a page on which to explore your taste"
    )
    add_shared_arguments(parser)


def main(arguments: argparse.Namespace) -> int:
    from tastenet.recommend.advice import recommendations
    from tastenet.recommend.films import Filter
    from tastenet.recommend.ranking import by_taste, by_watching

    files = [file for file in (arguments.file, arguments.other) if file]
    if not (files or arguments.more or arguments.less):
        raise InputError(
            "Give a file of your ratings, or say what you like, as in --more comedy --less horror."
        )
    if not 1 <= arguments.count <= MAX_COUNT:
        raise InputError(f"--count must be from 1 to {MAX_COUNT}.")
    if page := arguments.profile:
        _check_page(page, files)
    fans, folder = meet(files, arguments)
    wanted = Filter(tuple(arguments.genre), *arguments.year)
    if arguments.rank == "watch":
        films = by_watching(fans, wanted, arguments.count, folder)
    else:
        films = by_taste(fans, wanted, arguments.count)
    advice = recommendations(fans, films.tolist(), arguments.study, arguments.count, arguments.rank)
    if page:
        from tastenet.recommend.page import write_profile

        write_profile(advice.reports[0], wanted, arguments.count, arguments.study, page)
    show(advice, arguments.format)
    return 0


def _check_page(page: Path, files: list[Path]) -> None:
    if page.suffix.lower() not in (".html", ".htm") or page.is_dir():
        raise InputError(f"--profile writes a page, so give it a file name that ends in .html, not {page}.")
    if page.resolve() in map(Path.resolve, files):
        raise InputError(f"--profile would replace your ratings in {page}. Give it another name.")
    if len(files) > 1:
        raise InputError("--profile shows one person's taste. Give it one file.")


def _years(text: str) -> tuple[int | None, int | None]:
    if not (found := re.fullmatch(r"(\d{4})?([-–:])?(\d{4})?", text)) or not (found[1] or found[3]):
        raise argparse.ArgumentTypeError("give a year or a range, such as 1994, 1990-1999 or 2000-")
    first, last = (int(year) if year else None for year in (found[1], found[3] if found[2] else found[1]))
    return first, last

"""What `recommend` and `predict` share. A person's file is read here and goes nowhere else."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from tastenet.commands import add_reading_options, printable, reading_settings

if TYPE_CHECKING:
    from tastenet.recommend.advice import Advice
    from tastenet.recommend.fan import Fan

FILE_HELP = "a Letterboxd, IMDb, Trakt or movielens.org export, or a typed list"


def add_shared_arguments(parser: argparse.ArgumentParser) -> None:
    for amount in ("more", "less"):
        purpose = f"you want {amount} of this; repeat it for others. It needs no file"
        parser.add_argument(f"--{amount}", action="append", default=[], metavar="TRAIT", help=purpose)
    parser.add_argument("--format", choices=["text", "csv", "json"], default="text")
    parser.add_argument(
        "--study",
        default="sample",
        metavar="NAME",
        help="the catalogue: sample (default; films to 2016), reference (2018), latest (2023) or your own",
    )
    parser.add_argument(
        "--config",
        nargs="+",
        default=[],
        metavar="KEY=VALUE",
        help="what to train the catalogue from, as data_dir=DIR or ratings=FILE",
    )
    add_reading_options(
        parser, ("scale", "missing", "decimal", "day_first", "separator", "encoding", "sheet")
    )


def meet(files: Sequence[Path], arguments: argparse.Namespace) -> tuple[list["Fan"], Path]:
    """A person for each file, or one with no ratings, and the catalogue's folder.

    The files are read first, so that a fault in one costs no training.
    """
    from tastenet.recommend.catalogue import Catalogue
    from tastenet.recommend.exports import Export, read_export
    from tastenet.recommend.fan import Fan
    from tastenet.recommend.film_lists import TYPED
    from tastenet.recommend.shelf import current_catalogue
    from tastenet.study.pipeline.loading import parse_overrides

    settings, stated = reading_settings(arguments), bool(arguments.more or arguments.less)
    exports = [read_export(file, settings, may_be_unrated=stated) for file in files] or [Export.empty()]
    if len(files) > 1 and settings.scale:  # it was meant for the file that has no scale of its own
        unscaled = settings.model_copy(update={"scale": None})
        exports = [
            export if export.source == TYPED else read_export(file, unscaled, may_be_unrated=stated)
            for file, export in zip(files, exports, strict=True)
        ]
    folder = current_catalogue(arguments.study, parse_overrides(arguments.config))
    catalogue = Catalogue.load(folder)
    distinct = len({file.name for file in files}) == len(files)
    names = [file.name if distinct else str(file) for file in files] or [""]
    people = zip(names, exports, strict=True)
    return [
        Fan.of(name, catalogue, export, arguments.more, arguments.less) for name, export in people
    ], folder


def show(advice: "Advice", form: str) -> None:
    from tastenet.recommend import formats

    if form == "json":
        print(json.dumps(formats.to_data(advice), indent=1))
    elif form == "csv":
        print(*map(printable, formats.report_lines(advice)), sep="\n", file=sys.stderr)
        print(*map(printable, formats.to_csv(advice).splitlines()), sep="\n")
    else:
        print(*map(printable, [*formats.list_lines(advice), "", *formats.report_lines(advice)]), sep="\n")

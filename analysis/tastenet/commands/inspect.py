"""`tastenet inspect`: what was understood of a table of ratings."""

import argparse
import json
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tastenet.commands import add_reading_options, printable, reading_settings

if TYPE_CHECKING:
    from tastenet.data.dataset import Dataset

NAMES_SHOWN = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, help="ratings as CSV, TSV, '::', xlsx, JSON or Parquet")
    parser.add_argument("--json", action="store_true", help="print JSON")
    parser.add_argument("--movies", type=Path, metavar="FILE", help="the films' titles, years and genres")
    parser.add_argument("--test", type=Path, metavar="FILE", help="ratings to hold out")
    parser.add_argument("--characteristics", type=Path, metavar="FILE", help="what the films are like")
    parser.add_argument("--characteristic-names", type=Path, metavar="FILE", help="for a bare matrix of them")
    parser.add_argument("--tags", type=Path, metavar="FILE", help="which tags were put on which films")
    add_reading_options(parser)


def main(arguments: argparse.Namespace) -> int:
    from tastenet.data.own.reader import read_own

    data = read_own(
        arguments.file,
        reading_settings(arguments),
        movies=arguments.movies,
        test=arguments.test,
        characteristics=arguments.characteristics,
        characteristic_names=arguments.characteristic_names,
        tags=arguments.tags,
    )
    summary = summarise(data)
    print(json.dumps(summary, indent=1) if arguments.json else "\n".join(map(printable, _lines(summary))))
    return 0


def summarise(data: "Dataset") -> dict[str, Any]:
    """`users` and `movies` count those with a rating."""
    from tastenet.data.blocks import present

    user, times, held = data.ratings.user, data.ratings.timestamp, data.given_holdout
    return {
        "layout": data.facts["layout"],
        "columns": data.facts["columns"],
        "users": 1 + int((user[1:] != user[:-1]).sum()),  # the ratings are sorted by user
        "movies": int(present(data.ratings.movie, data.n_movies).sum()),
        "ratings": len(data.ratings),
        "holdout": None if held is None else int(held.sum()),
        "scale": [data.scale.low, data.scale.high],
        "implicit": data.scale.implicit,
        "mean": round(data.mean, 6),
        "dates": None
        if times is None
        else [str(end.astype("datetime64[s]"))[:10] for end in (times.min(), times.max())],
        "characteristics": len(data.characteristics.names),
        "characteristic_names": data.characteristics.names,
        "movie_columns": data.facts.get("movie_columns", {}),
        "dropped": data.facts["dropped"],
        "notes": data.facts["notes"],
    }


def _lines(summary: dict[str, Any]) -> list[str]:
    low, high = summary["scale"]
    columns = (f"{role.replace('movie', 'film')}: {name}" for role, name in summary["columns"].items())
    described = (f"{role}: {name}" for role, name in summary["movie_columns"].items() if " " not in role)
    names = summary["characteristic_names"]
    listed = f"{len(names):,}: {', '.join(names[:NAMES_SHOWN])}{', ...' * (len(names) > NAMES_SHOWN)}"
    implicit = f"every rating is {low:g}: implicit feedback, for the ranking task alone"
    fields = {
        "Layout": summary["layout"],
        "Columns": "; ".join(columns),
        "Film table": "; ".join(described),
        "Users": f"{summary['users']:,}",
        "Films": f"{summary['movies']:,}",
        "Ratings": f"{summary['ratings']:,}",
        "Holdout": summary["holdout"] and f"{summary['holdout']:,}",
        "Scale": implicit if summary["implicit"] else f"{low:g} to {high:g}",
        "Mean": f"{summary['mean']:.4f}",
        "Dates": summary["dates"] and " to ".join(summary["dates"]),
        "Characteristics": names and listed,
        "Dropped": f"{sum(summary['dropped'].values()):,}",
    }
    return [
        *(f"{label:<16}{value}" for label, value in fields.items() if value),
        *(f"{'':<16}{count:,} {reason}" for reason, count in summary["dropped"].items()),
        *summary["notes"],
    ]

"""The data in the page: the network, its films, and one person's marks. Nobody else's ratings are in it."""

import hashlib
import json
from math import isnan
from typing import Any

import numpy as np

from tastenet.data.titles import title_names
from tastenet.models.traits import people, posterior
from tastenet.models.traits.model import FIRST_TRAIT, TraitModel
from tastenet.recommend import fan as tastes
from tastenet.recommend import reasons
from tastenet.recommend.advice import Report
from tastenet.recommend.fan import Fan
from tastenet.recommend.films import Filter
from tastenet.recommend.formats import unmatched_words

MAX_BYTES = 2_900_000  # with its script and style, the page stays under 3 MB
UNMATCHED_SHOWN = 500
DECIMALS = 5
SAVED_AS = "my-taste.json"
CREDIT = "MovieLens is by GroupLens, for non-commercial use (Harper and Konstan 2015, doi:10.1145/2827872)."


def page_data(report: Report, wanted: Filter, count: int, study: str) -> dict[str, Any]:
    fan, network, table = report.fan, report.fan.catalogue.network, report.fan.catalogue.films.table
    genre_set, genre_sets = table["genres"].factorize()
    genres = [[*filter(None, text.split("|"))] for text in genre_sets]
    asked, ids = {genre.casefold() for genre in wanted.genres}, table["movie_id"].to_numpy()
    marks: dict[str, Any] = dict(zip(ids[fan.films], fan.stars.tolist(), strict=True))
    marks |= {film: "seen" for film in ids[fan.catalogue.films.main[fan.matches.seen]] if film not in marks}
    start = {
        "marks": [*marks.items()],
        "stated": [pair for pair in zip(network.names, fan.stated.tolist(), strict=True) if pair[1]],
        "filters": {
            "genres": sorted({genre for some in genres for genre in some if genre.casefold() in asked}),
            "firstYear": str(wanted.first_year or ""),
            "lastYear": str(wanted.last_year or ""),
        },
    }
    # Browsers give all local files one store, so edits are filed under what they were made to.
    identity = json.dumps([study, fan.catalogue.label, len(table), start]).encode()
    reach = network.films.counts @ (network.design[:-1, FIRST_TRAIT:] > 0)
    data = start | {
        "key": f"tastenet-{hashlib.sha256(identity).hexdigest()[:16]}",
        "model": _model(network),
        "genres": genres,
        "traitOrder": np.lexsort((-reach, network.by_example)).tolist(),
        "count": count,
        "notes": report.notes,
        "unmatched": [unmatched_words(row)[:200] for row in fan.matches.unmatched[:UNMATCHED_SHOWN]],
        "unmatchedCount": len(fan.matches.unmatched),
        "savedAs": SAVED_AS,
        "command": f"tastenet recommend {SAVED_AS}" + f" --study {study}" * (study != "sample"),
    }
    films, whole = _films(fan, genre_set, MAX_BYTES - len(script_json(data).encode()))
    extent = (
        f"The page has {'all' if whole else 'the best-known'} {len(films):,} films of {fan.catalogue.label}"
    )
    extent += "." if isnan(last_year := table["year"].max()) else f", up to {last_year:.0f}."
    notes = report.notes + [extent] * (not whole) + [CREDIT] * ("MovieLens" in fan.catalogue.label)
    return data | {"films": films, "extent": extent, "notes": notes}


def script_json(value: Any) -> str:
    """JSON that no title can close the script element from."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False).replace(
        "<", "\\u003c"
    )


def _model(network: TraitModel) -> dict[str, Any]:
    prior = network.prior
    arrays = {
        "weights": prior.weights,
        "usual": prior.usual,
        "watching": prior.watching,
        "kinship": prior.kinship,
    }
    arrays |= {"precision": prior.taste_map.precision, "variances": prior.taste_map.covariance.diagonal()}
    shared = (vars(module).items() for module in (people, posterior, tastes, reasons))
    return {
        "names": network.names,
        "mean": network.mean,
        "band": network.labels.band,
        "prior": {name: values.astype(float).round(7).tolist() for name, values in arrays.items()}
        | {"noise": float(prior.noise)},
        "link": {name: values.tolist() for name, values in vars(network.link).items()},
        "constants": {name: value for names in shared for name, value in names if name.isupper()},
    }


def _films(fan: Fan, genre_set: np.ndarray, room: int) -> tuple[list[list[Any]], bool]:
    """The person's own films and then the most rated, while there is room; and whether that is all."""
    films, network = fan.catalogue.films, fan.catalogue.network
    learned, ids, index = network.films, films.table["movie_id"].tolist(), films.index
    own, main = np.zeros(len(films), bool), films.main == np.arange(len(films))
    own[fan.films] = own[films.main[fan.matches.seen]] = True
    order = np.lexsort((-learned.counts, ~own))
    quality, reliability, strengths = (
        values.astype(float).round(DECIMALS)
        for values in (learned.quality, learned.reliability, learned.strengths)
    )
    rows, wanted = {}, order[(own | main)[order]].tolist()
    for film in wanted:
        name, *aliases = title_names(index.titles[film])
        year, has = index.years[film], learned.strengths[film] > 0
        row = [ids[film], name, None if isnan(year) else int(year), " ".join(aliases), int(genre_set[film])]
        row += [int(learned.counts[film]), int(network.well_known[film] and main[film])]
        row += [
            quality[film],
            reliability[film],
            learned.traits[film, has].tolist(),
            strengths[film, has].tolist(),
        ]
        room -= len(script_json(row).encode()) + 1
        if room < 0 and not own[film]:
            break
        rows[film] = row
    return [rows[film] for film in sorted(rows)], len(rows) == len(wanted)

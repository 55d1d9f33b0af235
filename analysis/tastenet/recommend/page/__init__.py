"""One offline HTML file that holds the network, on which a person rates films and edits their tastes."""

import html
from pathlib import Path
from string import Template

from tastenet.recommend.advice import Report, catalogue_notes
from tastenet.recommend.catalogue import Catalogue
from tastenet.recommend.exports import Export
from tastenet.recommend.fan import Fan
from tastenet.recommend.films import Filter
from tastenet.recommend.page.contents import page_data, script_json
from tastenet.store import Result, write_text

FOLDER = Path(__file__).parent
SCRIPTS = ("model.js", "reasons.js", "state.js", "parts.js", "page.js")
LIST_LENGTH = 10


def write_profile(report: Report, wanted: Filter, count: int, study: str, target: Path) -> None:
    script = "\n".join(map(_asset, SCRIPTS))
    data = script_json(page_data(report, wanted, count, study))
    page = Template(_asset("page.html")).substitute(style=_asset("page.css"), script=script, data=data)
    write_text(target, page)


def write_explorer(catalogue_folder: Path, target: Path) -> None:
    """The page for someone who has rated nothing yet, or one that says why the study has none."""
    stored = Result.load(catalogue_folder)
    if stored.left_out is not None:
        reason = f"There is nothing to explore, because {html.escape(stored.left_out)}."
        write_text(target, f'<!doctype html><meta charset="utf-8"><title>No catalogue</title><p>{reason}\n')
        return
    catalogue = Catalogue.from_result(stored)
    newcomer = Report(Fan.of("", catalogue, Export.empty(), (), ()), None, catalogue_notes(catalogue))
    write_profile(newcomer, Filter(), LIST_LENGTH, Path(catalogue_folder).parent.name, target)


def _asset(name: str) -> str:
    return (FOLDER / name).read_text(encoding="utf-8")

"""Renders the manuscript with Quarto in a staging folder, and checks what comes out."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tastenet.errors import InputError
from tastenet.store import staged
from tastenet.study.paper.fonts import gather_fonts
from tastenet.study.paper.manuscript import Manuscript
from tastenet.study.paper.quarto import run_quarto
from tastenet.study.results import Results

FORMATS = {"html": "paper.html", "typst": "paper.pdf"}
# Quarto exits with 0 after these.
BROKEN_REFERENCE = re.compile(
    r"Unable to resolve crossref.*|[Cc]itation \S+ not found|Could not fetch resource.*"
)


def render(report: Path, results: Results, figures: Path, target: Path, threads: int) -> None:
    """Leaves paper.html, paper.pdf, their source paper.qmd, and the folder tables/ in `target`."""
    drawings = {file.name: file.read_text(encoding="utf-8") for file in figures.glob("*.svg")}
    manuscript = Manuscript(report, results, drawings)
    source = manuscript.source()

    def render_format(name: str) -> None:
        # Quarto writes beside its source, and two renders in one folder race.
        work = staging / name
        shutil.copytree(report / "assets", work, copy_function=shutil.copyfile)
        for file, text in {**drawings, "paper.qmd": source}.items():
            (work / file).write_text(text, encoding="utf-8")
        if name == "typst":
            gather_fonts(source + "".join(drawings.values()), work / "fonts")
        run = run_quarto("render", "paper.qmd", "--to", name, folder=work)
        if run.returncode:
            raise InputError(f"Quarto could not make {FORMATS[name]}:\n{run.stderr[-2000:]}")
        if broken := BROKEN_REFERENCE.findall(run.stderr):
            raise InputError(f"The manuscript has broken references: {'; '.join(broken)}")
        (work / FORMATS[name]).replace(staging / FORMATS[name])
        shutil.rmtree(work)

    with staged(target) as staging:
        staging.mkdir()
        (staging / "paper.qmd").write_text(source, encoding="utf-8")
        manuscript.save_tables(staging / "tables")
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(render_format, FORMATS))

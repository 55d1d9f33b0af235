"""Renders the manuscript with Quarto in a staging folder, and checks what comes out."""

import re
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from tastenet.errors import InputError
from tastenet.store import Result, staged
from tastenet.study.paper.manuscript import environment
from tastenet.study.paper.quarto import run_quarto
from tastenet.study.results import Results

FORMATS = {"html": "paper.html", "typst": "paper.pdf"}
# Quarto exits with 0 after these.
BROKEN_REFERENCE = re.compile(
    r"Unable to resolve crossref.*|[Cc]itation \S+ not found|Could not fetch resource.*"
)


def render(report: Path, results: Results, figure_folders: list[str], target: Path, threads: int) -> None:
    """Leaves paper.html, paper.pdf and their source, paper.qmd, in `target`."""
    figures = {name: svg for folder in figure_folders for name, svg in Result.load(folder).texts.items()}
    source = environment(report, results, figures).get_template("paper.qmd").render()

    def render_format(name: str) -> None:
        # Quarto writes beside its source, and two renders in one folder race.
        work = staging / name
        shutil.copytree(report / "assets", work, copy_function=shutil.copyfile)
        for file, text in {**figures, "paper.qmd": source}.items():
            (work / file).write_text(text, encoding="utf-8")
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
        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(render_format, FORMATS))

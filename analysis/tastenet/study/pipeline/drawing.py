"""The job that draws one module's figures."""

from pathlib import Path

from tastenet.store import Result
from tastenet.study.figures.style import to_svg
from tastenet.study.pipeline import code
from tastenet.study.results import Results


def draw_figures(module: str, folder: Path) -> Result:
    results = Results(folder)
    figures = {draw.__name__.replace("_", "-"): draw(results) for draw in code.load(module).FIGURES}
    return Result(
        texts={f"{name}.svg": to_svg(figure) for name, figure in figures.items() if figure is not None}
    )

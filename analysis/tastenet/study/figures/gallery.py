"""Draws the figures that a study's manuscript shows."""

from collections.abc import Callable
from contextlib import suppress

from matplotlib.axes import Axes

from tastenet.errors import LeftOut
from tastenet.study.figures import companions, example, frontier, standings, study_a, taste_map
from tastenet.study.figures.style import to_svg
from tastenet.study.results import Results

# Each function returns a figure's panels, or raises LeftOut if the study lacks what it shows.
type Figures = dict[str, Callable[[Results], list[Axes]]]
SHARED: Figures = {"example": example.example, "taste-map": taste_map.taste_map}
REPORT: Figures = SHARED | {"standings": standings.standings}
PAPER: Figures = SHARED | {
    "original-graphs": study_a.original_graphs,
    "confusion": study_a.confusion,
    "frontier": frontier.frontier,
    "newcomers": frontier.newcomers,
    "exploration": study_a.exploration,
    "selection": study_a.selection,
    "personalising": companions.personalising,
    "overview": companions.overview,
    "clusters": companions.clusters,
    "biases": companions.biases,
    "residuals": companions.residuals,
}
# Files that are not panels: a page-wide figure redrawn for a phone, and the README's figure.
SINGLES: Figures = {
    "taste-map-phone": taste_map.taste_map_on_a_phone,
    "frontier-all": frontier.frontier_alone,
}


def draw_all(results: Results) -> dict[str, str]:
    """SVG by file name. A figure's panels are `<name>-1.svg`, `<name>-2.svg` and so on."""
    files = {}
    for name, draw in ((REPORT if results.plan["own"] else PAPER) | SINGLES).items():
        with suppress(LeftOut):
            for place, axes in enumerate(draw(results), 1):
                files[f"{name}.svg" if name in SINGLES else f"{name}-{place}.svg"] = to_svg(axes)
    return files

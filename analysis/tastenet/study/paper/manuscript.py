"""Fills the manuscript's templates with a study's results.

Templates are Jinja with delimiters that Quarto and LaTeX leave free: << value >>, <% statement %> and
<# comment #>. They see `results`, the helpers of `markup`, and `figure`.
"""

from importlib import import_module
from pathlib import Path
from typing import Any

import jinja2

from tastenet.evaluation.bootstrap import DRAWS
from tastenet.evaluation.scores import Scores
from tastenet.study.paper import markup
from tastenet.study.paper.markup import Markdown, escape
from tastenet.study.results import Results


def environment(report: Path, results: Results, figures: dict[str, str]) -> jinja2.Environment:
    def figure(name: str, caption: str, alt: str) -> Markdown:
        """A figure to cite as @fig-<name>."""
        if not drawn(name):
            raise jinja2.TemplateError(f"the text shows the figure {name}, which was not drawn")
        return Markdown(
            f'\n![{escape(caption)}]({name}.svg){{#fig-{name} fig-alt="{escape(alt)}" width=100%}}\n'
        )

    def drawn(name: str) -> bool:
        return f"{name}.svg" in figures

    def helpers(module: str) -> Any:
        """A module of tastenet.study.paper that works out what one section says."""
        return import_module(f"tastenet.study.paper.{module}")

    templates = jinja2.Environment(
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
        loader=jinja2.FileSystemLoader(report),
        undefined=jinja2.StrictUndefined,
        extensions=["jinja2.ext.do"],
        finalize=escape,
        keep_trailing_newline=True,
    )
    templates.filters |= {function.__name__: function for function in markup.FILTERS} | {"markdown": Markdown}
    templates.globals |= {
        function.__name__: function for function in (*markup.FUNCTIONS, figure, drawn, helpers)
    }
    templates.globals |= {"results": results, "scores_of": Scores, "resamples": DRAWS}
    return templates

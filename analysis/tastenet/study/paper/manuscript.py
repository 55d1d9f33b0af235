"""Fills the manuscript's templates with a study's results.

Templates are Jinja with delimiters that Quarto and LaTeX leave free: << value >> and <% statement %>. They
hold the prose. Each section's numbers, tables and verdicts come from one class, which it sees as `s`. A
statement has a line to itself, and only shows or hides whole sentences by a value that the class decided.
"""

import html
import json
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path

import jinja2
import pandas as pd

from tastenet.errors import LeftOut
from tastenet.study.paper import markup
from tastenet.study.paper.contents import SECTIONS
from tastenet.study.paper.markup import Markdown, escape, joined, raw
from tastenet.study.paper.tables import Table, save_listing
from tastenet.study.results import Results


@dataclass
class Manuscript:
    """`figures` names the SVG files that were drawn. The tables and listings are gathered while filling."""

    report: Path
    results: Results
    figures: Collection[str]
    tables: list[Table] = field(default_factory=list)
    listings: dict[str, pd.DataFrame] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._templates = jinja2.Environment(
            block_start_string="<%",
            block_end_string="%>",
            variable_start_string="<<",
            variable_end_string=">>",
            comment_start_string="<#",
            comment_end_string="#>",
            loader=jinja2.FileSystemLoader(self.report),
            undefined=jinja2.StrictUndefined,
            finalize=escape,
            keep_trailing_newline=True,
            trim_blocks=True,
        )
        helpers: list[Callable[..., object]] = [self.section, self.figure, self.table, self.file]
        self._templates.filters |= {function.__name__: function for function in markup.FILTERS}
        self._templates.globals |= {function.__name__: function for function in helpers}
        self._templates.globals |= vars(self.results.nouns)

    def source(self) -> str:
        """The paper for a built-in study, and the short report for a user's own ratings."""
        plan = self.results.plan
        # Escaped text has no quote or backslash, so it is safe in the header's quoted YAML too.
        title = plan["title"] or f"What the ratings say about the {self.results.nouns.items}"
        return self._templates.get_template("own.qmd" if plan["own"] else "paper.qmd").render(title=title)

    def section(self, name: str, optional: bool = False) -> Markdown:
        """A section's text, or why the data cannot support it. An optional one then vanishes."""
        try:
            values = SECTIONS[name](self.results)
        except LeftOut as reason:
            why = escape(self.results.nouns.reworded(str(reason)))
            return Markdown("" if optional else f"This part is left out, because {why}.")
        return Markdown(self._templates.get_template(f"{name}.qmd").render(s=values))

    def figure(self, name: str, *sentences: str) -> Markdown:
        """A figure to cite as @fig-<name>. Its panels stand two abreast, or one above another on a phone."""
        if f"{name}-1.svg" not in self.figures:
            raise jinja2.TemplateError(f"the text shows the figure {name}, which was not drawn")
        caption = joined(*sentences)
        panels = [file for place in range(1, 10) if (file := f"{name}-{place}.svg") in self.figures]
        # A figure as wide as the page has a second drawing for phones.
        phone = f"{name}-phone.svg"
        kinds = (
            {panels[0]: "wide", phone: "phone"} if phone in self.figures else dict.fromkeys(panels, "half")
        )
        alt = html.escape(caption.partition(". ")[0])
        alt = "".join(f"&#{ord(mark)};" if mark in "{`\n" else mark for mark in alt)
        images = "".join(f'<img class="{kind}" src="{file}" alt="{alt}">' for file, kind in kinds.items())
        boxes = ", ".join(f"image({json.dumps(file)}, width: 100%)" for file in panels)
        columns = "100%," if phone in self.figures else "49%," * min(2, len(panels))
        grid = f"#grid(columns: ({columns}), gutter: 2%, row-gutter: 6pt, align: top, {boxes})"
        body = raw("html", f'<div class="panels">{images}</div>') + raw("typst", grid)
        return Markdown(f"\n::: {{#fig-{name}}}\n{body}\n{escape(caption)}\n:::\n")

    def table(self, table: Table, *sentences: str) -> Markdown:
        self.tables.append(table)
        return table.markdown(joined(*sentences))

    def file(self, name: str, rows: pd.DataFrame) -> Markdown:
        """A link to a listing that is too long for the page."""
        self.listings[name] = rows
        return Markdown(f"[{name}.csv](tables/{name}.csv)")

    def save_tables(self, folder: Path) -> None:
        folder.mkdir()
        for table in self.tables:
            table.save(folder)
        for name, rows in self.listings.items():
            save_listing(rows, folder / f"{name}.csv")

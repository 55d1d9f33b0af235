"""The blocks of the README that state results, as GitHub's Markdown."""

from tastenet.study.paper.markup import escape, number
from tastenet.study.paper.records import records
from tastenet.study.paper.sections.black_box import records_table
from tastenet.study.paper.sections.network import WorkedExample
from tastenet.study.paper.sections.price import prices_table
from tastenet.study.paper.tables import Table
from tastenet.study.prices import prices
from tastenet.study.results import Results


def blocks(results: Results) -> dict[str, str]:
    """By the name in each block's opening comment."""
    return {
        "example": _example(WorkedExample(results)),
        "accuracy": _table(prices_table(prices(results))),
        "records": _table(records_table(records(results))),
    }


def _example(example: WorkedExample) -> str:
    reasons = ", ".join(
        f"{'its quality' if trait is None else escape(trait)} {number(move, 0, sign=True)}"
        for trait, move in example.moves
    )
    return (
        f"> **{escape(example.film)}: {example.chance}**, for a real user, "
        f"given their ratings of {example.rated}. From a starting chance of {example.base}: {reasons}. "
        f"Their rating was {example.outcome}."
    )


def _table(table: Table) -> str:
    lines = [table.header, ["---"] * len(table.header), *table.rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)

"""Keeps users' text as text in the CSV files that we write."""

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_text[T](cell: T) -> T | str:
    """A spreadsheet would run a cell that starts like a formula; an apostrophe keeps it text."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip(" ").startswith(FORMULA_STARTS) else cell

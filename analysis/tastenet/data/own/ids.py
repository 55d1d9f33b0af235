"""Ids as text, spelt the same whatever type they arrive in."""

from collections.abc import Iterable
from typing import Any

import numpy as np


def spell_id(value: Any) -> str:
    """1, 1.0, "1.0" and " 1" are all "1". Other text stays as typed, so "007" is not "7"."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    text = str(value).strip()
    return text[:-2] if text.endswith(".0") and text[:-2].isdecimal() else text


def spell_ids(values: Any) -> list[str]:
    """Of one id, or of a list, array or Series of them."""
    many = isinstance(values, Iterable) and not isinstance(values, str | bytes)
    return [spell_id(value) for value in (values if many else [values])]

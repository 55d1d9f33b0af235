"""Ids as text, spelt the same whatever type they arrive in."""

import re
from collections.abc import Iterable
from typing import Any

import numpy as np

SAVED_AS_FLOAT = r"^(-?[0-9]+)\.00?$"


def spell_id(value: Any) -> str:
    """1, 1.0, "1.0" and " 1" are all "1". Other text stays as typed, so "007" is not "7"."""
    if isinstance(value, float | np.floating) and value.is_integer():
        return str(int(value))
    return re.sub(SAVED_AS_FLOAT, r"\1", str(value).strip())


def spell_ids(values: Any) -> list[str]:
    """Of one id, or of a list, array or Series of them."""
    many = isinstance(values, Iterable) and not isinstance(values, str | bytes)
    return [spell_id(value) for value in (values if many else [values])]

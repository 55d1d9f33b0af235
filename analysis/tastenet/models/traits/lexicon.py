"""What is known of common labels before any data is seen."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache
from pathlib import Path
from typing import Any, Literal

import numpy as np

from tastenet.errors import InputError

Sort = Literal["moods", "themes", "subjects", "names", "unlisted"]
LISTED: tuple[Sort, ...] = ("moods", "themes", "subjects", "names")
INFERABLE: tuple[Sort, ...] = ("moods", "themes")


@dataclass(frozen=True)
class Meaning:
    """Labels with the same `key` mean the same. The one with the lowest `rank` names the trait."""

    key: str
    sort: Sort
    rank: int = 0


def meaning_of(label: str) -> Meaning:
    return _meanings().get(spelling_key(label)) or Meaning(spelling_key(label), "unlisted")


def spelling_key(label: str) -> str:
    """The same for spellings that differ in case, accents or spacing, or in the punctuation between words."""
    return re.sub(r"[\s\-_'’:()!/,\u0300-\u036f]+", "", unicodedata.normalize("NFKD", label).casefold())


def may_describe(tag: str) -> bool:
    """False for a verdict, an award, a certificate, a number or date, and a note to oneself."""
    return not _says_nothing().search(tag.casefold())


@cache
def _lexicon() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


@cache
def _meanings() -> dict[str, Meaning]:
    entries = [(sort, entry.split(" | ")) for sort in LISTED for entry in _lexicon()[sort]]
    return {
        spelling_key(label): Meaning(spelling_key(labels[0]), sort, rank)
        for sort, labels in entries
        for rank, label in enumerate(labels)
    }


@cache
def _says_nothing() -> re.Pattern[str]:
    words = " ".join(_lexicon()["words"].values()).replace("*", r"\w*").split()
    return re.compile(rf"\d|(?<![\w'])({'|'.join(words)})(?![\w'])")


def find_trait(names: list[str], wanted: str) -> int:
    """The place of a trait, by any spelling or synonym of its name."""
    keys = [meaning_of(name).key for name in names]
    if (key := meaning_of(wanted).key) in keys:
        return keys.index(key)
    close = [names[keys.index(near)] for near in get_close_matches(key, keys, 3)]
    close += [name for name in names if wanted.strip().casefold() in name.casefold() and name not in close]
    offered = (
        f"Did you mean {' or '.join(close[:3])}?" if close else f"The traits are: {'; '.join(sorted(names))}."
    )
    raise InputError(f"There is no trait {wanted!r}. {offered if names else 'This model has no traits.'}")


def stated_tastes(names: list[str], more: Iterable[str], less: Iterable[str]) -> np.ndarray:
    """1 for each trait in `more`, -1 for each in `less`, and otherwise 0."""
    stated = np.zeros(len(names))
    for wanted, amount in [*((name, 1) for name in more), *((name, -1) for name in less)]:
        if stated[place := find_trait(names, wanted)] == -amount:
            raise InputError(f"You asked for both more and less of {names[place]!r}.")
        stated[place] = amount
    return stated

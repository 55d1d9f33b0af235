"""Study A's features: the funnel's candidates and the reported tags, discretised.

Arrays of states are features × rows. Those named `inner_` and `validation_` come from a second run of
everything (means, profiles, funnel, thresholds) without the validation rows, and serve to choose k.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np
import pandas as pd
from pydantic import Field

from tastenet.data.characteristics import Characteristics
from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs
from tastenet.data.splits import random_rows
from tastenet.errors import LeftOut
from tastenet.features.discretise import tertiles, three_levels
from tastenet.features.funnel import FunnelSettings, run_funnel
from tastenet.features.labels import Labels
from tastenet.features.profiles import Profiles
from tastenet.settings import StrictSettings
from tastenet.store import Flat, Result, Stored

STEP = "features/compatibility"
NEEDS = ("features/synonyms",)


class Settings(StrictSettings):
    funnel: FunnelSettings = FunnelSettings()
    validation: float = Field(0.2, gt=0, lt=1)
    reported: list[str] = Field(default_factory=list)


@dataclass(frozen=True)
class Discretised:
    profiles: Profiles
    thresholds: np.ndarray
    history: np.ndarray
    queries: np.ndarray


@dataclass(frozen=True)
class Screening(Stored):
    """What the funnel did. `candidates` has each survivor's name, information and two thresholds."""

    candidates: pd.DataFrame
    survivors: dict[str, int]
    merges: dict[str, list[str]]
    settings: Settings


@dataclass(frozen=True)
class Features(Stored):
    screening: Annotated[Screening, Flat]
    profiles: Annotated[Profiles, Flat]
    history_states: np.ndarray
    query_states: np.ndarray


@dataclass(frozen=True)
class Validation(Stored):
    inner_states: np.ndarray
    inner_classes: np.ndarray
    validation_states: np.ndarray
    validation_classes: np.ndarray
    validation_users: np.ndarray


@dataclass(frozen=True)
class ReportedTags(Stored):
    """Empty if the films' characteristics lack any of the tags that the original reports."""

    reported: list[str] | None = None
    reported_thresholds: list[list[float]] | None = None
    reported_history_states: np.ndarray | None = None
    reported_query_states: np.ndarray | None = None


def build(
    history: Dataset,
    queries: Pairs,
    labels: Labels,
    seed: int,
    needs: Mapping[str, Result],
    settings: Settings,
) -> Result:
    """The three records in one result, so that each reader loads only the arrays that it needs."""
    synonyms = needs["features/synonyms"].required()
    vectors = dict(zip(synonyms.facts["names"], synonyms.arrays["vectors"], strict=True))
    funnel = run_funnel(history, vectors, labels, seed, settings.funnel)
    inner, validation = history.hide(
        random_rows(history, settings.validation, seed, "validation", per_user=True)
    )
    inner_candidates = run_funnel(inner, vectors, labels, seed, settings.funnel).candidates
    if not funnel.candidates.names or not inner_candidates.names:
        raise LeftOut("no characteristic of the films survives the funnel")

    chosen = discretise(inner, inner_candidates, validation)
    for_choosing_k = Validation(
        chosen.history,
        labels.of("preference3", inner, inner.ratings),
        chosen.queries,
        labels.of("preference3", inner, validation),
        validation.user,
    )
    final = discretise(history, funnel.candidates, queries)
    candidates = pd.DataFrame({"name": funnel.candidates.names, "information": funnel.information})
    candidates["lower"], candidates["upper"] = final.thresholds.T
    screening = Screening(candidates, funnel.survivors, funnel.merges, settings)
    features = Features(screening, final.profiles, final.history, final.queries)

    films, reported = history.characteristics, ReportedTags()
    if settings.reported and set(settings.reported) <= set(films.names):
        tags = discretise(history, films.columns([*map(films.names.index, settings.reported)]), queries)
        reported = ReportedTags(settings.reported, tags.thresholds.tolist(), tags.history, tags.queries)
    return features.to_result() | for_choosing_k.to_result() | reported.to_result()


def discretise(history: Dataset, films: Characteristics, queries: Pairs) -> Discretised:
    profiles, size = Profiles.of(history, films.relevance), len(films.names)
    thresholds = np.empty((size, 2), np.float32)
    states = [np.empty((size, len(rows)), np.int8) for rows in (history.ratings, queries)]
    for column in range(size):
        values = profiles.compatibility(history.ratings, column)
        thresholds[column] = tertiles(values)
        states[0][column] = three_levels(values, thresholds[column])
        states[1][column] = three_levels(profiles.compatibility(queries, column), thresholds[column])
    return Discretised(profiles, thresholds, *states)

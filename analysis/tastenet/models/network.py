"""Study A's network: the top k features are direct parents of the label."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from pydantic import Field

from tastenet.errors import LeftOut
from tastenet.features import compatibility
from tastenet.features.compatibility import Features, ReportedTags, Validation
from tastenet.features.labels import UNLABELLED, for_task, n_classes
from tastenet.models.contract import Prediction, Problem, class_prediction
from tastenet.models.networks.estimation import Parents, direct_parents, estimate, labelled_counts
from tastenet.models.networks.network import Network
from tastenet.settings import StrictSettings
from tastenet.store import Stored

TASKS = ("preference", "preference3")
STEP = "preference/network"
NEEDS = (compatibility.STEP,)


class Settings(StrictSettings):
    """With `reported`, the parents are the tags that the original reports, not the funnel's."""

    equivalent_sample_size: float = Field(5, gt=0)
    max_parents: int = Field(8, ge=1, le=10)
    reported: bool = False


@dataclass(frozen=True)
class FittedOriginal(Stored):
    """`counts` has an axis for each of the `k` features and one for the label, and `parents` each node's
    parents. `choice` has the validation accuracy for each k, if k was chosen."""

    features: list[str]
    k: int
    counts: np.ndarray
    parents: Parents
    equivalent_sample_size: float
    choice: pd.DataFrame | None = None

    @cached_property
    def network(self) -> Network:
        return estimate(self.features, self.parents, self.counts, self.equivalent_sample_size)

    def prediction(self, queries: np.ndarray) -> Prediction:
        """From the queries' states, of which the first k features are used."""
        return class_prediction(self.network.posterior(queries[: self.k]), self.to_result())


def predict(problem: Problem, settings: Settings) -> Prediction:
    built, choice = problem.needs[compatibility.STEP], None
    if settings.reported:
        tags = ReportedTags.from_result(built)
        names, history, queries = tags.reported, tags.reported_history_states, tags.reported_query_states
        if names is None or history is None or queries is None:
            raise LeftOut("the films' labels do not include the six reported tags")
    else:
        features = Features.from_result(built)
        choice = validation_curve(problem, Validation.from_result(built), settings)
        names = list(features.screening.candidates["name"][: choose_k(choice)])
        history, queries = features.history_states, features.query_states
    k = len(names)
    counts = labelled_counts(history[:k], problem.history_labels(), n_classes(problem.task))
    parents = [list(family) for family in direct_parents(k)]
    return FittedOriginal(names, k, counts, parents, settings.equivalent_sample_size, choice).prediction(
        queries
    )


def validation_curve(problem: Problem, rows: Validation, settings: Settings) -> pd.DataFrame:
    """Validation accuracy for each k, with a standard error that treats users as clusters."""
    inner = rows.inner_states[: settings.max_parents]
    label = for_task(problem.task, rows.validation_classes)
    scored = label != UNLABELLED
    if not scored.any():
        raise LeftOut("the history is too small to set rows aside for choosing k")
    states, user = (
        rows.validation_states[: len(inner), scored],
        rows.validation_users[scored],
    )
    counts = labelled_counts(inner, for_task(problem.task, rows.inner_classes), n_classes(problem.task))
    curve = []
    for k in range(1, len(inner) + 1):
        top = counts.sum(axis=tuple(range(k, len(inner))))
        network = estimate([""] * k, direct_parents(k), top, settings.equivalent_sample_size)
        right = network.posterior(states[:k]).argmax(axis=1) == label[scored]
        error = np.linalg.norm(np.bincount(user, right - right.mean())) / len(right)
        curve.append({"k": k, "rows": network.target.rows, "accuracy": right.mean(), "standard_error": error})
    return pd.DataFrame(curve)


def choose_k(curve: pd.DataFrame) -> int:
    """The smallest k within one standard error of the best."""
    best = curve.loc[curve["accuracy"].idxmax()]
    return int(curve.loc[curve["accuracy"] >= best["accuracy"] - best["standard_error"], "k"].min())

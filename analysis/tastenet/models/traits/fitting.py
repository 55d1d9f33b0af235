"""The one way to train the taste network."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Ratings
from tastenet.data.splits import random_rows, random_users
from tastenet.errors import LeftOut
from tastenet.features.labels import Labels
from tastenet.models.traits import learning
from tastenet.models.traits.calibration import calibrated, first_link
from tastenet.models.traits.examples import example_traits
from tastenet.models.traits.inference import checked_and_inferred
from tastenet.models.traits.likeness import Likeness, film_likeness
from tastenet.models.traits.model import TraitModel
from tastenet.models.traits.people import People, read_people
from tastenet.models.traits.selection import telling_labels
from tastenet.models.traits.settings import TraitSettings
from tastenet.models.traits.vocabulary import Vocabulary, given_labels
from tastenet.progress import progress
from tastenet.threads import beside, one_blas_thread

# All rounds but the last use a random panel of users, at most this large.
PANEL_USERS, PANEL_RATINGS = 35_000, 4_000_000
CALIBRATION_SHARE, CALIBRATION_ROWS = 0.1, 60_000
FEW_LABELS = 12  # with no more than this, traits may be named by their examples
MANY_LABELS = 40  # up to this, there is little to choose, and the factor model is not worth its time


@dataclass(frozen=True)
class Groundwork:
    """The panel's rows, those hidden from it for calibration, the chosen labels, and the films' likeness."""

    panel: Dataset
    hidden: Ratings
    labels: Vocabulary
    likeness: Likeness


def fit_traits(history: Dataset, labels: Labels, seed: int, settings: TraitSettings) -> TraitModel:
    """Learns the traits, the films' side and the prior from `history` alone."""
    with one_blas_thread():
        return learn(history, groundwork(history, seed, settings), labels, seed, settings)


def groundwork(history: Dataset, seed: int, settings: TraitSettings) -> Groundwork:
    if history.scale.implicit or len(history.ratings) < 2:
        raise LeftOut("the history has no ratings that differ, so there is no liking to learn")
    history = replace(history, description=history.characteristics)  # counted once, and not for each part
    panel, hidden = _panel(history, seed)
    labels = given_labels(history)
    likeness = film_likeness(panel, seed, factors=not FEW_LABELS < len(labels.names) <= MANY_LABELS)
    if history.characteristics.kind == "tags":
        labels = checked_and_inferred(labels, panel, likeness, settings)
    if settings.infer and labels.relevance.any(axis=0).sum() <= FEW_LABELS:
        labels = labels.with_examples(*example_traits(panel, likeness))
    shares = history.movie_counts / len(history.ratings)
    chosen = telling_labels(labels.relevance, likeness.taste, shares, settings.traits)
    return Groundwork(panel, hidden, labels.columns(chosen), likeness)


def learn(
    history: Dataset, ground: Groundwork, labels: Labels, seed: int, settings: TraitSettings
) -> TraitModel:
    rng, link = np.random.default_rng(seed), first_link(ground.panel)

    def model_of(state: learning.State, rows: Dataset) -> TraitModel:
        films = state.films
        strongest = np.argsort(-films.strengths, axis=1, kind="stable")[:, : settings.per_film]
        traits, strengths, inferred = (
            np.take_along_axis(values * (films.strengths > 0), strongest, axis=1)
            for values in (films.traits, films.strengths, films.inferred)
        )
        films = replace(
            films, traits=traits, strengths=strengths, inferred=inferred, counts=rows.movie_counts
        )
        names, by_example = ground.labels.names, ground.labels.by_example.tolist()
        mean, raters = float(rows.scale.to_stars(rows.mean)), int(np.count_nonzero(rows.user_counts))
        return TraitModel(names, by_example, films, state.prior, link, mean, raters, rows.scale, labels)

    state = learning.start(ground.panel, ground.labels, ground.likeness, settings)
    for _ in progress(range(settings.rounds - 1), "Taste network, rounds"):
        state = learning.improved(state, ground.panel, settings, rng)
    link, last = beside(
        partial(calibrated, model_of(state, ground.panel), ground.panel, ground.hidden, seed),
        partial(learning.improved, state, history, settings, rng),
    )
    return model_of(last, history)


def _panel(history: Dataset, seed: int) -> tuple[Dataset, Ratings]:
    users = random_users(history, seed, "panel")[:PANEL_USERS]
    users = users[: 1 + np.searchsorted(history.user_counts[users].cumsum(), PANEL_RATINGS)]
    panel = history.keep(np.isin(history.ratings.user, users)).compact(keep_films=True)
    share = min(CALIBRATION_SHARE, CALIBRATION_ROWS / len(panel.ratings))
    rows = random_rows(panel, share, seed, "calibration", per_user=True)
    return panel.keep(~rows), panel.ratings[rows]


def people_of(model: TraitModel, history: Dataset, to_come: float = 0) -> People:
    """Every user of `history`, and last an UNKNOWN one. Its films are numbered as the model's are."""
    stars = history.scale.to_stars(history.ratings.rating.astype(float))
    with one_blas_thread():
        return read_people(model, history.ratings.movie, stars, np.append(history.user_counts, 0), to_come)

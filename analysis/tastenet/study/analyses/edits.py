"""What asking for less of a trait does to people's chances."""

import numpy as np

from tastenet.data.splits import random_users
from tastenet.models.traits.lists import film_log_odds
from tastenet.models.traits.model import TraitModel
from tastenet.models.traits.people import TO_COME, read_people, sigmoid
from tastenet.study.analyses.trial import Trial

USERS = 200


def changes_by_less(trial: Trial, model: TraitModel, trait: int) -> np.ndarray:
    """Random users × films: the change in the chance of a like."""
    users = random_users(trial.history, trial.seed, "editing")[:USERS]
    own = trial.history.keep(np.isin(trial.history.ratings.user, users)).compact(keep_films=True)
    stars, less = (
        own.scale.to_stars(own.ratings.rating.astype(float)),
        np.zeros((own.n_users, len(model.names))),
    )
    less[:, trait] = -1
    before, after = (
        sigmoid(
            film_log_odds(
                model,
                read_people(model, own.ratings.movie, stars, own.user_counts, TO_COME, stated),
                slice(None),
            )
        )
        for stated in (None, less)
    )
    return (after - before)[:, :-1]

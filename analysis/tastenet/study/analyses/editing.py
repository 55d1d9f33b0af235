"""Does "less horror" lower the chances of horror films, and of little else?

Films are sorted here by the catalogue's genres, which the model was also given. `truth` repeats the
test with people's judgements, which it was not.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from tastenet.data.characteristics import genre_flags
from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Bootstrap, Estimate
from tastenet.models.taste_network import STEP
from tastenet.models.traits.lexicon import meaning_of
from tastenet.models.traits.model import FIRST_TRAIT, TraitModel
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.edits import changes_by_less
from tastenet.study.analyses.trial import Trial

NEEDS = (STEP,)
LEAST_FILMS = 3


class Settings(StrictSettings):
    genres: tuple[str, ...] = ("horror", "romance", "sci-fi", "comedy", "action", "children")


@dataclass(frozen=True)
class Editing(Stored):
    """`changes` has a row for each `trait` that is asked less of, and each `group` of well-known films: those
    of that `genre`, those of the genre that the model does not give the trait (`unnamed`), and all `others`.

    Its columns are the number of `films`, the mean change in chance as value, low and high, and the mean
    `size` of a change in either direction.
    """

    changes: pd.DataFrame


def run(trial: Trial, settings: Settings) -> Editing:
    model, flags = TraitModel.from_result(trial.needs[STEP]), genre_flags(trial.history.movies)
    traits = {meaning_of(name).key: place for place, name in enumerate(model.names)}
    genres = {meaning_of(name).key: flags[name].to_numpy(bool) for name in flags}
    rows = []
    for key in (meaning_of(name).key for name in settings.genres):
        if key not in traits or key not in genres or (genres[key] & model.well_known).sum() < LEAST_FILMS:
            continue
        changes, named = (
            changes_by_less(trial, model, traits[key]),
            model.design[:-1, FIRST_TRAIT + traits[key]] > 0,
        )
        bootstrap = Bootstrap(np.arange(len(changes)), trial.seed)
        for group, films in {
            "genre": genres[key],
            "unnamed": genres[key] & ~named,
            "others": ~genres[key],
        }.items():
            if (part := changes[:, films & model.well_known]).size:
                mean = vars(Estimate.from_draws(bootstrap.mean(part.mean(axis=1))))
                rows.append(
                    {
                        "trait": model.names[traits[key]],
                        "group": group,
                        "films": part.shape[1],
                        **mean,
                        "size": np.abs(part).mean(),
                    }
                )
    if not rows:
        raise LeftOut("none of the genres to be edited is among the traits")
    return Editing(pd.DataFrame(rows))

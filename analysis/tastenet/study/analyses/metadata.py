"""Does study A's network gain from genres and decades beside the film's other characteristics?"""

from dataclasses import dataclass, replace

from tastenet.data.characteristics import genres_and_decades
from tastenet.errors import LeftOut
from tastenet.features import compatibility
from tastenet.models import network
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.trial import Trial
from tastenet.study.analyses.variants import Variant, compared_with_original

NEEDS = ("features/synonyms", "features/compatibility", "preference/network")


@dataclass(frozen=True)
class Metadata(Stored):
    """`added` names the genres and decades that became parents beside the other characteristics."""

    variants: list[Variant]
    added: list[str]


def run(trial: Trial, settings: StrictSettings) -> Metadata:
    films, genres = trial.history.characteristics, genres_and_decades(trial.history.movies)
    if films.kind == "genres" or not genres.names:
        raise LeftOut("it needs both genres and other labels, such as tags")
    predictions = {}
    chosen = compatibility.Screening.from_result(trial.needs[compatibility.STEP]).settings
    network_settings = network.Settings(**trial.stored("preference/network").details.facts["settings"])
    problem, parents = trial.problem("preference"), {}
    for name, described in {
        "With genres and decades": films.beside(genres),
        "Genres and decades alone": genres,
    }.items():
        history = replace(trial.history, description=described)
        features = compatibility.build(
            history, problem.queries, trial.labels, trial.seed, trial.needs, chosen
        )
        variant = replace(problem, history=history, needs={"features/compatibility": features})
        predictions[name] = network.predict(variant, network_settings)
        parents[name] = network.FittedOriginal.from_result(predictions[name].details).features
    added = [name for name in parents["With genres and decades"] if name not in films.names]
    return Metadata(compared_with_original(trial, predictions), added)

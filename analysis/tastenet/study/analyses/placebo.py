"""Do the traits' names matter? They are shuffled among the films, and the network is fitted again."""

from dataclasses import dataclass, replace

import numpy as np

from tastenet.evaluation.bootstrap import Estimate
from tastenet.models.taste_network import STEP, FittedNetwork
from tastenet.models.traits.fitting import groundwork, learn
from tastenet.models.traits.learning import USUAL_STRENGTH
from tastenet.models.traits.model import FIRST_TRAIT
from tastenet.models.traits.people import reasons
from tastenet.models.traits.person import effects
from tastenet.models.traits.settings import TraitSettings
from tastenet.models.traits.vocabulary import Vocabulary
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.judging import Judge
from tastenet.study.analyses.trial import Trial

NEEDS = (STEP,)
FIXED = 1e-4  # a prior this narrow holds each strength where it is


@dataclass(frozen=True)
class Variant:
    """`gain` is accuracy less that with no traits. `share` is the traits' part of the reasons' summed
    sizes, and `points` their summed size in the average prediction, as a change in chance."""

    accuracy: Estimate
    gain: Estimate
    share: Estimate
    points: Estimate


@dataclass(frozen=True)
class Placebo(Stored):
    """In `shuffled`, each film gets another's traits and strengths, and tastes and qualities are refitted.

    In `relearned`, each film gets another's candidate labels, and its five and their strengths are
    then fitted to its own ratings: what the fitting can gain from false names.
    """

    no_traits: Estimate
    real: Variant
    shuffled: Variant
    relearned: Variant


def run(trial: Trial, settings: StrictSettings) -> Placebo:
    history, judge, real = trial.history, Judge.of(trial), FittedNetwork.from_result(trial.needs[STEP])
    chosen = TraitSettings(**trial.needs[STEP].facts["settings"])
    ground, films = (
        groundwork(history, trial.seed, chosen),
        np.random.default_rng(trial.seed).permutation(history.n_movies),
    )

    def refitted(labels: Vocabulary, settings: TraitSettings = chosen) -> FittedNetwork:
        model = learn(history, replace(ground, labels=labels), trial.labels, trial.seed, settings)
        return FittedNetwork.of(model, history)

    bare = judge.accuracy(refitted(ground.labels.columns(np.arange(0))).chances(judge.pairs) > 0.5)

    def measured(fitted: FittedNetwork) -> Variant:
        pairs, accuracy = judge.pairs, judge.accuracy(fitted.chances(judge.pairs) > 0.5)
        terms = reasons(fitted.model, fitted.people, pairs.user, pairs.movie)
        sizes = np.abs(effects(fitted.people.base[pairs.user], terms))
        of_traits, of_all = (judge.bootstrap.mean(part.sum(axis=1)) for part in (sizes[:, 1:], sizes))
        return Variant(*map(Estimate.from_draws, (accuracy, accuracy - bare, of_traits / of_all, of_traits)))

    stated = replace(ground.labels, relevance=real.model.design[:-1, FIRST_TRAIT:] / USUAL_STRENGTH)
    shuffled = refitted(stated.shuffled(films), chosen.model_copy(update={"strength_spread": FIXED}))
    relearned = refitted(ground.labels.shuffled(films))
    return Placebo(Estimate.from_draws(bare), measured(real), measured(shuffled), measured(relearned))

"""Do people agree with what the network says of films? Their judgements score it, and never train it."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from tastenet.errors import InputError, LeftOut
from tastenet.evaluation.bootstrap import Bootstrap, Estimate
from tastenet.models.taste_network import STEP, FittedNetwork
from tastenet.models.traits.fitting import fit_traits
from tastenet.models.traits.lexicon import INFERABLE, meaning_of, spelling_key
from tastenet.models.traits.model import TraitModel
from tastenet.models.traits.settings import TraitSettings
from tastenet.models.traits.vocabulary import given_labels
from tastenet.settings import StrictSettings
from tastenet.store import Stored
from tastenet.study.analyses.edits import changes_by_less
from tastenet.study.analyses.judging import Judge
from tastenet.study.analyses.trial import Trial

NEEDS = (STEP,)
INPUTS = {"judgements": "tag-judgements/judgements.tsv"}
AGREED_FROM = 3  # of a mean score from 1 to 5
LEAST_JUDGED = 5
LOOSE = {"least_rate": 1e-4, "least_lift": 0, "candidates": 20}


class Settings(StrictSettings):
    """With `cost`, a network that may infer moods freely is fitted too, to show what truth costs."""

    cost: bool = True


@dataclass(frozen=True)
class Agreement:
    """The `share` of `pairs` judged pairs that people agreed with. Its interval resamples films."""

    share: Estimate
    pairs: int


@dataclass(frozen=True)
class LooseNetwork:
    """`gain` is its accuracy less the taste network's."""

    agreement: Agreement | None
    gain: Estimate


@dataclass(frozen=True)
class JudgedEdits:
    """The mean change in chance from "less" of a trait, for films that people agreed have it, and for
    those judged not to. Intervals resample the `traits` that have enough judged films of both sorts."""

    traits: int
    agreed: Estimate
    disagreed: Estimate


@dataclass(frozen=True)
class Truth(Stored):
    """Of the network's `statements` (film, trait), agreement with all that were judged (`stated`), with
    those that the data gave (`tagged`) and with those `inferred`. `any_pair` is that with every judged pair
    of these films and traits, stated or not. `invented_facts` counts the statements that the data does not
    give, other than moods and themes.
    """

    statements: int
    stated: Agreement
    tagged: Agreement | None
    inferred: Agreement | None
    any_pair: Agreement
    invented_facts: int
    loose: LooseNetwork | None
    edits: JudgedEdits | None


def run(trial: Trial, settings: Settings) -> Truth:
    fitted = FittedNetwork.from_result(trial.needs[STEP])
    judged = read_judgements(trial.inputs["judgements"], trial.history.movies["movie_id"])

    def agreement(pairs: pd.DataFrame) -> Agreement | None:
        found = pairs[["movie"]].assign(key=pairs["trait"].map(spelling_key).astype("str")).merge(judged)
        if found.empty:
            return None
        draws = Bootstrap(found["movie"].to_numpy(), trial.seed).mean(found["agreed"].to_numpy(float))
        return Agreement(Estimate.from_draws(draws), len(found))

    said, of_traits = fitted.traits, judged[judged["key"].isin([*map(spelling_key, fitted.model.names)])]
    stated, any_pair = agreement(said), agreement(of_traits.rename(columns={"key": "trait"}))
    if stated is None or any_pair is None:
        raise LeftOut("none of the films' traits is among the judged pairs")
    loose = None
    if settings.cost and trial.history.description.kind == "tags":
        chosen, judge = TraitSettings(**trial.needs[STEP].facts["settings"] | LOOSE), Judge.of(trial)
        other = FittedNetwork.of(fit_traits(trial.history, trial.labels, trial.seed, chosen), trial.history)
        theirs, ours = (judge.accuracy(each.chances(judge.pairs) > 0.5) for each in (other, fitted))
        loose = LooseNetwork(agreement(other.traits), Estimate.from_draws(theirs - ours))
    tagged, inferred = agreement(said[~said["inferred"]]), agreement(said[said["inferred"]])
    invented, edits = _invented_facts(trial, fitted), _judged_edits(trial, fitted.model, of_traits)
    return Truth(len(said), stated, tagged, inferred, any_pair, invented, loose, edits)


def read_judgements(path: Path, movie_ids: pd.Series) -> pd.DataFrame:
    """A row for each judged pair of these films: `movie` (its row number), the tag's `key`, and `agreed`."""
    try:
        types = {"movieId": str, "tag": str, "score": float}
        answers = pd.read_csv(path, sep="\t", usecols=[*types], dtype=types, keep_default_na=False)
    except ValueError as error:
        raise InputError(f"{path} must hold movieId, tag and score, parted by tabs ({error}).") from error
    answers["movie"], answers["key"] = (
        pd.Index(movie_ids).get_indexer(answers["movieId"]),
        answers["tag"].map(spelling_key),
    )
    means = (
        answers[(answers["movie"] >= 0) & (answers["score"] > 0)].groupby(["movie", "key"])["score"].mean()
    )
    return (means >= AGREED_FROM).rename("agreed").reset_index()


def _invented_facts(trial: Trial, fitted: FittedNetwork) -> int:
    given = given_labels(trial.history)
    examples = np.compress(fitted.model.by_example, fitted.model.names)
    facts = fitted.traits[[meaning_of(name).sort not in INFERABLE for name in fitted.traits["trait"]]]
    facts = facts[~facts["trait"].isin(examples)]
    column = pd.Index(given.names).get_indexer(facts["trait"])
    return int(((column < 0) | (given.relevance[facts["movie"], column] == 0)).sum())


def _judged_edits(trial: Trial, model: TraitModel, judged: pd.DataFrame) -> JudgedEdits | None:
    means = []
    for trait, name in enumerate(model.names):
        own = judged[judged["key"] == spelling_key(name)]
        sorts = [own.loc[own["agreed"] == agreed, "movie"].to_numpy() for agreed in (True, False)]
        if min(map(len, sorts)) >= LEAST_JUDGED:
            changes = changes_by_less(trial, model, trait).mean(axis=0)
            means.append([changes[films].mean() for films in sorts])
    if not means:
        return None
    bootstrap = Bootstrap(np.arange(len(means)), trial.seed)
    return JudgedEdits(
        len(means), *(Estimate.from_draws(bootstrap.mean(each)) for each in np.transpose(means))
    )

"""Writes each stage's rows where both environments can read them, and scores the answers.

The answers to the holdout stay in this process, except in `study_a`, whose work begins with the split.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks import user_inputs
from benchmarks.stages import INFERENCE_PARENTS
from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs, Ratings
from tastenet.data.splits import Protocol, lottery, partition, select_rows
from tastenet.features import compatibility
from tastenet.features.labels import UNLABELLED, Labels
from tastenet.models.lists import list_gains
from tastenet.models.networks.estimation import direct_parents, estimate, labelled_counts
from tastenet.models.rules import Baskets, RuleSettings
from tastenet.store import Result
from tastenet.study.pipeline.plan import TrialPlan

Scorer = Callable[[np.ndarray], float]
RATING_HOLDOUT = 0.1


class Inputs:
    """`trial` is the plan of study A on this data set, and `synonyms` the folder of its embeddings."""

    def __init__(self, data: Dataset, trial: TrialPlan, synonyms: Path, labels: Labels, seed: int) -> None:
        self.data, self.trial, self.synonyms, self.labels, self.seed = data, trial, synonyms, labels, seed
        self.protocol = trial.protocol

    def write(self, stage: str, folder: Path) -> Scorer:
        own: dict[str, Callable[[Path], Scorer]] = {
            "read": self._read,
            "study_a": self._study_a,
            "inference": self._inference,
            "rules": self._rules,
            "inspect_csv": partial(self._inspect, parquet=False),
            "inspect_parquet": partial(self._inspect, parquet=True),
            "taste_fit": self._taste,
            **dict.fromkeys(("lists_quick", "lists_best"), self._lists),
            **dict.fromkeys(("report", "paper", "first_recommend"), self._command),
        }
        return own.get(stage, self._rating)(folder)

    def _read(self, folder: Path) -> Scorer:
        rows = self.data.ratings
        assert rows.timestamp is not None
        users = self.data.users["user_id"].to_numpy(int)[rows.user]
        movies = self.data.movies["movie_id"].to_numpy(int)[rows.movie]
        table = np.column_stack([users, movies, rows.rating, rows.timestamp])
        (folder / "ml-1m").mkdir()  # LensKit tells the layout from the folder's name
        np.savetxt(folder / "ml-1m/ratings.dat", table, "%d::%d::%g::%d")
        return lambda answer: agreement(answer, table)

    def _rating(self, folder: Path) -> Scorer:
        history, holdout = partition(self.data, Protocol(holdout=RATING_HOLDOUT), self.seed)
        write_problem(folder, history, holdout.pairs(), seed=self.seed)
        user_inputs.write_tables(folder, history, holdout.pairs())
        return lambda answer: float(np.sqrt(np.mean((history.scale.clip(answer) - holdout.rating) ** 2)))

    def _inspect(self, folder: Path, *, parquet: bool) -> Scorer:
        expected = user_inputs.write_large_file(folder, self.data, parquet=parquet)
        return lambda answer: agreement(answer, expected)

    def _lists(self, folder: Path) -> Scorer:
        history, holdout = partition(self.data, Protocol(), self.seed)
        shape, like = [history.n_users, history.n_movies], history.scale.from_stars(self.labels.like)
        write_problem(folder, history, holdout.pairs()[:0], seed=self.seed, shape=shape, like=like)
        liked = holdout[self.labels.liked(holdout.rating, history.scale)]
        return lambda lists: float(list_gains(lists, liked)[1].mean())

    def _command(self, folder: Path) -> Scorer:
        """The score is the share of the expected files or films that the command produced."""
        user_inputs.write_small_files(folder, self.seed)
        return lambda made: float(made.mean())

    def _taste(self, folder: Path) -> Scorer:
        history, holdout = partition(self.data, self.protocol, self.seed)
        write_problem(folder, history, holdout.pairs(), seed=self.seed)
        user_inputs.write_tables(folder, history, holdout.pairs())
        return accuracy(self.labels.of("preference", history, holdout))

    def _study_a(self, folder: Path) -> Scorer:
        data, (history, holdout) = self._described, self._study_a_split
        data.to_result().save(folder / "data")
        # The peer holds out each user's lowest draws, so these give it our very rows.
        draws = {name: lottery(data, self.seed, name) / 2**64 for name in ("validation", "screening")}
        draws["holdout"] = (draws["screening"] + ~np.isin(data.ratings.keys(), holdout.keys())) / 2
        pd.DataFrame(draws).to_parquet(folder / "draws.parquet")
        synonyms = Result.load(self.synonyms).required()
        facts = {
            "seed": self.seed,
            "protocol": self.protocol.model_dump(),
            "labels": self.labels.model_dump(),
            "features": self.trial.steps["features/compatibility"].settings | {"reported": []},
            "network": self.trial.steps["preference/network"].settings,
        }
        (Result(facts) | synonyms).save(folder / "given")
        return accuracy(self.labels.of("preference", history, holdout))

    def _inference(self, folder: Path) -> Scorer:
        """Study A's network on its best features, and every holdout row."""
        history, holdout = self._study_a_split
        settings = compatibility.Settings(**self.trial.steps["features/compatibility"].settings)
        needs = {"features/synonyms": Result.load(self.synonyms)}
        built = compatibility.build(history, holdout.pairs(), self.labels, self.seed, needs, settings)
        states, queries = (
            built.arrays[f"{rows}_states"][:INFERENCE_PARENTS] for rows in ("history", "query")
        )
        counts = labelled_counts(states, self.labels.of("preference", history, history.ratings), 2)
        prior = self.trial.steps["preference/network"].settings["equivalent_sample_size"]
        names = [f"feature_{place}" for place in range(len(states))]
        network = estimate(names, direct_parents(len(names)), counts, prior)
        Result(network.to_facts(), arrays={"states": queries}).save(folder / "given")
        return accuracy(self.labels.of("preference", history, holdout))

    def _rules(self, folder: Path) -> Scorer:
        settings = RuleSettings()
        liked = Baskets.of(self.data, self.labels, settings.films).liked
        liked = liked[liked.any(axis=1)]
        Result(settings.model_dump(), arrays={"liked": liked}).save(folder / "given")
        expected = counted_rules(liked, settings)
        return lambda answer: agreement(answer[np.lexsort((answer[:, 1], answer[:, 0]))], expected)

    @cached_property
    def _described(self) -> Dataset:
        """With the tags already counted into a matrix, which both sides are given."""
        data = select_rows(self.data, self.protocol)
        return replace(data, description=data.characteristics)

    @cached_property
    def _study_a_split(self) -> tuple[Dataset, Ratings]:
        return partition(self._described, self.protocol, self.seed)


def write_problem(folder: Path, history: Dataset, queries: Pairs, **facts: Any) -> None:
    history.to_result().save(folder / "data")
    Result(facts, {"queries": queries.table()}).save(folder / "given")


def counted_rules(liked: np.ndarray, settings: RuleSettings) -> np.ndarray:
    """Antecedent, consequent, support, confidence and lift, by plain counting: the key to both sides."""
    rules, alone, baskets = [], liked.sum(axis=0), len(liked)
    for a in range(liked.shape[1]):
        for b, both in enumerate(liked[liked[:, a]].sum(axis=0)):
            if a != b and both / baskets >= settings.support and both / alone[a] >= settings.confidence:
                rules.append([a, b, both / baskets, both / alone[a], both * baskets / alone[a] / alone[b]])
    return np.array(rules).reshape(-1, 5)


def agreement(answer: np.ndarray, expected: np.ndarray) -> float:
    """The share of rows that are as expected; 0 if there are too few or too many."""
    if answer.shape != expected.shape:
        return 0.0
    return float(np.isclose(answer, expected, rtol=0, atol=1e-6).all(axis=1).mean())


def accuracy(label: np.ndarray) -> Scorer:
    """Scores the chance of a like on each holdout row."""
    scored = label != UNLABELLED
    return lambda chance: float(np.mean((chance[scored] > 0.5) == label[scored]))

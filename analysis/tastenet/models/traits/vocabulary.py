"""The labels that could become traits, and the films of which each may truthfully be said."""

from dataclasses import dataclass, replace

import numpy as np

from tastenet.data.characteristics import genres_and_decades
from tastenet.data.dataset import Dataset
from tastenet.models.traits.lexicon import Meaning, Sort, may_describe, meaning_of

NOT_GENRES = {"imax"}  # MovieLens lists this way of showing a film among the genres
MAX_TAGS = 200  # tags that the lexicon does not list make up this number, if its own fall short
# The least score at which a label counts as given. A genome's scores are themselves estimates.
GENOME_FROM: dict[Sort, float] = {"moods": 0.75, "themes": 0.75, "subjects": 0.8, "names": 0.95}
OWN_FROM = 0.5


@dataclass(frozen=True)
class Vocabulary:
    """Films × labels. `relevance` is above 0 where the label may be said, and orders a film's labels.

    `tagged` marks the pairs that rest on users' free text alone, and `inferred` those that no one gave.
    """

    names: list[str]
    sorts: np.ndarray
    relevance: np.ndarray
    tagged: np.ndarray
    inferred: np.ndarray
    by_example: np.ndarray

    def columns(self, places: np.ndarray) -> "Vocabulary":
        arrays = {name: values[..., places] for name, values in vars(self).items() if name != "names"}
        return Vocabulary([self.names[place] for place in places], **arrays)

    def with_examples(self, names: list[str], relevance: np.ndarray) -> "Vocabulary":
        return Vocabulary(
            [*self.names, *names],
            np.append(self.sorts, ["unlisted"] * len(names)),
            np.hstack([self.relevance, relevance]),
            np.hstack([self.tagged, np.zeros(relevance.shape, bool)]),
            np.hstack([self.inferred, relevance > 0]),
            np.append(self.by_example, np.ones(len(names), bool)),
        )

    def shuffled(self, films: np.ndarray) -> "Vocabulary":
        """Film i gets the labels of film `films[i]`."""
        return replace(
            self, relevance=self.relevance[films], tagged=self.tagged[films], inferred=self.inferred[films]
        )


def given_labels(history: Dataset) -> Vocabulary:
    """Genres, decades and the data's characteristics, with one column for each meaning."""
    genres, described = genres_and_decades(history.movies), history.characteristics
    certain: dict[str, np.ndarray] = {}
    scored: dict[str, list[np.ndarray]] = {}
    spelt: dict[str, tuple[Meaning, str]] = {}

    def note(name: str) -> str:
        meaning = meaning_of(name)
        if meaning.key not in spelt or meaning.rank < spelt[meaning.key][0].rank:
            spelt[meaning.key] = meaning, name
        return meaning.key

    for name, flags in zip(genres.names, genres.relevance.T, strict=True):
        if meaning_of(name).key not in NOT_GENRES:
            key = note(name)
            certain[key] = np.maximum(certain.get(key, 0), flags)
    for place in _usable(history):
        scored.setdefault(note(described.names[place]), []).append(described.relevance[:, place])

    relevance = np.zeros((history.n_movies, len(spelt)), np.float32)
    tagged = np.zeros(relevance.shape, bool)
    for column, (key, (meaning, _)) in enumerate(spelt.items()):
        if key in scored and described.kind == "tags":
            relevance[:, column] = np.max(scored[key], axis=0)
            tagged[:, column] = (relevance[:, column] > 0) & (certain.get(key, 0) == 0)
        elif key in scored:
            scores = np.mean(scored[key], axis=0)
            least = GENOME_FROM[meaning.sort] if described.kind == "genome" else OWN_FROM
            relevance[:, column] = scores * (scores >= least)
        relevance[:, column] = np.maximum(relevance[:, column], certain.get(key, 0))
    names, sorts = [name for _, name in spelt.values()], [meaning.sort for meaning, _ in spelt.values()]
    nothing = np.zeros_like(tagged)
    labels = Vocabulary(names, np.array(sorts, str), relevance, tagged, nothing, np.zeros(len(names), bool))
    return labels.columns(np.flatnonzero(history.movie_counts @ relevance))


def _usable(history: Dataset) -> list[int]:
    """Places among the characteristics. A user's own were chosen to describe, so all of them count."""
    described = history.characteristics
    if described.kind in ("genres", "own"):
        return [*range(len(described.names))] if described.kind == "own" else []
    listed = [place for place, name in enumerate(described.names) if meaning_of(name).sort != "unlisted"]
    if described.kind == "genome":
        return listed
    reach = np.sqrt(history.movie_counts, dtype=np.float32) @ described.relevance
    others = [
        place
        for place in np.argsort(-reach, kind="stable").tolist()
        if meaning_of(described.names[place]).sort == "unlisted" and may_describe(described.names[place])
    ]
    return listed + others[: max(0, MAX_TAGS - len(listed))]

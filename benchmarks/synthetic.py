"""Writes a synthetic release with the shape and layout of MovieLens 25M, for measuring cost alone."""

import argparse
import itertools
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import csv
from scipy.special import expit, ndtri

from tastenet.errors import InputError
from tastenet.store import staged
from tastenet.study.pipeline.loading import read_yaml

RATINGS, USERS, FILMS, GENOME_FILMS, GENOME_TAGS = 25_000_095, 162_541, 62_423, 13_816, 1_128
MIN_USER_RATINGS = 20
MIN_FILMS = 2_000  # fewer would leave no room for long histories
SMALLEST_FRACTION = 0.001
TRAITS = 16  # hidden qualities of a film, behind its ratings, its genres and its genome
USERS_PER_BLOCK = 500
FIRST_SECOND, LAST_SECOND = 820_454_400, 1_574_294_400  # 1996 to late 2019
GENRES = (
    "Action", "Adventure", "Animation", "Children", "Comedy", "Crime", "Documentary", "Drama", "Fantasy",
    "Film-Noir", "Horror", "IMAX", "Musical", "Mystery", "Romance", "Sci-Fi", "Thriller", "War", "Western",
)  # fmt: skip
SYLLABLES = [consonant + vowel for consonant, vowel in itertools.product("bdfgklmnprstvz", "aeiou")]
README = """SYNTHETIC DATA, written by tastenet's benchmarks/synthetic.py (fraction {fraction}, seed {seed}).

It has the layout of MovieLens 25M and none of its contents: every user, film, rating and tag is drawn
at random. Use it to measure time and memory. No accuracy measured on it means anything.
"""


@dataclass(frozen=True)
class Films:
    """`chance` is how likely each is to be drawn for a history."""

    ids: np.ndarray
    chance: np.ndarray
    quality: np.ndarray
    traits: np.ndarray

    @classmethod
    def draw(cls, count: int, rng: np.random.Generator) -> "Films":
        rank = rng.permutation(count) / count
        weight = (rank + 0.006) ** -2.0
        quality = 0.4 * rng.standard_normal(count) - 0.5 * np.sqrt(rank)
        ids = np.sort(rng.choice(3 * count, count, replace=False)) + 1
        return cls(ids, weight / weight.sum(), quality, rng.standard_normal((count, TRAITS), np.float32))


def write_release(parent: Path, fraction: float, seed: int = 1) -> Path:
    """Ratings, users, films and the genome's films all shrink by `fraction`; the tags do not."""
    folder = parent / "ml-25m"
    if not SMALLEST_FRACTION <= fraction <= 1:
        raise InputError(f"The fraction must be from {SMALLEST_FRACTION} to 1.")
    if folder.exists():
        raise InputError(f"{folder} exists already. Choose another folder, so that no real data is lost.")
    rng = np.random.default_rng(seed)
    films = Films.draw(max(MIN_FILMS, round(FILMS * fraction)), rng)
    counts = history_lengths(round(USERS * fraction), round(RATINGS * fraction), len(films.ids) // 2, rng)
    with staged(folder) as staging:
        staging.mkdir()
        (staging / "README.txt").write_text(README.format(fraction=fraction, seed=seed), encoding="utf-8")
        write_films(staging, films, rng)
        write_genome(staging, films, round(len(films.ids) * GENOME_FILMS / FILMS), rng)
        for first in range(0, len(counts), USERS_PER_BLOCK):
            block = draw_ratings(first, counts[first : first + USERS_PER_BLOCK], films, rng)
            append_csv(staging / "ratings.csv", block)
    return folder


def history_lengths(users: int, ratings: int, longest: int, rng: np.random.Generator) -> np.ndarray:
    """Log-normal above the minimum, and summing to `ratings` exactly."""
    weight = np.exp(1.4 * ndtri((np.arange(users) + 0.5) / users))
    counts = np.full(users, MIN_USER_RATINGS)
    while missing := ratings - counts.sum():
        room = weight * (counts < longest)
        counts = np.minimum(counts + rng.multinomial(missing, room / room.sum()), longest)
    return rng.permutation(counts)


def draw_ratings(first: int, counts: np.ndarray, films: Films, rng: np.random.Generator) -> dict[str, Any]:
    user = np.repeat(np.arange(len(counts)), counts)
    movie = draw_histories(counts, films.chance, rng)
    sitting, timestamp = draw_times(user, len(counts), rng)
    taste = rng.standard_normal((len(counts), TRAITS), np.float32) * 0.4 / np.sqrt(TRAITS)
    stars = 3.7 + films.quality[movie] + np.einsum("ij,ij->i", taste[user], films.traits[movie])
    stars += rng.normal(0, 0.4, len(counts))[user] + rng.normal(0, 0.15, sitting.max() + 1)[sitting]
    stars += rng.normal(0, 0.7, len(user)) * rng.lognormal(0, 0.25, len(counts))[user]
    steps = rng.choice([1, 2], len(counts), p=[0.35, 0.65])[user]  # some users give whole stars alone
    rating = np.clip(np.round(stars * steps), 1, 5 * steps) / steps
    written = pa.array([f"{half / 2:.1f}" for half in range(11)]).take((2 * rating).astype(int))
    return {
        "userId": user + first + 1,
        "movieId": films.ids[movie],
        "rating": written,
        "timestamp": timestamp,
    }


def draw_histories(counts: np.ndarray, chance: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Each user's films in order, drawn without replacement."""
    cumulative, histories = chance.cumsum(), []
    for count in counts:
        # Drawing twice too many and dropping repeats is quick, and nearly always yields enough.
        films = pd.unique(cumulative.searchsorted(rng.random(2 * count) * cumulative[-1]))[:count]
        if len(films) < count:
            films = np.argpartition(rng.exponential(size=len(chance)) / chance, count)[:count]
        histories.append(np.sort(films))
    return np.concatenate(histories)


def draw_times(user: np.ndarray, users: int, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
    """Each row's sitting and time: seconds apart within a sitting, and days or months between them."""
    starts = np.flatnonzero(np.diff(user, prepend=-1))
    new = rng.random(len(user)) < rng.beta(0.5, 8, users)[user]
    new[starts] = True
    elapsed = np.where(new, rng.lognormal(13, 1.5, len(user)), rng.exponential(20, len(user))).cumsum()
    elapsed -= elapsed[starts][user]
    span, years = np.maximum.reduceat(elapsed, starts), LAST_SECOND - FIRST_SECOND
    squeeze = years / np.maximum(span, years)
    joined = FIRST_SECOND + rng.random(users) * (years - span * squeeze)
    order = np.argsort(user + rng.random(len(user)))
    sitting, timestamp = new.cumsum() - 1, (joined[user] + elapsed * squeeze[user]).astype(np.int64)
    return sitting[order], timestamp[order]


def write_films(folder: Path, films: Films, rng: np.random.Generator) -> None:
    count = len(films.ids)
    years = (2019 - rng.exponential(22, count)).clip(1900).astype(int)
    titles = [f"{word.title()} ({year})" for word, year in zip(words(count, rng), years, strict=True)]
    flags = films.traits @ rng.standard_normal((TRAITS, len(GENRES))) > 1.3 * np.sqrt(TRAITS)
    genres = ["|".join(itertools.compress(GENRES, row)) or "(no genres listed)" for row in flags]
    movies = pd.DataFrame({"movieId": films.ids, "title": titles, "genres": genres})
    movies.to_csv(folder / "movies.csv", index=False)
    links = {"movieId": films.ids, "imdbId": [f"{film:07d}" for film in films.ids], "tmdbId": films.ids}
    append_csv(folder / "links.csv", links)


def write_genome(folder: Path, films: Films, covered: int, rng: np.random.Generator) -> None:
    """Tags mix a few traits each, so they correlate with one another and predict ratings."""
    tags = np.arange(GENOME_TAGS) + 1
    # With the original's six labels among them, the network that uses those has a cost to measure.
    reported = read_yaml("config/config.yaml")["features"]["compatibility"]["reported"]
    labels = sorted([*reported, *words(GENOME_TAGS - len(reported), rng)])
    append_csv(folder / "genome-tags.csv", {"tagId": tags, "tag": labels})
    mix = rng.standard_normal((TRAITS, GENOME_TAGS)) ** 3
    mix /= np.linalg.norm(mix, axis=0)
    level, praise = rng.normal(-2.5, 0.8, GENOME_TAGS), rng.normal(0, 0.6, GENOME_TAGS)
    popular = np.sort(np.argsort(-films.chance)[:covered])
    for block in np.array_split(popular, 1 + covered // 1000):
        score = level + films.traits[block] @ mix + np.outer(films.quality[block], praise)
        relevance = expit(score + rng.normal(0, 0.5, score.shape)).round(5).clip(0.00025)
        rows = {"movieId": films.ids[block].repeat(GENOME_TAGS), "tagId": np.tile(tags, len(block))}
        append_csv(folder / "genome-scores.csv", rows | {"relevance": relevance.ravel()})


def words(count: int, rng: np.random.Generator) -> list[str]:
    """Distinct made-up words of three syllables."""
    shape = (len(SYLLABLES),) * 3
    picks = np.unravel_index(rng.choice(np.prod(shape), count, replace=False), shape)
    return ["".join(SYLLABLES[pick] for pick in word) for word in zip(*picks, strict=True)]


def append_csv(file: Path, columns: dict[str, Any]) -> None:
    options = csv.WriteOptions(include_header=not file.exists(), quoting_style="none", quoting_header="none")
    with file.open("ab") as stream:
        csv.write_csv(pa.table(columns), stream, options)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where to make ml-25m/; never the folder of your real data")
    parser.add_argument("--fraction", type=float, default=1.0)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    try:
        print(write_release(arguments.folder, arguments.fraction, arguments.seed))
    except InputError as error:
        sys.exit(f"tastenet: {error}")

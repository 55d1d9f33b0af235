"""Measures `tastenet recommend --study latest` on a synthetic release with the size of MovieLens 32M."""

import argparse
import os
import subprocess
import sys
import time
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks import synthetic
from tastenet.bundle import PACKAGE, ROOT
from tastenet.store import staged

RATINGS, USERS, FILMS, TAG_ROWS = 32_000_204, 200_948, 87_585, 2_000_072
TAGGERS, SPELLINGS = 16_000, 140_000
OWN_RATINGS = 1000
LIMIT_MB, PAGE_LIMIT_MB = 8000, 3
README = "SYNTHETIC DATA, written by tastenet's benchmarks/latest.py. Use it to measure cost alone.\n"


def write_release(folder: Path, fraction: float, all_films: bool) -> None:
    """Also writes me.csv beside it: one person's export, with titles and no ids."""
    rng, users = np.random.default_rng(1), round(USERS * fraction)
    films = synthetic.Films.draw(
        FILMS if all_films else max(synthetic.MIN_FILMS, round(FILMS * fraction)), rng
    )
    counts = synthetic.history_lengths(users, round(RATINGS * fraction), len(films.ids) // 2, rng)
    with staged(folder) as staging:
        staging.mkdir()
        (staging / "README.txt").write_text(README, encoding="utf-8")
        synthetic.write_films(staging, films, rng)
        movies = pd.read_csv(staging / "movies.csv")
        # Real titles have about three words, and cost the page and the index accordingly.
        vocabulary = np.array(synthetic.words(20_000, rng))
        first, second = rng.choice(vocabulary, (2, len(movies)))
        movies["title"] = pd.Series(first) + " " + second + " " + movies["title"]
        movies.to_csv(staging / "movies.csv", index=False)
        write_tags(staging, films, fraction, rng)
        for start in range(0, users, synthetic.USERS_PER_BLOCK):
            block = counts[start : start + synthetic.USERS_PER_BLOCK]
            synthetic.append_csv(staging / "ratings.csv", synthetic.draw_ratings(start, block, films, rng))
    weights = films.chance**0.25
    own = movies.loc[
        rng.choice(len(movies), OWN_RATINGS, replace=False, p=weights / weights.sum()), ["title"]
    ]
    own.assign(rating=rng.integers(1, 6, OWN_RATINGS)).to_csv(folder.with_name("me.csv"), index=False)


def write_tags(folder: Path, films: synthetic.Films, fraction: float, rng: np.random.Generator) -> None:
    """Half are common moods and subjects that suit the film; the rest are a long tail of made-up words."""
    lexicon = tomllib.loads((PACKAGE / "models/traits/lexicon.toml").read_text(encoding="utf-8"))
    common = np.array([entry.split(" | ")[0] for entry in (*lexicon["moods"], *lexicon["subjects"])])
    rare, size = np.array(synthetic.words(round(SPELLINGS * fraction), rng)), round(TAG_ROWS * fraction)
    film = rng.choice(len(films.ids), size, p=films.chance**0.6 / (films.chance**0.6).sum())
    fit = films.traits @ rng.standard_normal((synthetic.TRAITS, len(common)), np.float32)
    suited = common[np.argsort(-fit, axis=1)[film, np.minimum(rng.geometric(0.2, size), len(common)) - 1]]
    tail = rare[(len(rare) * rng.random(size) ** 4).astype(int)]
    tags = {"userId": rng.integers(1, round(TAGGERS * fraction) + 2, size), "movieId": films.ids[film]}
    tags |= {"tag": np.where(rng.random(size) < 0.5, suited, tail), "timestamp": np.zeros(size, int)}
    pd.DataFrame(tags).to_csv(folder / "tags.csv", index=False)


def cost(scratch: Path, *words: str) -> dict[str, float]:
    start = time.perf_counter()
    command = [sys.executable, "-m", "tastenet.cli", "recommend", "me.csv", "--study", "latest", *words]
    child = subprocess.Popen(command, cwd=scratch, stdout=subprocess.DEVNULL)
    _, status, used = os.wait4(child.pid, 0)
    if status:
        sys.exit("tastenet: the command failed.")
    peak = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return {
        "seconds": time.perf_counter() - start,
        "cpu_seconds": used.ru_utime + used.ru_stime,
        "peak_mb": peak,
    }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scratch", type=Path, help="a new folder for the data, the catalogue and the page")
    parser.add_argument("--fraction", type=float, default=1.0)
    parser.add_argument("--all-films", action="store_true", help="let the fraction shrink all but the films")
    parser.add_argument("--write-only", action="store_true")
    arguments = parser.parse_args()
    scratch = arguments.scratch.resolve()
    if arguments.write_only:
        if scratch.exists():
            sys.exit(f"tastenet: {scratch} exists already. Choose a new folder, so that nothing is lost.")
        write_release(scratch / "ml-32m", arguments.fraction, arguments.all_films)
        return 0
    # In a process of its own: on Linux, a child's peak memory starts from its parent's.
    write = ["-m", "benchmarks.latest", str(scratch), "--write-only", f"--fraction={arguments.fraction}"]
    if subprocess.run([sys.executable, *write, *["--all-films"] * arguments.all_films], cwd=ROOT).returncode:
        return 1
    runs = {"first": ["--config", "data_dir=."], "trained": [], "with the page": ["--profile", "me.html"]}
    costs = pd.DataFrame({name: cost(scratch, *words) for name, words in runs.items()}).T
    page_mb = (scratch / "me.html").stat().st_size / 1e6
    print(costs.round(2).to_string(), f"The page has {page_mb:.2f} MB.", sep="\n")
    return int(costs["peak_mb"].max() > LIMIT_MB or page_mb > PAGE_LIMIT_MB)


if __name__ == "__main__":
    sys.exit(main())

"""Writes a synthetic table of many users with three ratings each, for measuring cost alone."""

import argparse
from pathlib import Path

import numpy as np

from benchmarks.synthetic import Films, append_csv, draw_ratings

FILMS, RATINGS_EACH = 10_000, 3

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="a CSV file that does not exist yet")
    parser.add_argument("--users", type=int, default=200_000)
    arguments = parser.parse_args()
    if arguments.file.exists():
        parser.error(f"{arguments.file} exists already")
    rng = np.random.default_rng(1)
    counts = np.full(arguments.users, RATINGS_EACH)
    append_csv(arguments.file, draw_ratings(0, counts, Films.draw(FILMS, rng), rng))

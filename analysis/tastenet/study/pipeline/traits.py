"""traits.csv: each film's traits, as the taste network learned them from history."""

from collections.abc import Mapping
from pathlib import Path

import pandas as pd

from tastenet.models.taste_network import STEP
from tastenet.spreadsheet import as_text
from tastenet.store import Result

COLUMNS = ["dataset", "movie_id", "title", "trait", "strength"]


def traits_table(trials: Mapping[str, Path]) -> pd.DataFrame:
    """`trials` has one trial's folder for each data set. A network that was left out adds no rows."""
    parts = []
    for dataset, trial in trials.items():
        if network := Result.load(trial / STEP):
            films = Result.load(trial / "history").tables["movies"][["movie_id", "title"]]
            parts.append(network.tables["traits"].join(films, on="movie").assign(dataset=dataset)[COLUMNS])
    table = pd.concat(parts) if parts else pd.DataFrame(columns=COLUMNS)
    return table.round({"strength": 4}).map(as_text)

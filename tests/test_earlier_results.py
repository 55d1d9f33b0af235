"""What version 0.1.0 (commit 74e95bc) stored still opens. It wrote stored-by-0.1/ from made-up ratings."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from tastenet.data.dataset import Dataset
from tastenet.evaluation.scores import Scores
from tastenet.features.labels import Labels
from tastenet.models.contract import Prediction
from tastenet.store import MANIFEST, Result
from tastenet.study.pipeline.partitions import load_holdout
from tastenet.study.pipeline.scoring import score_task
from tastenet.study.pipeline.specs import Scoring, Terms

STORED = Path(__file__).parent / "stored-by-0.1"
TRIAL = STORED / "trial"
METRICS = pd.read_csv(STORED / "metrics.csv")


def test_every_stored_file_is_read():
    folders = [manifest.parent for manifest in STORED.rglob(MANIFEST)]
    assert len(folders) == 7
    for folder in folders:
        result = Result.load(folder)
        parts = [*result.tables.values(), *result.arrays.values()]
        assert len(parts) == len(list(folder.iterdir())) - 1
        assert all(len(part) for part in parts)


def test_a_data_set_and_its_two_halves_open_whole():
    data = Dataset.from_result(Result.load(STORED / "dataset"))
    assert (len(data.ratings), data.mean) == (114, pytest.approx(3.140351))
    assert list(data.movies.loc[0, ["title", "year", "genres"]]) == ["Film 1", 1999, "Comedy|Drama|Horror"]
    assert data.ratings.timestamp[0] == 1004930080
    assert data.characteristics.relevance.shape == (12, len(data.characteristics.names))
    history, holdout = Dataset.from_result(Result.load(TRIAL / "history")), load_holdout(TRIAL)
    predicted = Prediction.from_result(Result.load(TRIAL / "rating/biases")).values
    assert np.sqrt(np.mean((predicted - holdout.rating) ** 2)) == pytest.approx(0.883468, abs=1e-6)
    assert not np.isin(holdout.keys(), history.ratings.keys()).any()


@pytest.mark.parametrize(("task", "model"), [("rating", "biases"), ("ranking", "popularity")])
def test_stored_scores_and_stored_predictions_give_the_numbers_of_the_time(task, model):
    terms = Terms(seed=1, labels=Labels(), cutoff=10)
    again = score_task(TRIAL, Scoring(task=task, models=[f"{task}/{model}"], terms=terms))
    for scores in (Scores(Result.load(TRIAL / "scores" / task)), Scores(again)):
        for row in METRICS[METRICS["task"] == task].itertuples():
            assert scores.get(model, row.metric).value == pytest.approx(row.value, abs=1e-6)

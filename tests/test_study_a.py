"""The values that study A's analyses find."""

from dataclasses import replace

import numpy as np
import pytest

import synthetic
from companions import trial_of
from tastenet.features import compatibility
from tastenet.models import network, network_learned
from tastenet.settings import StrictSettings
from tastenet.store import Result, as_result
from tastenet.study.analyses import exploration, original, segments, structures
from tastenet.study.analyses.chance_table import ChanceTable


@pytest.fixture(scope="module")
def trial():
    trial = trial_of(synthetic.dataset(n_users=200), per_user=True)
    names, needs = trial.history.characteristics.names, trial.needs
    needs["features/synonyms"] = Result({"names": names}, arrays={"vectors": np.eye(len(names))})
    needs["features/compatibility"] = as_result(
        compatibility.build(
            trial.history, trial.holdout.pairs(), trial.labels, 1, needs, compatibility.Settings()
        )
    )
    for name, module in {"network": network, "network_learned": network_learned}.items():
        settings = module.Settings()
        result = trial.predict("preference", module.predict, settings).to_result(trial.problem("preference"))
        needs[f"preference/{name}"] = replace(
            result, facts=result.facts | {"settings": settings.model_dump()}
        )
    needs["preference/network_reported"] = Result(left_out="the tags are missing")
    return trial


@pytest.fixture(scope="module")
def outputs(trial):
    return original.run(trial, original.Settings(min_count=5))


def test_the_chance_at_one_level_is_the_share_of_likes_in_history(outputs):
    chances, history = outputs.original.chances, outputs.history
    for place, parent in enumerate(chances.parents):
        liked = (history["preference_class"] == "like").groupby(history[f"{parent} level"], observed=False)
        for level, (share, rows) in enumerate(zip(liked.mean(), liked.size(), strict=True)):
            assert chances.at({place: level}).value == pytest.approx(share, abs=1 / rows)


def test_a_full_setting_gets_the_networks_own_prediction(trial, outputs):
    chances = outputs.original.chances
    states = trial.needs["features/compatibility"].arrays["query_states"][: len(chances.parents)]
    assert chances.chance[tuple(states)] == pytest.approx(trial.stored("preference/network").values, abs=1e-6)


def test_thin_cells_get_wide_intervals_that_hold_their_estimate():
    counts = np.zeros((3,) * 7 + (2,))
    counts[(0,) * 7] = [1, 0]
    counts[(2,) * 7] = [20, 80]
    chances = ChanceTable(list("abcdefg"), counts, 5)
    low, high = chances.interval
    assert np.all((low <= chances.chance) & (chances.chance <= high))
    one_row, empty, full = (chances.at(dict.fromkeys(range(7), level)) for level in range(3))
    assert one_row.value < 0.01
    assert one_row.high == pytest.approx(0.7935, abs=1e-4)
    assert [empty.value, empty.low, empty.high] == pytest.approx([0.5, 0, 1])
    assert [full.low, full.high] == pytest.approx([0.7112, 0.8666], abs=1e-4)


def test_own_ratings_flatter_the_training_score_and_the_outputs_keep_their_names(outputs, tmp_path):
    outputs.save(tmp_path / "original")
    assert original.Original.load(tmp_path / "original").flattery.low > 0
    promised = {
        "history.parquet",
        "holdout.parquet",
        "preprocessing.json",
        "model-summary.json",
        "network.bif",
    }
    assert promised <= {path.name for path in (tmp_path / "original").iterdir()}


def test_variants_are_measured_from_the_original(trial):
    base = trial.score("preference", {"network": trial.stored("preference/network")}).get(
        "network", "accuracy"
    )
    searched = structures.run(trial, structures.Settings(resamples=3))
    variants = [*searched.variants, *segments.run(trial, StrictSettings()).variants]
    assert len(variants) == 8
    assert [each.accuracy.value - each.gain.value for each in variants] == pytest.approx([base.value] * 8)
    assert set(searched.edges["share"] * 3) <= {1, 2, 3}


def test_exploration_counts_likes_around_each_users_mean(trial):
    table = trial.history.ratings.table()
    above = table["rating"] - table.groupby("user")["rating"].transform("mean") > 0.4001
    assert exploration.run(trial, StrictSettings()).class_shares["like"] == pytest.approx(
        above.mean(), abs=1e-3
    )

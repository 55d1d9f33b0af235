"""records.csv and the verdicts drawn from it, and the judging of goals."""

import json

import numpy as np
import pandas as pd
import pytest

import synthetic
from tastenet.data.splits import Protocol, partition
from tastenet.errors import LeftOut
from tastenet.evaluation.bootstrap import Estimate
from tastenet.evaluation.evaluator import evaluate
from tastenet.features.labels import UNLABELLED
from tastenet.models import peer
from tastenet.models.contract import Prediction, Problem
from tastenet.store import Result
from tastenet.study.paper import records, targets, timings
from tastenet.study.pipeline.loading import read_yaml
from tastenet.study.pipeline.plan import Plan
from tastenet.study.pipeline.record_table import records_table
from tastenet.study.pipeline.specs import Scored
from tastenet.study.results import Results

TARGETS = read_yaml("config/targets.yaml")
HISTORY, HOLDOUT = partition(synthetic.dataset(n_users=200), Protocol(), seed=1)


def results_in(folder, trials=None, **files):
    for name, table in files.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    plan = {"targets": TARGETS, "trials": trials or {}, "optional": {f"{name}.csv": "" for name in files}}
    (folder / "plan.json").write_text(json.dumps(plan))
    return Results(folder)


def scored(folder, split, errors):
    """A trial on 100K whose models have these RMSEs exactly."""
    problem, trial = Problem("rating", HISTORY, HOLDOUT.pairs(), 1), folder / split
    noise = np.random.default_rng(0).standard_normal(len(HOLDOUT))
    noise /= np.sqrt(np.mean(noise**2))
    predictions = {model: Prediction(HOLDOUT.rating + error * noise) for model, error in errors.items()}
    for model in errors:
        Result({"settings": {"rank": len(model)}, "cost": {"seconds": 2.0}}).save(trial / "rating" / model)
    evaluate(problem, HOLDOUT, predictions).result.save(trial / "scores/rating")
    return Scored(task="rating", dataset="ml-100k", split=split, seed=1, path=trial / "scores/rating")


def test_equal_inputs_decide_and_extra_ones_are_a_second_column(tmp_path):
    runs = {
        "given": {"bayesian_factors": 0.88, "bayesian_factors_plain": 0.89, "myfm": 0.879, "cmfrec": 0.9},
        "given_extra": {"bayesian_factors": 0.7},
        "given_ablation": {"bayesian_factors": 0.71, "factors_without_sittings": 0.72},
    }
    results = results_in(tmp_path, records=records_table([scored(tmp_path, *run) for run in runs.items()]))
    (record,) = records.records(results)
    assert (record.ours.value, record.verdict, record.met) == (0.88, "level", False)
    assert not record.is_research
    assert (record.extra.score.value, record.extra.difference.value) == (0.7, -0.18)
    assert record.plain.difference.value == 0.01
    # Only pairing can tell a thousandth apart on so few rows.
    assert {run.model: run.verdict for run in record.peers} == {"myfm": "worse", "cmfrec": "better"}
    assert (record.best_peer.seconds, record.best_peer.settings) == (2, {"rank": len("myfm")})
    (ablation,) = records.ablations(results)
    assert (ablation.split, ablation.full.value) == ("given", 0.71)
    assert {name: run.difference.value for name, run in ablation.without.items()} == {"sittings": 0.01}


def test_records_that_did_not_keep_to_equal_inputs_are_not_read_as_if_they_had(tmp_path):
    table = records_table([scored(tmp_path, "given", {"bayesian_factors": 0.8})])
    assert records.records(results_in(tmp_path, records=table[table["metric"] == "rmse"])) == []
    assert records.records(results_in(tmp_path)) == records.ablations(results_in(tmp_path)) == []


@pytest.mark.parametrize(
    ("value", "metric", "same_rows", "verdict"),
    [
        (0.812, "rmse", True, "better"),
        (0.812, "rmse", False, "level"),
        (0.815, "rmse", False, "better"),
        (0.815, "auc", False, "worse"),
        (0.785, "auc", False, "better"),
        (0.795, "auc", True, "level"),
    ],
)
def test_a_figure_from_another_split_needs_a_wider_margin(value, metric, same_rows, verdict):
    published = records.Published(method="x", value=value, source="x", kind="preprint", same_rows=same_rows)
    assert records.standing(Estimate(0.8, 0.79, 0.81), published, metric) == verdict


def test_every_comparison_is_planned_on_equal_inputs_with_a_twin_on_the_same_holdout():
    plan = Plan({"study": "reference", "data_dir": "nowhere"})
    trials = {
        (entry.task, entry.dataset, entry.split): plan.records[entry.path.parents[1].name]
        for entry in plan.scored(plan.records)
    }
    inputs = {"times", "tags", "binary", "train"}
    for entry in map(records.Comparison.model_validate, TARGETS["records"]):
        equal, extra = (trials[entry.task, entry.dataset, entry.split + end] for end in ("", "_extra"))
        assert f"{entry.task}/{entry.model}" in equal.steps.keys() & extra.steps.keys()
        assert not equal.protocol.tags and equal.protocol.times != "second"
        assert equal.protocol.model_dump(exclude=inputs) == extra.protocol.model_dump(exclude=inputs)


@pytest.mark.parametrize(("wrong_in_rival", "beaten"), [(0.2, False), (0.202, False), (0.3, True)])
def test_the_network_is_held_to_the_best_of_each_group(tmp_path, wrong_in_rival, beaten):
    problem = Problem("preference", HISTORY, HOLDOUT.pairs(), 1)
    label = problem.labels.of("preference", HISTORY, HOLDOUT)
    place = np.random.default_rng(0).permuted(np.arange(len(label))) / len(label)
    wrong = {"taste_network": 0.2, "bayesian_factors": 0.199, "boosting": 0.1, "network": 0.4}
    predictions = {
        model: Prediction(np.where((label == 1) ^ (place < share), 0.7, 0.3))
        for model, share in (wrong | {"similar_films": wrong_in_rival}).items()
    }
    evaluate(problem, HOLDOUT, predictions).result.save(tmp_path / "trials/t/scores/preference")
    Result().save(tmp_path / "trials/t/preference/taste_network")
    steps = ["preference/taste_network", "scores/preference"]
    trial = {"dataset": "genome", "protocol": {"split": "random"}, "steps": steps}
    black_box, readable, calibration = targets.network_goals(results_in(tmp_path, {"t": trial}))
    gap = np.mean(((place >= 0.1) & (place < 0.2))[label != UNLABELLED])
    assert (black_box.rival, black_box.met, black_box.ours.value) == ("boosting", False, pytest.approx(-gap))
    assert (readable.rival, readable.met) == ("similar_films", beaten)
    assert (calibration.rival, calibration.met) == (None, False)


def test_a_timing_meets_its_goal_only_with_a_result_as_good(tmp_path):
    table = pd.DataFrame({"speedup": [3, 3, 1, 9], "target": [2, 2, 2, None], "quality_ok": [1, 0, 1, 1]})
    table = table.assign(stage="s", dataset="d", peer="p", seconds=1, peer_seconds=3, cores=2, processor="x")
    assert [row.met for row in timings.timings(results_in(tmp_path, benchmarks=table))] == [
        True,
        False,
        False,
    ]


def test_a_peer_is_given_labels_and_never_a_query_rating():
    history, holdout = partition(synthetic.dataset(), Protocol(times="none"), seed=1)
    problem, settings = Problem("like", history, holdout.pairs(), 1), peer.Settings(library="myfm")
    given = peer.given(problem, settings)
    assert given.keys() == {"target", "user", "movie", "query_user", "query_movie", "users", "movies"}
    np.testing.assert_array_equal(given["target"], history.ratings.rating >= 3.5)
    with pytest.raises(LeftOut, match="make records"):
        peer.predict(problem, settings.model_copy(update={"installed": False}))


@pytest.mark.skipif(not peer.PEERS_PYTHON.exists(), reason="`make records` creates the peers' environment")
@pytest.mark.parametrize("library", ["myfm", "cmfrec"])
def test_a_peer_learns(library):
    problem = Problem("rating", HISTORY, HOLDOUT.pairs(), 1)
    values = peer.predict(problem, peer.Settings(library=library, rank=8, sweeps=25, penalty=5)).values
    assert np.std(values - HOLDOUT.rating) < 0.78 * HOLDOUT.rating.std()

import numpy as np
import pytest

import synthetic
from companions import rmse, run, trial_of
from tastenet.data.movielens import read_release
from tastenet.study.analyses.residuals import hand_case


def test_u1_gives_the_check_values(real_data):
    trial = trial_of(read_release(real_data / "ml-100k.zip"), split="given")
    found = run(trial, "analyses/residuals")
    ours = [found.mean, rmse(trial, "global_mean"), rmse(trial, "baseline"), found.clipped.value]
    assert [round(value, 5) for value in ours] == [3.52835, 1.15368, 0.98018, 0.97721]


def test_the_case_worked_by_hand():
    # The mean is 3; users 1 to 4 add +1, 0, -2, 0, and films A to D add +1.5, -1, -1, 0.
    case = hand_case()
    assert list(case["predicted"]) == [3, 3, 2.5, 0, 4.5]
    assert list(case["residual"]) == [1, 0, 0.5, 1, -0.5]


def test_the_largest_residuals_are_listed_and_the_grid_holds_them_all():
    trial = trial_of(synthetic.dataset())
    analysis = run(trial, "analyses/residuals")
    misses = np.abs(trial.holdout.rating - trial.stored("rating/baseline").values)
    assert list(analysis.largest["residual"].abs()) == pytest.approx(np.sort(misses)[::-1][:10])
    assert analysis.cells.sum() == len(trial.holdout)
    assert "user" not in analysis.largest


def test_sentinels_follow_the_formula_and_flatter_the_baseline_when_concentrated():
    trial = trial_of(synthetic.dataset(n_users=400, n_movies=100))
    table = run(trial, "analyses/sentinels", shares=[0.2]).scores
    clean, spoiled = table[table["share"] == 0], table[table["share"] > 0].set_index(["pattern", "model"])
    assert list(clean["value"]) == pytest.approx([rmse(trial, "global_mean"), rmse(trial, "baseline")] * 2)
    mean, variance = trial.history.mean, trial.history.ratings.rating.var()
    expected = np.sqrt(0.8 * variance + 0.16 * (mean + 1) ** 2)
    assert list(spoiled["share"]) == pytest.approx([0.2] * 4, abs=0.02)
    assert spoiled["value"]["spread", "global_mean"] == pytest.approx(expected, abs=0.06)
    assert spoiled["high"]["concentrated", "baseline"] < spoiled["low"]["spread", "baseline"]

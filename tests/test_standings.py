import numpy as np
import pandas as pd
import pytest

from companions import run, trial_of
from tastenet.data.dataset import assemble
from tastenet.data.ratings import Scale


def simulate(others):
    """Generous users rate 8% of the first half of the items and `others` of the rest, and vice versa."""
    rng = np.random.default_rng(0)
    level, generosity = rng.normal(50, 4, 300), rng.normal(0, 6, 600)
    theirs = (generosity[:, None] > 0) == (np.arange(300) < 150)
    user, item = np.nonzero(rng.random(theirs.shape) < np.where(theirs, 0.08, others))
    rating = level[item] + generosity[user] + rng.normal(0, 8, len(user))
    data = assemble(pd.DataFrame({"user_id": user, "movie_id": item, "rating": rating}), scale=Scale(0, 100))
    found = run(trial_of(data), "analyses/standings")
    return (
        found,
        level[found.items["id"].astype(int)] + generosity.mean(),
        [level.var(), generosity.var(), 64],
    )


def test_the_adjustment_removes_the_raters_generosity():
    found, truth, _ = simulate(others=0.01)
    assert (found.items["value"] - truth).std() < 0.5 * (found.items["mean"] - truth).std()
    assert found.items["value"].is_monotonic_decreasing


def test_intervals_hold_the_true_level_as_often_as_they_claim():
    found, truth, _ = simulate(others=0.08)
    assert ((found.items["low"] < truth) & (truth < found.items["high"])).mean() == pytest.approx(
        0.95, abs=0.035
    )


def test_the_variance_is_split_as_it_was_made():
    found, _, variances = simulate(others=0.08)
    assert list(vars(found.shares).values()) == pytest.approx(variances / np.sum(variances), abs=0.02)


def test_implicit_feedback_is_ranked_by_popularity():
    rows = [(user, item, 1) for user in range(40) for item in range(user % 9 + 1)]
    found = run(
        trial_of(assemble(pd.DataFrame(rows, columns=["user_id", "movie_id", "rating"]))),
        "analyses/standings",
    )
    assert found.shares is None
    assert list(found.items["ratings"][:2]) == [40, 35]

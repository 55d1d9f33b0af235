import pytest

import synthetic
from companions import rmse, run, trial_of
from tastenet.data.movielens import read_release


def test_each_step_stands_beside_its_own_joint_fit():
    trial = trial_of(synthetic.dataset())
    terms = run(trial, "analyses/bias_terms")
    steps = terms.steps
    penalty = terms.penalty
    assert steps["biases_movie_user"].in_turn.value == pytest.approx(rmse(trial, "biases_movie_user"))
    assert steps["biases_movie_user"].joint.value == pytest.approx(rmse(trial, "biases_joint"))
    assert steps["biases_movie_user_genre"].joint == steps["biases_movie_user"].joint
    assert steps["biases"].joint.value == pytest.approx(rmse(trial, "biases_joint", penalties=[penalty]))
    assert terms.per_film["count"].sum() == trial.history.n_movies
    assert terms.per_user["count"].sum() == trial.history.n_users


@pytest.mark.slow
def test_ten_million_gives_the_check_values(real_data):
    trial = trial_of(read_release(real_data / "ml-10m.zip"), holdout=0.1)
    ours = [rmse(trial, model) for model in ("global_mean", "biases_movie", "biases_movie_user", "biases")]
    # The checks come from another random split.
    assert ours == pytest.approx([1.0612, 0.9445, 0.8660, 0.8655], abs=0.003)
    assert ours[3] < ours[2]

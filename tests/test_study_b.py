import numpy as np
import pandas as pd
import pytest

import synthetic
from companions import rmse, run, trial_of
from tastenet.data.own.reader import read_own
from tastenet.data.own.settings import ReadingSettings
from tastenet.errors import LeftOut
from tastenet.models import user_knn
from tastenet.study.analyses.personalising import pays_from


def survey_trial(folder, name="survey.xlsx"):
    return trial_of(read_own(folder / "survey" / name, ReadingSettings()), split="loo")


def test_the_survey_gives_the_check_values(real_data):
    trial = survey_trial(real_data)
    survey = run(trial, "analyses/survey")
    unseen = survey.unseen.set_index(["user", "film"])
    assert round(survey.mean, 4) == 3.9344
    assert round(unseen.loc[("Critic09", "PitchPerfect2"), "baseline"], 4) == 2.2799
    assert round(rmse(trial, "baseline"), 4) == 1.0215
    assert round(survey.clipped_baseline.value, 4) == 1.0032


@pytest.mark.parametrize("name", ["survey.csv", "survey-empty-rows.csv", "survey-question-mark.csv"])
def test_all_survey_files_give_the_same_result(real_data, name):
    trials = survey_trial(real_data), survey_trial(real_data, name)
    first, second = (run(trial, "analyses/survey") for trial in trials)
    np.testing.assert_array_equal(first.similarity, second.similarity)
    np.testing.assert_array_equal(*(trial.stored("rating/user_knn").values for trial in trials))
    pd.testing.assert_frame_equal(first.unseen, second.unseen)
    pd.testing.assert_frame_equal(first.by_k, second.by_k)


def test_the_best_film_is_unseen_and_the_curve_passes_through_the_model():
    trial = trial_of(synthetic.dataset(n_users=12, n_movies=6, density=0.7), split="loo")
    survey, data = run(trial, "analyses/survey"), trial.history
    unseen, best = survey.unseen, survey.best_unseen
    assert len(unseen) == data.n_users * data.n_movies - len(data.ratings)
    assert dict(best.set_index("user")["prediction"]) == dict(unseen.groupby("user")["prediction"].max())
    at_five = survey.by_k.set_index("k").loc[5, "value"]
    assert at_five == pytest.approx(rmse(trial, "user_knn") - rmse(trial, "baseline"))


@pytest.mark.parametrize(
    ("highs", "expected"), [([-1, -1, -1], 1), ([-1, 0.1, -1], 10), ([1, -1, -1], 5), ([-1, -1, 0], None)]
)
def test_personalising_pays_only_from_where_it_keeps_paying(highs, expected):
    assert pays_from(pd.DataFrame({"cap": [1, 5, 10], "high": highs})) == expected


def test_only_the_scored_users_histories_are_cut(monkeypatch):
    trial = trial_of(synthetic.dataset())
    for model in ("user_knn", "user_knn_centred"):
        run(trial, f"rating/{model}")
    problems, predict = [], user_knn.predict
    monkeypatch.setattr(user_knn, "predict", lambda *given: problems.append(given[0]) or predict(*given))
    assert run(trial, "analyses/personalising", caps=[2, 10, 500]).caps == [2, 10]
    for problem, cap in zip(problems, [2, 2, 10, 10], strict=True):
        expected = trial.history.user_counts.copy()
        expected[problem.queries.user] = cap
        assert np.array_equal(problem.history.user_counts, expected)
        assert np.array_equal(problem.queries.keys(), problems[0].queries.keys())
    with pytest.raises(LeftOut, match="too few users"):
        run(trial, "analyses/personalising", caps=[400, 500])

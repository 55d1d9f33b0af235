import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

import synthetic
from tastenet.data.splits import Protocol, partition
from tastenet.evaluation.bootstrap import Bootstrap, Estimate
from tastenet.evaluation.classification import auc_metrics
from tastenet.evaluation.rating import inside_90
from tastenet.models.contract import Prediction, best_unseen
from tastenet.study.analyses.trial import Trial

TRIAL = Trial(*partition(synthetic.dataset(), Protocol(per_user=True, holdout=0.3), 1), seed=1)
seeds = st.integers(0, 10**6)


def values(task, prediction):
    return TRIAL.score(task, {"model": Prediction(prediction)}).table.set_index("metric")["value"]


@given(seeds, st.sampled_from(["like", "preference", "preference3"]))
def test_class_metrics_agree_with_scikit_learn(seed, task):
    chances = np.random.default_rng(seed).integers(
        1, 9, (len(TRIAL.holdout), 3 if task == "preference3" else 2)
    )
    chances = chances / chances.sum(axis=1, keepdims=True)
    ours = values(task, chances if task == "preference3" else chances[:, 1])
    label = TRIAL.labels.of(task, TRIAL.history, TRIAL.holdout)
    label, chances = label[label >= 0], chances[label >= 0]
    guess = chances.argmax(axis=1)
    expected = {
        "accuracy": metrics.accuracy_score(label, guess),
        "balanced_accuracy": metrics.balanced_accuracy_score(label, guess),
        "macro_precision": metrics.precision_score(label, guess, average="macro"),
        "macro_recall": metrics.recall_score(label, guess, average="macro"),
        "macro_f1": metrics.f1_score(label, guess, average="macro"),
        "weighted_f1": metrics.f1_score(label, guess, average="weighted"),
        "log_loss": metrics.log_loss(label, chances),
    }
    if task != "preference3":
        expected["auc"] = metrics.roc_auc_score(label, chances[:, 1])
        bins = (chances[:, 1] * 10).astype(int)
        expected["ece"] = sum(abs((label - chances[:, 1])[bins == each].sum()) for each in range(10)) / len(
            label
        )
    assert ours[list(expected)].to_dict() == pytest.approx(expected)


def test_a_resampled_auc_is_the_weighted_auc_and_users_have_their_own():
    rng = np.random.default_rng(0)
    user, label, chance = rng.integers(0, 12, 400), rng.integers(0, 2, 400), rng.random(400).round(1)
    bootstrap = Bootstrap(user, 0)
    ours = auc_metrics(label, chance, bootstrap)
    assert ours["auc"][7] == pytest.approx(
        metrics.roc_auc_score(label, chance, sample_weight=bootstrap.weights[user, 7])
    )
    own = [metrics.roc_auc_score(label[user == each], chance[user == each]) for each in range(12)]
    assert ours["auc_within_user"][0] == pytest.approx(np.average(own, weights=np.bincount(user)))


@given(seeds)
def test_rating_and_ranking_metrics_agree_with_scikit_learn(seed):
    rng, history, holdout = np.random.default_rng(seed), TRIAL.history, TRIAL.holdout
    predicted = rng.uniform(1, 5, len(holdout))
    assert values("rating", predicted)["rmse"] == pytest.approx(
        metrics.root_mean_squared_error(holdout.rating, predicted)
    )
    scores, relevant = rng.random((2, history.n_users, history.n_movies))
    scores[history.ratings.user, history.ratings.movie], relevant[:] = -1, 0
    relevant[holdout.user, holdout.movie] = holdout.rating >= 3.5
    ours, scored = (
        values("ranking", best_unseen(history, lambda users: scores[users].copy())),
        relevant.any(axis=1),
    )
    assert ours["ndcg@10"] == pytest.approx(metrics.ndcg_score(relevant[scored], scores[scored], k=10))


def test_intervals_cover_the_truth_when_rows_cluster_by_user():
    rng, user = np.random.default_rng(0), np.repeat(np.arange(80), 20)
    bootstrap = Bootstrap(user, 0)
    draws = (bootstrap.mean(rng.normal(size=80)[user] + rng.normal(size=len(user))) for _ in range(400))
    assert 0.91 < np.mean([Estimate.from_draws(each).sign == 0 for each in draws]) < 0.98


def test_differences_are_paired_and_verdicts_follow_them():
    good = TRIAL.holdout.rating + np.random.default_rng(0).normal(0, 1, len(TRIAL.holdout))
    worse = good + 0.01 * (good - TRIAL.holdout.rating)
    scores = TRIAL.score(
        "rating", {"good": Prediction(good), "same": Prediction(good), "worse": Prediction(worse)}
    )
    assert scores.get("good", "rmse").high > scores.get("worse", "rmse").low
    pairs = [("good", "worse"), ("worse", "good"), ("good", "same")]
    assert [scores.advantage(*pair, "rmse") for pair in pairs] == [1, -1, 0]


def test_a_true_forecast_covers_nine_in_ten_and_an_overconfident_one_fewer():
    levels, truth = np.arange(1.0, 6), np.array([0.1, 0.1, 0.3, 0.3, 0.2])
    rating = np.random.default_rng(1).choice(levels, 20_000, p=truth)
    assert inside_90(rating, levels, np.tile(truth, (20_000, 1)), 0).mean() == pytest.approx(0.9, abs=0.01)
    assert inside_90(rating, levels, np.tile([0, 0, 0.5, 0.5, 0], (20_000, 1)), 0).mean() < 0.6

"""Scores of predicted class probabilities. Each is an array of one value a resample."""

import numpy as np
import pandas as pd

from tastenet.compiled import compiled
from tastenet.evaluation.bootstrap import Bootstrap, ratio, recentred

CALIBRATION_BINS = 10
SUREST = 1e-6  # log loss clips here, so that one certain mistake is not infinite


def class_metrics(
    label: np.ndarray, chances: np.ndarray, bootstrap: Bootstrap
) -> tuple[dict[str, np.ndarray], pd.DataFrame]:
    """The metrics of any number of classes, and the confusion matrix. A tie goes to the lower class."""
    size = chances.shape[1]
    confusion = bootstrap.totals(None, label * size + chances.argmax(axis=1), size**2).reshape(size, size, -1)
    right, actual, predicted = np.einsum("iid->id", confusion), confusion.sum(axis=1), confusion.sum(axis=0)
    recall, f1 = ratio(right, actual, 0), ratio(2 * right, actual + predicted, 0)
    occurring = (actual + predicted > 0).sum(axis=0)
    metrics = {
        "accuracy": right.sum(axis=0) / actual.sum(axis=0),
        "balanced_accuracy": recall.sum(axis=0) / (actual > 0).sum(axis=0),
        "macro_precision": ratio(right, predicted, 0).sum(axis=0) / occurring,
        "macro_recall": recall.sum(axis=0) / occurring,
        "macro_f1": f1.sum(axis=0) / occurring,
        "weighted_f1": (f1 * actual).sum(axis=0) / actual.sum(axis=0),
        "f1_dislike": f1[0],
        "f1_like": f1[-1],
        "log_loss": bootstrap.mean(-np.log(chances[np.arange(len(label)), label].clip(SUREST))),
    }
    truth, guess = np.indices((size, size)).reshape(2, -1)
    return metrics, pd.DataFrame({"actual": truth, "predicted": guess, "count": confusion[..., 0].ravel()})


def ranked_probability_score(label: np.ndarray, chances: np.ndarray, bootstrap: Bootstrap) -> np.ndarray:
    """The mean squared error of the cumulative probabilities: it knows that the classes are ordered."""
    at_most = label[:, None] <= np.arange(chances.shape[1] - 1)
    return bootstrap.mean(((chances.cumsum(axis=1)[:, :-1] - at_most) ** 2).mean(axis=1))


def calibration(
    label: np.ndarray, chance: np.ndarray, bootstrap: Bootstrap
) -> tuple[np.ndarray, pd.DataFrame]:
    """Expected calibration error over equal-width bins, and the reliability table behind it."""
    cell = np.minimum(chance * CALIBRATION_BINS, CALIBRATION_BINS - 1).astype(np.int32)
    rows, likes, expected = (bootstrap.totals(part, cell, CALIBRATION_BINS) for part in (None, label, chance))
    used = rows[:, 0] > 0
    observed = ratio(likes, rows)[used]
    table = pd.DataFrame({"predicted": expected[used, 0] / rows[used, 0], "count": rows[used, 0]})
    table["value"] = observed[:, 0]
    table["low"], table["high"] = np.nanquantile(observed, [0.025, 0.975], axis=1)
    return recentred(np.abs(likes - expected).sum(axis=0) / rows.sum(axis=0)), table


def auc_metrics(label: np.ndarray, chance: np.ndarray, bootstrap: Bootstrap) -> dict[str, np.ndarray]:
    """AUC over all rows, and the mean of users' own AUCs weighted by their rows. Ties count a half."""
    order = np.argsort(chance)
    tie_ends = np.append(np.flatnonzero(np.diff(chance[order])) + 1, len(order))
    wins, own_wins = _count_wins(label[order] == 1, bootstrap.user[order], tie_ends, bootstrap.weights)
    own = np.bincount(bootstrap.user * 2 + label, minlength=2 * bootstrap.n_users).reshape(-1, 2)
    own_rows = own.sum(axis=1) * own.all(axis=1)
    own_auc = ratio(own_wins, own.prod(axis=1), 0)
    dislikes, likes, weighted, rows = bootstrap.over_users(
        np.column_stack([own, own_auc * own_rows, own_rows])
    )
    return {"auc": ratio(wins, dislikes * likes), "auc_within_user": ratio(weighted, rows)}


@compiled()
def _count_wins(
    liked: np.ndarray, user: np.ndarray, tie_ends: np.ndarray, weights: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Pairs in which a like outranks a dislike: in each resample, and within each user."""
    n_users, n_draws = weights.shape
    wins, below = np.zeros(n_draws), np.zeros(n_draws)
    own_wins, own_below = np.zeros(n_users), np.zeros(n_users)
    start = 0
    for end in tie_ends:
        # Tied dislikes are added half before the tied likes are counted and half after.
        for count_likes in (False, True, False):
            for row in range(start, end):
                if liked[row] != count_likes:
                    continue
                weight = weights[user[row]]
                if count_likes:
                    own_wins[user[row]] += own_below[user[row]]
                    for draw in range(n_draws):
                        wins[draw] += weight[draw] * below[draw]
                else:
                    own_below[user[row]] += 0.5
                    for draw in range(n_draws):
                        below[draw] += 0.5 * weight[draw]
        start = end
    return wins, own_wins

"""Bayesian matrix factorisation. Every task is answered from its distribution over rating levels."""

import numpy as np

from tastenet.features.labels import DISLIKE, LIKE
from tastenet.models.contract import Prediction, Problem
from tastenet.models.factors.fitting import fit_factors
from tastenet.models.factors.settings import FactorSettings
from tastenet.store import Result

TASKS = ("rating", "like", "like_no3", "preference")
Settings = FactorSettings
TINY = 1e-9  # gives even odds where neither outcome has any chance


def predict(problem: Problem, settings: FactorSettings) -> Prediction:
    posterior = fit_factors(problem.history, settings, problem.seed).predict(problem.queries)
    facts = settings.model_dump()
    if problem.task == "rating":
        arrays = {"levels": posterior.levels, "probabilities": posterior.probabilities}
        return Prediction(posterior.mean, details=Result(facts, arrays=arrays))
    return Prediction(like_chance(problem, posterior.levels, posterior.probabilities), details=Result(facts))


def like_chance(problem: Problem, levels: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
    """P(like) / (P(like) + P(dislike)), where the task says which levels are which, or neither."""
    history, scale = problem.history, problem.history.scale
    if problem.task == "preference":
        classes = problem.labels.classes((levels - history.user_means[:, None]) / scale.star)
        liked, disliked = (classes == LIKE)[problem.queries.user], (classes == DISLIKE)[problem.queries.user]
    else:
        liked = problem.labels.liked(levels, scale)
        counted = ~np.isclose(scale.to_stars(levels), 3) | (problem.task == "like")
        liked, disliked = liked & counted, ~liked & counted
    like, dislike = (
        (probabilities * mask).sum(axis=1, dtype=np.float64) + TINY for mask in (liked, disliked)
    )
    return like / (like + dislike)

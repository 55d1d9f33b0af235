"""Where each user draws the lines between rating levels. Some never give a one, or a half star."""

import numpy as np

from tastenet.models.factors.priors import draw_wishart

MIDDLE_PRECISION = 100.0  # holds the edges in place, so that a user's lean is left to the bias
LOG_WIDTH_VARIANCE = 0.1
SETTLING_DRAWS = 8  # everyone starts alike, which says nothing of how much they differ


class UserEdges:
    """Each user's edges, and their prior N(`mean`, `precision`⁻¹).

    The prior is on the mean of a user's inner edges, then the log widths of the inner levels.
    """

    def __init__(self, shared: np.ndarray, rated: np.ndarray) -> None:
        self.values = np.tile(shared, (len(rated), 1))
        self._rated, self._draws = rated, 0
        self._first_widths = np.log(np.diff(shared[1:-1]))
        self._guess = np.full(len(self._first_widths), LOG_WIDTH_VARIANCE)
        self.mean = np.r_[shared[1:-1].mean(), self._first_widths]
        self.precision = np.diag(np.r_[MIDDLE_PRECISION, 1 / self._guess])

    def draw_prior(self, rng: np.random.Generator) -> None:
        known = self.values[self._rated]
        self.values[~self._rated] = known.mean(axis=0)
        self._draws += 1
        if self._draws < SETTLING_DRAWS or not len(self._guess):
            return
        widths = np.log(np.diff(known[:, 1:-1]))
        precision = len(widths) * self.precision[1:, 1:] + np.diag(1 / self._guess)
        information = self.precision[1:, 1:] @ widths.sum(axis=0) + self._first_widths / self._guess
        information += np.linalg.cholesky(precision) @ rng.standard_normal(len(information))
        self.mean[1:] = np.linalg.solve(precision, information)
        widths -= self.mean[1:]
        self.precision[1:, 1:] = draw_wishart(widths.T @ widths, len(widths), self._guess, rng)

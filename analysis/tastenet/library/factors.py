"""The public factor model."""

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.data.own.reader import Source
from tastenet.library.base import Model
from tastenet.models import bayesian_factors
from tastenet.models.contract import Prediction, Problem
from tastenet.models.factors.fitted import FittedFactors
from tastenet.models.factors.fitting import fit_factors
from tastenet.models.factors.settings import FactorSettings


class BayesianFactors(Model[FactorSettings, FittedFactors]):
    """Bayesian matrix factorisation: accurate, and not readable.

    latent rating = user bias + item bias + user factors · item factors + effects of time + noise

    A Gibbs sampler draws all of these and their priors, so there is no penalty to tune. Each user has
    their own thresholds between one rating and the next.

    Parameters
    ----------
    seed : int
    rank : int, default 31
        The number of factors.
    sweeps, burn_in : int, default 120 and 20
        Sweeps of the sampler, and how many of the first are discarded.
    likelihood : "ordinal" or "gaussian"
    implicit, characteristics, time : bool, default True
        Whether to use who rated what, what the items are like, and when ratings were given.

    Examples
    --------
    >>> model = tastenet.BayesianFactors(seed=1).fit(ratings)  # doctest: +SKIP
    >>> model.predict(pd.DataFrame({"user": [1, 1], "item": [6, 50]}))  # doctest: +SKIP
    """

    TASKS = ("rating", "like", "like_no3", "preference")
    _settings_class, _fit_class = FactorSettings, FittedFactors

    def predict(self, pairs: Source) -> np.ndarray:
        """The expected rating for each row of a table with the columns user, item and optionally a time.

        An unknown user or item gets the prediction for a stranger.
        """
        return self._fitted.predict(self._pairs(pairs)).mean.astype(float)

    def _fit(self, data: Dataset) -> FittedFactors:
        return fit_factors(data, self.settings, self.seed)

    def _solve(self, problem: Problem) -> Prediction:
        return bayesian_factors.predict(problem, self.settings)

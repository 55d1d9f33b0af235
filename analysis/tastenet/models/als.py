"""Matrix factorisation of likes by alternating least squares (Hu, Koren and Volinsky 2008), in `implicit`."""

from collections.abc import Callable

import numpy as np
from pydantic import Field, PositiveFloat

from tastenet.data.dataset import Dataset
from tastenet.models.contract import Prediction, Problem, best_unseen
from tastenet.models.list_tuning import ListValidation, climb, likes
from tastenet.settings import StrictSettings
from tastenet.store import Result
from tastenet.threads import one_blas_thread

TASKS = ("ranking",)


class Settings(StrictSettings):
    """A like counts `confidence` times as much as any other cell. Validation rows choose the penalty."""

    factors: int = Field(64, ge=1)
    confidence: PositiveFloat = 3
    iterations: int = Field(15, ge=1)
    penalties: list[PositiveFloat] = Field(default=[2, 5, 10, 20, 35, 55, 80, 120, 200], min_length=1)
    validation: float = Field(0.2, gt=0, lt=1)


def predict(problem: Problem, settings: Settings) -> Prediction:
    history = problem.history
    trial = ListValidation.of(history, problem.labels, problem.seed, settings.validation)

    def quality(penalty: float) -> float:
        return trial.ndcg(
            best_unseen(trial.users, _scorer(problem, trial.inner, penalty, settings, trial.rows))
        )

    penalty = climb(settings.penalties, quality)
    scorer = _scorer(problem, history, penalty, settings, np.arange(history.n_users))
    return Prediction(best_unseen(history, scorer, problem.list_length), details=Result({"penalty": penalty}))


def _scorer(
    problem: Problem, data: Dataset, penalty: float, settings: Settings, rows: np.ndarray
) -> Callable[[slice], np.ndarray]:
    """Fits on `data`, and scores slices of these rows of its users."""
    from implicit.cpu.als import AlternatingLeastSquares
    from numba import get_num_threads
    from scipy.sparse import csr_matrix

    with one_blas_thread():  # its own threads do the work
        model = AlternatingLeastSquares(
            factors=settings.factors,
            regularization=penalty,
            alpha=settings.confidence,
            iterations=settings.iterations,
            num_threads=get_num_threads(),
            random_state=problem.seed,
        )
        model.fit(csr_matrix(likes(data, problem.labels)), show_progress=False)
    return lambda users: model.user_factors[rows[users]] @ model.item_factors.T

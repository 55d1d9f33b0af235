"""Readable Bayesian networks for taste in films, and the five studies they are measured against.

>>> import tastenet
>>> model = tastenet.TasteNetwork(seed=1).fit("ratings.csv", items="movies.csv")  # doctest: +SKIP
>>> print(model.explain(user=1, item=6))  # doctest: +SKIP
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from tastenet.errors import InputError

if TYPE_CHECKING:
    from tastenet.library.comparison import evaluate
    from tastenet.library.factors import BayesianFactors
    from tastenet.library.loading import load
    from tastenet.library.network import TasteNetwork

__all__ = ["BayesianFactors", "InputError", "TasteNetwork", "evaluate", "load"]
_MODULES = {
    "BayesianFactors": "factors",
    "TasteNetwork": "network",
    "evaluate": "comparison",
    "load": "loading",
}


def __getattr__(name: str) -> Any:
    """Each name is imported on first use, so that the command and the jobs pay only for what they need."""
    if name not in _MODULES:
        raise AttributeError(f"module 'tastenet' has no attribute {name!r}")
    return getattr(import_module(f"tastenet.library.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__

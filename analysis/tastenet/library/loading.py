"""Opens a saved model."""

from os import PathLike
from pathlib import Path

from tastenet.errors import InputError
from tastenet.library.base import SAVED_AS
from tastenet.library.factors import BayesianFactors
from tastenet.library.network import TasteNetwork
from tastenet.store import MANIFEST, Result


def load(path: str | PathLike[str]) -> TasteNetwork | BayesianFactors:
    """The model that `save` wrote to this folder. No code is run from it.

    Examples
    --------
    >>> model.save("my-model")  # doctest: +SKIP
    >>> tastenet.load("my-model").predict(pairs)  # doctest: +SKIP
    """
    folder = Path(path).expanduser()
    if (folder / MANIFEST).is_file():
        try:
            result = Result.load(folder)
            if result.facts.get(SAVED_AS) == TasteNetwork.__name__:
                return TasteNetwork._loaded(result)
            if result.facts.get(SAVED_AS) == BayesianFactors.__name__:
                return BayesianFactors._loaded(result)
        except (OSError, ValueError, KeyError, EOFError) as error:
            raise InputError(f"The model in {folder} is damaged ({error}). Save it again.") from None
    raise InputError(f"{folder} is not a saved model. Give the folder that save() wrote.")

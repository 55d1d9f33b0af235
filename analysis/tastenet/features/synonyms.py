"""Sentence embeddings of the characteristics' labels, for finding those that mean the same."""

import os
from collections.abc import Mapping
from functools import partial

import numpy as np

from tastenet.data.dataset import Dataset
from tastenet.data.ratings import Pairs
from tastenet.errors import InputError, LeftOut
from tastenet.features.labels import Labels
from tastenet.settings import StrictSettings
from tastenet.store import Result

DEFAULT_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
# A hub's model can change under its name, and the merged labels with it.
REVISIONS = {DEFAULT_MODEL: "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"}


class Settings(StrictSettings):
    model: str = DEFAULT_MODEL


def build(
    history: Dataset,
    queries: Pairs,
    labels: Labels,
    seed: int,
    needs: Mapping[str, Result],
    settings: Settings,
) -> Result:
    names = history.characteristics.names
    if not names:
        raise LeftOut("the films have no characteristics, such as genres, years or tags")
    return Result({"names": names, "model": settings.model}, arrays={"vectors": embed(names, settings.model)})


def embed(names: list[str], model: str) -> np.ndarray:
    """One unit vector a name."""
    from huggingface_hub import snapshot_download
    from sentence_transformers import SentenceTransformer

    load = partial(SentenceTransformer, model, device="cpu", revision=REVISIONS.get(model))
    try:
        try:
            # Offline, asking the hub takes minutes of retries. A model that is not cached fails here at once.
            cache = os.environ.get("SENTENCE_TRANSFORMERS_HOME")
            snapshot_download(model, revision=REVISIONS.get(model), cache_dir=cache, local_files_only=True)
            encoder = load(local_files_only=True)
        except (OSError, ValueError, TypeError):  # a folder, or absent from the cache wholly or in part
            encoder = load()
    except Exception as error:  # the loader passes on errors of the hub, the network, JSON and the weights
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        raise InputError(
            f"Could not load the embedding model {model} ({cause}). Check the connection to "
            "huggingface.co and run again, or set features.synonyms.model to a folder that holds the model."
        ) from error
    return encoder.encode(names, normalize_embeddings=True, show_progress_bar=False)

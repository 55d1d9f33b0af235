"""Keeps each study's catalogue in results/<study>/catalogue, and trains it when it is missing or stale."""

import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tastenet.data.dataset import Dataset
from tastenet.errors import InputError, LeftOut
from tastenet.recommend.catalogue import EDITION, Origin
from tastenet.store import MANIFEST, Result
from tastenet.study.pipeline.catalogue import CatalogueSource, catalogue_source
from tastenet.study.pipeline.loading import OWN_FILES


@dataclass(frozen=True)
class _Training:
    """With `processed`, the ratings are that stored data set and `source` gives only the settings."""

    source: CatalogueSource
    why: str
    processed: Result | None = None


def current_catalogue(study: str, overrides: Mapping[str, Any]) -> Path:
    """The folder of a catalogue that fits these settings or, with none, those that it was trained with.

    A catalogue outlives the files that it was trained from.
    """
    if overrides.get("study", study) != study:
        raise InputError(f"Name the study with --study {overrides['study']}, not with --config.")
    folder = Path("results", study, "catalogue")
    if _training_needed(folder, study, overrides):
        from filelock import FileLock

        with FileLock(folder.with_name(".catalogue.lock")):
            if training := _training_needed(folder, study, overrides):  # another run may have done it
                _train(training, folder)
    return folder


def _training_needed(folder: Path, study: str, overrides: Mapping[str, Any]) -> _Training | None:
    asked = {**overrides, "study": study}
    if not (folder / MANIFEST).exists():
        return _Training(catalogue_source(asked), "This happens once.")
    stored = Result.load(folder)
    if not stored and not overrides:
        raise InputError(f"The study {study} has no catalogue, because {stored.left_out}.")
    if stored.facts.get("edition") != EDITION:
        why, processed = "It was stored by an earlier version." * bool(stored), _its_data_set(stored, study)
        if processed and (not overrides or _names_lost_files(overrides, _origin_of(processed))):
            return _Training(_default_settings(study), why, processed)
        return _Training(catalogue_source(asked), why)
    origin = Origin(**stored.facts["origin"])
    if origin.overrides is None:
        if not overrides or _names_lost_files(overrides, origin):
            return None
    elif not overrides or asked == {**origin.overrides, "study": study}:
        if not all(Path(file).exists() for file in origin.inputs):
            return None
        asked = {**origin.overrides, "study": study}
    source = catalogue_source(asked)
    fresh = source.fingerprint == origin.fingerprint
    return None if fresh else _Training(source, "Its files or settings have changed.")


def _train(training: _Training, folder: Path) -> None:
    from tastenet.recommend.training import train_catalogue

    for file in training.source.inputs:
        if any(place.is_relative_to(folder.resolve()) for place in (file.resolve(), file.parent.resolve())):
            raise InputError(f"Training replaces {folder}, which would delete {file}. Move it elsewhere.")
    print(f"Training the model in {folder}. {training.why}", file=sys.stderr)
    data = Dataset.from_result(training.processed) if training.processed else None
    try:
        trained = train_catalogue(training.source, data)
    except LeftOut as reason:
        raise InputError(f"No model can be trained, because {reason}.") from reason
    if training.processed:
        label, origin = Result.load(folder).facts["label"], _origin_of(training.processed)
        trained = replace(trained, catalogue=replace(trained.catalogue, label=label, origin=origin))
    trained.save(folder)


def _its_data_set(catalogue: Result, study: str) -> Result | None:
    """Earlier catalogues do not name their data set, but they hold its table of films."""
    films = catalogue.tables.get("movies")
    stored = (Result.load(file.parent) for file in Path("data/processed", study).glob(f"*/{MANIFEST}"))
    fitting = [data for data in stored if data and data.tables["movies"].equals(films)]
    return max(fitting, key=lambda data: data.facts["ratings"], default=None)


def _origin_of(processed: Result) -> Origin:
    return Origin([*processed.facts["inputs"]])


def _names_lost_files(overrides: Mapping[str, Any], origin: Origin) -> bool:
    """Whether the settings can only mean the files behind the catalogue, and those are not all there."""
    files = [Path(str(overrides[role])).expanduser() for role in OWN_FILES if overrides.get(role)]
    if not files:
        folder = Path(str(overrides.get("data_dir")))
        return overrides.keys() == {"data_dir"} and not all(
            (folder / name).exists() for name in origin.inputs
        )
    return {file.name for file in files} == {*origin.inputs} and not all(map(Path.exists, files))


def _default_settings(study: str) -> CatalogueSource:
    try:
        return catalogue_source({"study": study})
    except InputError:  # a study of the user's own cannot be planned without its files
        return catalogue_source({})

"""What a study's catalogue is trained from. The commands import this on every run, so it loads no model."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tastenet.data.dataset import Dataset
from tastenet.data.own.settings import ReadingSettings
from tastenet.errors import InputError
from tastenet.study.pipeline.config import Config
from tastenet.study.pipeline.loading import load_config, merged
from tastenet.study.pipeline.sources import Source, archive_path, locate
from tastenet.study.pipeline.specs import stamps


@dataclass(frozen=True)
class CatalogueSource:
    """`overrides` are the user's settings as they were given."""

    overrides: dict[str, Any]
    config: Config
    source: Source

    @classmethod
    def of(cls, overrides: Mapping[str, Any], config: Config, reading: ReadingSettings) -> "CatalogueSource":
        source = locate(config.catalogue.dataset, config, reading)
        if source is None or source.spec.source == "corner":
            raise InputError(f"A catalogue cannot be trained on the data set {config.catalogue.dataset}.")
        return cls(dict(overrides), config, source)

    @property
    def label(self) -> str:
        return self.source.label

    @property
    def folder(self) -> Path:
        """Where the workflow stores the data set."""
        return self.source.folder

    @property
    def inputs(self) -> list[Path]:
        return self.source.inputs

    @property
    def seed(self) -> int:
        return self.config.first_seed

    @property
    def labels(self) -> dict[str, float]:
        return self.config.labels.model_dump()

    @property
    def settings(self) -> dict[str, dict[str, Any]]:
        """Those of the taste network, and of the model of what people watch. Training checks them."""
        models = self.config.models
        return {
            "network": models["preference"]["taste_network"],
            "watching": merged(models["ranking"]["recommender"], self.config.catalogue.settings),
        }

    @property
    def fingerprint(self) -> str:
        """Changes with any setting or input file that the catalogue depends on. No file is read for it."""
        spec = self.source.spec.model_dump(mode="json", exclude={"files", "stamps"})
        files = {role: str(path.resolve()) for role, path in self.source.spec.files.items()}
        parts = [spec, files, stamps(self.inputs), self.seed, self.labels, self.settings]
        return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()

    def read(self) -> Dataset:
        """The ratings, after downloading any release that is not in data_dir."""
        from tastenet.data.download import download
        from tastenet.study.pipeline.datasets import read_source

        config = self.config
        for release in self.source.downloads:
            if not (archive := archive_path(release, config)).exists():
                download(f"{config.base_url.rstrip('/')}/{archive.name}", archive, config.checksums[release])
        return read_source(self.source.spec)


def catalogue_source(overrides: Mapping[str, Any]) -> CatalogueSource:
    """`overrides` may name the study. An unknown key, a bad value or a missing file is refused."""
    return CatalogueSource.of(overrides, *load_config(overrides))

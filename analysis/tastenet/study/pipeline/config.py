"""The shape of the configuration. Any key that is not named here is refused."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from tastenet.data.splits import Protocol
from tastenet.features.labels import Labels, Task
from tastenet.settings import StrictSettings

NAME = r"^[A-Za-z0-9][A-Za-z0-9_.-]*$"


class DatasetConfig(StrictSettings):
    """`source` is a release, `sample`, `own`, `survey`, or `corner` (of the data set `corner_of`)."""

    label: str
    source: str
    characteristics: Literal["genres", "tags", "genome"] = "genres"
    characteristics_from: str | None = None
    timestamps: bool = True
    corner_of: str | None = None


class Experiment(StrictSettings):
    """Models by task and analyses that are run together."""

    models: dict[Task, list[str]] = Field(default_factory=dict)
    analyses: list[str] = Field(default_factory=list)


class TrialConfig(StrictSettings):
    """A data set, a protocol and what to run on them. `settings` overrides by step, for this trial."""

    dataset: str
    protocol: str
    experiments: list[str]
    settings: dict[str, dict[str, Any]] = Field(default_factory=dict)


class Catalogue(StrictSettings):
    """The data behind `tastenet recommend`. It is trained on first use, or `with_paper`."""

    dataset: str
    with_paper: bool = False
    settings: dict[str, Any] = Field(default_factory=dict)


class Config(StrictSettings):
    study: str = Field(pattern=NAME)
    seed: int = Field(ge=0, lt=2**31)
    data_dir: Path
    base_url: str
    checksums: dict[str, str]
    max_tags: int = Field(gt=0)
    ratings: Path | None
    movies: Path | None
    test: Path | None
    characteristics: Path | None
    extra_models: list[Path]
    labels: Labels
    protocols: dict[str, Protocol]
    features: dict[str, dict[str, Any]]
    models: dict[Task, dict[str, dict[str, Any]]]
    analyses: dict[str, dict[str, Any]]
    experiments: dict[str, Experiment]
    datasets: dict[str, DatasetConfig]
    trials: dict[str, TrialConfig | None]
    records: dict[str, TrialConfig | None] = Field(default_factory=dict)
    catalogue: Catalogue

"""The shape of the configuration. Any key that is not named here is refused."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from tastenet.data.splits import Protocol
from tastenet.features.labels import TASKS, Labels, Task
from tastenet.settings import StrictSettings

NAME = r"^[A-Za-z0-9][A-Za-z0-9_.-]*$"
MAX_LIST_LENGTH = 1000
MAX_SEEDS = 100

Seed = Annotated[int, Field(ge=0, lt=2**31)]
# On the command line, a title such as 2024 arrives as a number.
Words = Annotated[str, BeforeValidator(str), Field(min_length=1, max_length=200)]


class DatasetConfig(StrictSettings):
    """`source` is a release, `sample`, `own`, `corner` (of the data set `corner_of`), or another domain."""

    label: str
    source: str
    characteristics: Literal["genres", "tags", "genome"] = "genres"
    characteristics_from: str | None = None
    timestamps: bool = True
    corner_of: str | None = None
    films: bool = True


class Experiment(StrictSettings):
    """Models by task and analyses that are run together."""

    models: dict[Task, list[str]] = Field(default_factory=dict)
    analyses: list[str] = Field(default_factory=list)


class FurtherSeeds(StrictSettings):
    """The models of these experiments are also run with the `count` seeds that follow the study's."""

    count: int = Field(ge=0, lt=MAX_SEEDS)
    experiments: list[str]


class TrialConfig(StrictSettings):
    """A data set, a protocol and what to run on them. `settings` overrides by step, for this trial.

    `analyses`, if given, are run in place of those of the experiments.
    """

    dataset: str
    protocol: str
    experiments: list[str]
    settings: dict[str, dict[str, Any]] = Field(default_factory=dict)
    analyses: list[str] | None = None
    split_name: str | None = Field(None, pattern=NAME)
    further_seeds: FurtherSeeds | None = None


class Catalogue(StrictSettings):
    """The data behind `tastenet recommend` and explore.html."""

    dataset: str
    settings: dict[str, Any] = Field(default_factory=dict)


class Config(StrictSettings):
    study: str = Field(pattern=NAME)
    seed: Seed
    seeds: list[Seed] = Field(max_length=MAX_SEEDS)
    paper: bool
    benchmark: list[Task]
    protocol: str | None
    list_length: int = Field(ge=1, le=MAX_LIST_LENGTH)
    title: Words | None
    user_noun: Words
    item_noun: Words
    user_plural: Words | None
    item_plural: Words | None
    data_dir: Path
    base_url: str
    checksums: dict[str, str]
    max_tags: int = Field(gt=0)
    ratings: Path | None
    movies: Path | None
    test: Path | None
    characteristics: Path | None
    characteristic_names: Path | None
    tags: Path | None
    extra_models: list[Path]
    holdout_access: list[str]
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

    @field_validator("benchmark", mode="before")
    @classmethod
    def _as_tasks(cls, value: Any) -> Any:
        if str(value).lower() in ("true", "false"):
            return list(TASKS) if str(value).lower() == "true" else []
        return [value] if isinstance(value, str) else value

    @field_validator("seeds")
    @classmethod
    def _distinct(cls, seeds: list[int]) -> list[int]:
        if len(set(seeds)) < len(seeds):
            raise ValueError("give each seed once")
        return seeds

    @field_validator(
        "data_dir", "ratings", "movies", "test", "characteristics", "characteristic_names", "tags"
    )
    @classmethod
    def _from_home(cls, path: Path | None) -> Path | None:
        return path and path.expanduser()

    @property
    def first_seed(self) -> int:
        """The seed of the run that the paper describes."""
        return self.seeds[0] if self.seeds else self.seed

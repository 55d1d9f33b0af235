"""What each job is told. A spec holds every setting that the job's result depends on."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from tastenet.data.splits import Protocol
from tastenet.features.labels import Labels, Task
from tastenet.settings import StrictSettings

HOLDOUT = "holdout"


class DatasetSpec(StrictSettings):
    """`reader` is a module with read(spec) -> Dataset. `files` are by role, such as "ratings"."""

    source: str
    reader: str
    files: dict[str, Path] = Field(default_factory=dict)
    stamps: list[tuple[int, int]] = Field(default_factory=list)
    characteristics: Literal["genres", "tags", "genome"] = "genres"
    excerpt: bool = False
    max_tags: int = 0
    timestamps: bool = True
    reading: dict[str, Any] = Field(default_factory=dict)
    seed: int = 0


class Split(StrictSettings):
    """`dataset` is the folder of the stored data set."""

    dataset: Path
    protocol: Protocol
    seed: int
    like: float
    left_out: str | None = None


class Terms(StrictSettings):
    """What all the steps of a trial share."""

    seed: int
    labels: Labels
    cutoff: int


class Step(StrictSettings):
    """A model, an analysis or a set of features. `needs` are the paths in its trial that it reads.

    `inputs` are further files that it reads, and `left_out` says which optional one is missing.
    """

    kind: Literal["features", "model", "analysis"]
    name: str
    task: Task | None = None
    module: str
    settings: dict[str, Any]
    needs: list[str]
    terms: Terms
    holdout_granted: bool = False
    inputs: dict[str, Path] = Field(default_factory=dict)
    stamps: list[tuple[int, int]] = Field(default_factory=list)
    left_out: str | None = None

    @property
    def path(self) -> str:
        group = self.task or ("analyses" if self.kind == "analysis" else "features")
        return f"{group}/{self.name}"

    @property
    def files(self) -> list[Path]:
        return list(self.inputs.values())


class Scoring(StrictSettings):
    """The evaluator's job for one task. `models` are paths in the trial."""

    task: Task
    models: list[str]
    terms: Terms

    @property
    def path(self) -> str:
        return f"scores/{self.task}"


class Scored(StrictSettings):
    """Where a Scoring's result is, and the columns that name it in metrics.csv."""

    task: Task
    dataset: str
    split: str
    seed: int
    further_seed: bool = False
    path: Path


def stamps(files: list[Path]) -> list[tuple[int, int]]:
    """Sizes and times. Snakemake notices only a newer file, and people also swap in older ones."""
    return [(file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]

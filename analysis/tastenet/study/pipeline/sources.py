"""Which files each data set is read from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tastenet.data.own.settings import ReadingSettings
from tastenet.data.releases import EXCERPT, EXCERPT_RELEASE, MILLIONS_OF_RATINGS, find
from tastenet.errors import InputError
from tastenet.study.pipeline.config import Config
from tastenet.study.pipeline.loading import OWN_FILES, hint, look_up
from tastenet.study.pipeline.specs import DatasetSpec, stamps

BYTES_A_RATING = {".parquet": 3, ".xlsx": 10}  # and 12 for text: low guesses, for memory requests
# The optional data sets of other domains: each one's files by role, in data_dir/<name>/.
DOMAIN_FILES = {
    "coat": {
        "ratings": "train.ascii",
        "test": "test.ascii",
        "characteristics": "item_features.ascii",
        "characteristic_names": "item_features_map.txt",
    },
    "movietweetings": {"ratings": "ratings.dat", "movies": "movies.dat"},
}
READERS = "tastenet.study.pipeline.readers"


@dataclass(frozen=True)
class Source:
    """`spec` is all that the job needs; `inputs` are the files whose change should rerun it."""

    label: str
    folder: Path
    spec: DatasetSpec
    millions: float = 0.1
    inputs: list[Path] = field(default_factory=list)
    downloads: list[str] = field(default_factory=list)


def locate(name: str, config: Config, reading: ReadingSettings) -> Source | None:
    """None for an optional data set that is not in data_dir."""
    dataset = look_up(config.datasets, name, "data set")
    processed = Path("data/processed", config.study)

    def source(reader: str, spec: dict[str, Any], **rest: Any) -> Source:
        whole = DatasetSpec(
            source=dataset.source, reader=f"{READERS}.{reader}", timestamps=dataset.timestamps, **spec
        )
        return Source(dataset.label, processed / name, whole, **rest)

    def tables(files: dict[str, Path], settings: ReadingSettings) -> Source:
        inputs = list(files.values())
        spec = {"files": files, "stamps": stamps(inputs), "reading": settings.model_dump(mode="json")}
        ratings = sum(path.stat().st_size / BYTES_A_RATING.get(path.suffix, 12) for path in inputs)
        return source("tables", spec | {"max_tags": config.max_tags}, millions=ratings / 1e6, inputs=inputs)

    match dataset.source:
        case "sample":
            return source("movielens", {})
        case "corner":
            whole = processed / str(dataset.corner_of)
            return source("corner", {"files": {"whole": whole}, "seed": config.first_seed}, inputs=[whole])
        case "own":
            return tables(_own_files(config), reading)
        case "survey":
            found = find("survey", config.data_dir)
            return tables({"ratings": found}, reading) if found else None
        case "insteval":
            return source("domains", {})
        case domain if domain in DOMAIN_FILES:
            if not (folder := config.data_dir / domain).exists():
                return None
            inputs = [*(files := _domain_files(folder)).values()]
            return source("domains", {"files": files, "stamps": stamps(inputs)}, inputs=inputs)
    releases = {"ratings": dataset.source}
    described_by = dataset.characteristics_from or dataset.source
    if dataset.characteristics != "genres":
        cut_from_release = described_by == EXCERPT and find(EXCERPT, config.data_dir) is None
        releases["characteristics"] = EXCERPT_RELEASE if cut_from_release else described_by
    downloads = [release for release in dict.fromkeys(releases.values()) if _is_missing(release, config)]
    files = {
        role: find(release, config.data_dir) or archive_path(release, config)
        for role, release in releases.items()
    }
    spec = {"files": files, "characteristics": dataset.characteristics, "max_tags": config.max_tags}
    return source(
        "movielens",
        spec | {"excerpt": described_by == EXCERPT},
        millions=MILLIONS_OF_RATINGS.get(dataset.source, max(MILLIONS_OF_RATINGS.values())),
        inputs=[file for path in dict.fromkeys(files.values()) for file in _files_in(path)],
        downloads=downloads,
    )


def archive_path(release: str, config: Config) -> Path:
    return config.data_dir / f"{release}.zip"


def _is_missing(release: str, config: Config) -> bool:
    missing = find(release, config.data_dir) is None
    if missing and release not in config.checksums:
        raise InputError(f"Unknown release {release}.{hint(release, config.checksums)}")
    return missing


def _files_in(path: Path) -> list[Path]:
    return sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]


def _domain_files(folder: Path) -> dict[str, Path]:
    """A published archive may keep some of its files in a folder of their own."""
    files = {}
    for role, name in DOMAIN_FILES[folder.name].items():
        if not (found := [*folder.glob(name), *sorted(folder.glob(f"*/{name}"))]):
            raise InputError(f"{folder} has no {name}. Put it there, or remove the folder to go without it.")
        files[role] = found[0]
    return files


def _own_files(config: Config) -> dict[str, Path]:
    files = {role: path for role in OWN_FILES if (path := getattr(config, role)) is not None}
    for role, path in files.items():
        if not path.is_file():
            raise InputError(f"{role}={path}: there is no such file.")
    return files

"""Which files each data set is read from."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tastenet.data.own.settings import ReadingSettings
from tastenet.data.releases import EXCERPT, EXCERPT_RELEASE, MILLIONS_OF_RATINGS, find
from tastenet.errors import InputError
from tastenet.study.pipeline.config import Config, DatasetConfig
from tastenet.study.pipeline.loading import OWN_FILES, hint

BYTES_A_RATING = {".parquet": 3, ".xlsx": 10}  # and 12 for text: low guesses, for memory requests


@dataclass
class Source:
    """`spec` is all that the job needs; `inputs` are the files whose change should rerun it."""

    label: str
    folder: Path
    spec: dict[str, Any]
    millions: float = 0.1
    inputs: list[Path] = field(default_factory=list)
    downloads: list[str] = field(default_factory=list)


def locate(name: str, dataset: DatasetConfig, config: Config, reading: ReadingSettings) -> Source:
    processed = Path("data/processed", config.study)
    spec: dict[str, Any] = dataset.model_dump(include={"source", "characteristics", "timestamps"})
    source = Source(dataset.label, processed / name, spec | {"files": {}, "max_tags": config.max_tags})
    files = source.spec["files"]

    def release(release_name: str) -> str:
        path = find(release_name, config.data_dir)
        if path is None:
            if release_name not in config.checksums:
                raise InputError(f"Unknown release {release_name}.{hint(release_name, config.checksums)}")
            source.downloads.append(release_name)
            path = config.data_dir / f"{release_name}.zip"
        source.inputs += (
            sorted(file for file in path.rglob("*") if file.is_file()) if path.is_dir() else [path]
        )
        return str(path)

    if dataset.source == "corner":
        source.inputs.append(processed / str(dataset.corner_of))
        source.spec |= {"whole": str(source.inputs[0]), "seed": config.seed}
    elif dataset.source == "survey":
        files["ratings"] = release("survey")
        source.spec["reading"] = reading.model_dump(mode="json")
    elif dataset.source == "own":
        for role in OWN_FILES:
            if (path := getattr(config, role)) is not None:
                path = path.expanduser()
                if not path.is_file():
                    raise InputError(f"{role}={path}: there is no such file.")
                files[role] = str(path)
                source.inputs.append(path)
        # Snakemake notices only a newer file, and people also swap in older ones.
        source.spec["stamps"] = [[path.stat().st_size, path.stat().st_mtime_ns] for path in source.inputs]
        source.spec["reading"] = reading.model_dump(mode="json")
        source.millions = (
            sum(path.stat().st_size / BYTES_A_RATING.get(path.suffix, 12) for path in source.inputs) / 1e6
        )
    elif dataset.source != "sample":
        files["ratings"] = release(dataset.source)
        source.millions = MILLIONS_OF_RATINGS.get(dataset.source, max(MILLIONS_OF_RATINGS.values()))
        described_by = dataset.characteristics_from or dataset.source
        source.spec["excerpt"] = described_by == EXCERPT
        if described_by == EXCERPT and find(EXCERPT, config.data_dir) is None:
            described_by = EXCERPT_RELEASE
        if dataset.characteristics != "genres":
            files["characteristics"] = release(described_by)
    return source

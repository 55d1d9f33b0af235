"""Files and folders that appear whole or not at all."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """Yields a path to write a file or folder at, and moves it to `target` if no error occurs."""
    target.parent.mkdir(parents=True, exist_ok=True)
    staging = target.with_name(f".{target.name}.partial")
    _remove(staging)
    try:
        yield staging
        if target.is_dir():
            shutil.rmtree(target)
        staging.replace(target)
    finally:
        _remove(staging)


def write_text(target: Path, text: str) -> None:
    with staged(target) as file:
        file.write_text(text, encoding="utf-8")


def copy_whole(source: Path, target: Path) -> None:
    """A file or a folder, without the hidden files that Snakemake leaves in one."""
    with staged(target) as staging:
        if source.is_dir():
            shutil.copytree(source, staging, ignore=shutil.ignore_patterns(".*"))
        else:
            shutil.copyfile(source, staging)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)

"""Reads members of a zip or an unpacked folder. Nothing is ever extracted to disk."""

import hashlib
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import IO

from tastenet.errors import InputError

MAX_MEMBER_BYTES = 4 * 2**30  # ml-32m's ratings.csv is under a quarter of this


class Archive:
    """Files by their bare name, anywhere in a zip or up to one level down a folder. The top-most wins."""

    def __init__(self, path: Path) -> None:
        self.path = path
        with self._explained():
            if path.is_dir():
                files = [file for pattern in ("*/*", "*") for file in sorted(path.glob(pattern))]
                sizes = {str(file.relative_to(path)): file.stat().st_size for file in files if file.is_file()}
            else:
                with zipfile.ZipFile(path) as archive:
                    sizes = {member.filename: member.file_size for member in archive.infolist()}
        deepest_first = sorted(sizes, key=lambda name: -len(PurePosixPath(name).parts))
        self._members = {PurePosixPath(name).name: (name, sizes[name]) for name in deepest_first}

    def __contains__(self, name: str) -> bool:
        return name in self._members

    def size(self, name: str) -> int:
        return self._members[name][1]

    @contextmanager
    def open(self, name: str) -> Iterator[IO[bytes]]:
        if name not in self:
            raise InputError(f"{self.path} has no {name}, so it is not the release expected. Replace it.")
        member, size = self._members[name]
        # zipfile stops at a member's declared size, so this check bounds what can be unpacked.
        if size > MAX_MEMBER_BYTES:
            raise InputError(
                f"{name} in {self.path} is larger than the limit of {MAX_MEMBER_BYTES >> 30} GiB."
            )
        with self._explained(name):
            if self.path.is_dir():
                with (self.path / member).open("rb") as stream:
                    yield stream
            else:
                with zipfile.ZipFile(self.path) as archive, archive.open(member) as stream:
                    yield stream

    @contextmanager
    def _explained(self, member: str = "") -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, zlib.error, EOFError, ValueError) as error:
            where = f"{member} in {self.path}" if member else self.path
            cause = str(error).partition("\n")[0]
            raise InputError(
                f"{where} is truncated or damaged ({cause}). Replace it and run again."
            ) from error


def checksum(path: Path) -> str:
    """SHA-256 of a file; of a folder, the SHA-256 of its files' sums in order of name."""
    if path.is_dir():
        sums = [checksum(file) for file in sorted(path.iterdir()) if not file.name.startswith(".")]
        return hashlib.sha256("".join(sums).encode()).hexdigest()
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()

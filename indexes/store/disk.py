"""Checksums and sizes of files, and whether the disk has room for more."""

import hashlib
import shutil
from pathlib import Path

from indexes.errors import OnpromptError


def checksum(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def size_of(path: Path) -> int:
    """The bytes in a file, or in all the files under a folder."""
    return sum(file.stat().st_size for file in (path, *path.rglob("*")) if file.is_file())


def check_room(location: Path, needed: int) -> None:
    """Refuse to start what the disk cannot hold."""
    existing = next(path for path in (location, *location.absolute().parents) if path.exists())
    free = shutil.disk_usage(existing).free
    if free < needed:
        raise OnpromptError(
            f"This needs about {needed / 1e9:.2f} GB at {location}, and {free / 1e9:.2f} GB is free. "
            "Free some space, or choose a folder on another disk."
        )

"""The folder that an index lives in: whose it is, who may write to it, and the swap to a new index."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from indexes.errors import OnpromptError
from indexes.store.index import CACHES, STORE
from indexes.store.integrity import record, stamps
from indexes.store.manifest import GENERATION, MARKER, UNFINISHED, Manifest, write_manifest

_NOTICE = "This folder is an onprompt index. `onprompt info --index` with its path describes it.\n"
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", "lost+found"}


def check_ours(location: Path) -> None:
    """Refuse a place that holds anything but an index."""
    if not location.exists():
        return
    if not location.is_dir():
        raise OnpromptError(f"{location} is a file. Give --index a new or empty folder.")
    names = {path.name for path in location.iterdir()} - _LITTER
    if names and MARKER not in names:
        raise OnpromptError(
            f"{location} is not an onprompt index and has other files in it, so it was left alone. "
            "Give --index a new or empty folder."
        )


@contextmanager
def claim(location: Path) -> Iterator[Path]:
    """Be the only build in this folder, and yield the place for unfinished work. A killed build lets go."""
    check_ours(location)
    location.mkdir(parents=True, exist_ok=True)
    (location / MARKER).write_text(_NOTICE, encoding="utf-8")
    lock = FileLock(location / "build.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise OnpromptError(
            f"Another build is writing to {location}. Wait for it to finish, or give another --index."
        ) from None
    try:
        (location / UNFINISHED).mkdir(exist_ok=True)
        yield location.absolute() / UNFINISHED
    finally:
        lock.release()


def put_in_place(location: Path, data: Path, manifest: Manifest) -> None:
    """Make `data` the index at `location`, then remove what belonged to earlier ones."""
    data.rename(location / manifest.generation)
    for name in CACHES:
        shutil.rmtree(location / STORE / manifest.id / name, ignore_errors=True)
    write_manifest(location, manifest)
    record(location, stamps(location, manifest))
    generations = [path for path in location.iterdir() if GENERATION.fullmatch(path.name)]
    for path in (*generations, *(location / STORE).glob("*"), location / UNFINISHED):
        if path.name not in (manifest.generation, manifest.id):
            # Windows keeps files that a reader has mapped. The next build removes them.
            shutil.rmtree(path, ignore_errors=True)

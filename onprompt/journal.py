"""Finished batches on disk, so that a long run needs little memory and a killed one can resume.

A batch is filed under a digest of everything that decides its rows. A second run therefore takes up exactly
those batches whose essays, prompts, settings and index are unchanged.
"""

import json
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from indexes.errors import OnpromptError
from indexes.store.atomic import replace_file

_PARTS = ("signatures", "ids", "rows", "sentences")


@dataclass(frozen=True)
class Journal:
    """A batch is a file with one line of JSON for each of its parts."""

    folder: Path

    def has(self, key: str) -> bool:
        try:
            return (self.folder / key).read_bytes().count(b"\n") == len(_PARTS)
        except FileNotFoundError:
            return False

    def add(self, key: str, **parts: object) -> None:
        with replace_file(self.folder / key) as temporary:
            temporary.write_bytes("".join(json.dumps(parts[name]) + "\n" for name in _PARTS).encode())

    def read(self, keys: Sequence[str], part: str) -> Iterator[Any]:
        """One part of each batch."""
        for key in keys:
            with (self.folder / key).open("rb") as file:
                for _ in range(_PARTS.index(part)):
                    file.readline()
                yield json.loads(file.readline())


@contextmanager
def open_journal(output: Path | None) -> Iterator[Journal]:
    """The journal beside an output file. It is removed once the block succeeds."""
    if output is None:
        with tempfile.TemporaryDirectory(prefix="onprompt-") as temporary:
            yield Journal(Path(temporary))
        return
    folder = output.with_name(f".{output.name}.partial")
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(folder / "lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise OnpromptError(
            f"Another run is writing {output}. Wait for it, or choose another name."
        ) from None
    finished = False
    try:
        yield Journal(folder)
        finished = True
    finally:
        lock.release()
        if finished or not any(path.name != "lock" for path in folder.iterdir()):
            shutil.rmtree(folder, ignore_errors=True)

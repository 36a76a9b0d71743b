"""How anything versioned is saved, checked and loaded: the index's manifest, vectors, trigrams and models."""

import json
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from indexes.errors import OnpromptError
from indexes.store.atomic import check_writable, replace_file, replace_folder

# What reading a file that is missing, cut short or scrambled can raise.
_DAMAGE = (OSError, ValueError, LookupError, TypeError, EOFError, NotImplementedError, zipfile.BadZipFile)
# Each part's CRC-32, as a zip file has of its own. Older folders have none.
_CHECKSUMS = "crc32"


@dataclass(frozen=True)
class Artefact:
    """Named parts, of which `about` is JSON with a `format_version`.

    In a folder, a part is a file: `.json`, `.npy` or plain bytes. In one `.npz` file, it is an array, or JSON
    as an array of bytes. Messages start with `subject` and end with `remedy`, such as "run `onprompt ...`".
    """

    path: Path
    about: str
    version: int
    subject: str
    remedy: str
    zipped: bool = False

    def exists(self) -> bool:
        return (self.path if self.zipped else self.path / self.about).is_file()

    def error(self, fault: str) -> OnpromptError:
        return OnpromptError(f"{self.subject} {fault}. {self.remedy[0].upper()}{self.remedy[1:]}.")

    def damaged(self, reason: object) -> OnpromptError:
        return self.error(f"is damaged: {reason}")

    def check_writable(self) -> None:
        """Find out that the place is read-only before hours of training, not after."""
        with self.writing():
            pass

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Check that the place is writable, and explain any refusal of the disk in the block."""
        try:
            check_writable(self.path)
            yield
        except OSError as error:
            raise OnpromptError(
                f"Cannot write {self.path} ({error.strerror or error}). "
                "Check its free space and permissions, or use another place."
            ) from error

    def save(self, about: Mapping[str, Any], parts: Mapping[str, Any]) -> None:
        """Replace what is stored, whole or not at all. With no parts, the rest of the folder stays."""
        about = {**about, "format_version": self.version}
        with self.writing():
            if self.zipped:
                arrays = {name: _as_array(part) for name, part in {self.about: about, **parts}.items()}
                with replace_file(self.path) as temporary, temporary.open("wb") as file:
                    np.savez(file, **arrays)
            elif parts:
                about[_CHECKSUMS] = {name: _crc(part) for name, part in parts.items()}
                with replace_folder(self.path.resolve()) as folder:
                    for name, part in {**parts, self.about: about}.items():
                        _write(folder / name, part)
            else:
                with replace_file(self.path / self.about) as temporary:
                    _write(temporary, about)

    @contextmanager
    def load(self, mapped: bool = False) -> Iterator[tuple[dict[str, Any], Callable[[str], Any]]]:
        """Yield `about`, and a reader of parts by name. What the block cannot make sense of is damage."""
        if not self.exists():
            raise self.error("is missing")
        try:
            with ExitStack() as stack:
                if self.zipped:
                    file = stack.enter_context(self.path.open("rb"))
                    members = stack.enter_context(np.lib.npyio.NpzFile(file, allow_pickle=False))

                checksums: dict[str, int] = {}

                def read(name: str) -> Any:
                    part = _from_array(members[name]) if self.zipped else _read(self.path / name, mapped)
                    if name in checksums and checksums[name] != _crc(part):
                        raise self.damaged(f"{name} has changed")
                    return part

                about = read(self.about)
                if about["format_version"] != self.version:
                    raise OnpromptError(
                        f"{self.subject} has format {about['format_version']!r}, and this onprompt reads "
                        f"format {self.version}. Upgrade onprompt, or {self.remedy}."
                    )
                checksums.update(about.pop(_CHECKSUMS, {}))
                yield about, read
        except PermissionError as error:
            raise OnpromptError(f"Cannot read {error.filename}. Check its permissions.") from error
        except _DAMAGE as error:
            raise self.damaged("a file is missing or cannot be read") from error


def _as_array(part: Any) -> Any:
    return part if isinstance(part, np.ndarray) else np.frombuffer(json.dumps(part).encode(), np.uint8)


def _crc(part: Any) -> int:
    """JSON as parsed, so that a change of line endings is no damage."""
    return zlib.crc32(part if isinstance(part, bytes) else np.ascontiguousarray(_as_array(part)).data)


def _from_array(array: Any) -> Any:
    return json.loads(array.tobytes()) if array.dtype == np.uint8 else array


def _write(path: Path, part: Any) -> None:
    """Flushed to the disk, so that a power cut cannot leave a hollow file under the final name."""
    with path.open("wb") as file:
        if isinstance(part, np.ndarray):
            np.save(file, part)
        elif isinstance(part, bytes):
            file.write(part)
        else:
            file.write(json.dumps(part, indent=2 if isinstance(part, dict) else None).encode())
        file.flush()
        os.fsync(file.fileno())


def _read(path: Path, mapped: bool) -> Any:
    if path.suffix == ".npy":
        return np.asarray(np.load(path, mmap_mode="r" if mapped else None))
    return json.loads(path.read_bytes()) if path.suffix == ".json" else path.read_bytes()

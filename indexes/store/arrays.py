"""The index's arrays: each is a file of little-endian values with no header, so it can be appended to."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

KEY_BYTES = 16
DTYPES = {
    "tokens": "<u4",
    "offsets": "<i8",
    "distinct": "<i4",
    "df": "<i4",
    "cf": "<i8",
    "commonest": "<i8",
    "keys": f"S{KEY_BYTES}",
    **dict.fromkeys(("terms", "titles", "urls"), "u1"),
    **dict.fromkeys(("terms.ends", "titles.ends", "urls.ends"), "<i8"),
}


def append(folder: Path, name: str, values: ArrayLike) -> None:
    with (folder / name).open("ab") as file:
        file.write(np.ascontiguousarray(values, DTYPES[name]).data)


def append_strings(folder: Path, name: str, strings: Sequence[bytes]) -> None:
    with (folder / name).open("ab") as file:
        start = file.tell()
        file.write(b"".join(strings))
    append(folder, f"{name}.ends", start + np.cumsum(np.fromiter(map(len, strings), np.int64)))


def read(folder: Path, name: str, start: int = 0, count: int = -1) -> NDArray[Any]:
    """Part of an array, in memory."""
    dtype = np.dtype(DTYPES[name])
    with (folder / name).open("rb") as file:
        file.seek(start * dtype.itemsize)
        return np.frombuffer(file.read(count * dtype.itemsize if count >= 0 else -1), dtype)


def read_text(folder: Path, name: str, start: int = 0, count: int = -1) -> tuple[bytes, NDArray[np.int64]]:
    """Part of a list of strings, in memory: their bytes, and the offset of each and of the end."""
    first = int(read(folder, f"{name}.ends", start - 1, 1)[0]) if start else 0
    offsets = np.append(0, read(folder, f"{name}.ends", start, count) - first)
    return read(folder, name, first, int(offsets[-1])).tobytes(), offsets


def read_strings(folder: Path, name: str) -> list[bytes]:
    text, offsets = read_text(folder, name)
    return [text[begin:end] for begin, end in pairwise(offsets.tolist())]


def mapped(folder: Path, name: str) -> NDArray[Any]:
    """A whole array, read-only and memory-mapped."""
    if not (folder / name).stat().st_size:
        return np.empty(0, DTYPES[name])
    return np.asarray(np.memmap(folder / name, DTYPES[name], mode="r"))


@dataclass(frozen=True, eq=False)
class Strings:
    """UTF-8 strings laid end to end, and where each one ends."""

    text: NDArray[np.uint8]
    ends: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.ends)

    def __getitem__(self, number: int) -> bytes:
        number = range(len(self.ends))[number]
        return self.text[self.ends[number - 1] if number else 0 : self.ends[number]].tobytes()


def mapped_strings(folder: Path, name: str) -> Strings:
    return Strings(mapped(folder, name), mapped(folder, f"{name}.ends"))

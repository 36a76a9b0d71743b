"""The analyser, for megabytes at a time. Arrow and numpy handle each token; Python, only each distinct piece.

Arrow's arrays are made from buffers and read as buffers, because its own conversions import pandas.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from indexes.analysis.analyser import Memo, piece_terms, pieces

# What `pieces` makes of each byte before it cuts at spaces.
_FOLD = b"".join(b"".join(pieces(chr(byte))) or b" " for byte in range(128)) + bytes(range(128, 256))


def _spaced_terms(piece: bytes) -> bytes:
    """Most pieces are their own term, and are then remembered only once."""
    terms = " ".join(piece_terms(piece)).encode()
    return piece if terms == piece else terms


_terms = Memo(_spaced_terms, limit=1_000_000)


def string_array(text: bytes, offsets: NDArray[np.int64]) -> Any:
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(text)]
    return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)


def _strings(items: Sequence[bytes]) -> Any:
    ends = np.cumsum(np.fromiter(map(len, items), np.int64, len(items)))
    return string_array(b"".join(items), np.append(0, ends))


def _numbers(array: Any, dtype: type[np.integer], length: int) -> NDArray[Any]:
    """An array's values, or its offsets if it holds lists or strings."""
    return np.frombuffer(array.buffers()[1] or b"", dtype, length)


@dataclass(frozen=True, eq=False)
class Cut:
    """Texts as `pieces` cuts them: the distinct pieces, and each text's numbers of those, end to end."""

    distinct: list[bytes]
    sequence: NDArray[np.int32]
    offsets: NDArray[np.int32]

    def places(self, counts: NDArray[np.int32]) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """Where distinct piece i stands for the next `counts[i]` items of a list: the texts' items."""
        sizes = counts[self.sequence]
        ends = np.cumsum(sizes, dtype=np.int32)
        places = np.repeat(np.cumsum(counts, dtype=np.int32)[self.sequence] - ends, sizes)
        places += np.arange(len(places), dtype=np.int32)
        return places, np.append(0, ends)[self.offsets].astype(np.int64)


def cut_all(texts: Sequence[str]) -> Cut:
    """One text or more. The distinct pieces may include an empty one."""
    cut = pc.ascii_split_whitespace(
        _strings([text.encode("utf-8", "replace").translate(_FOLD) for text in texts])
    )
    numbered = cut.values.dictionary_encode()
    distinct = numbered.dictionary.view(pa.large_binary()).to_pylist()
    return Cut(
        distinct, _numbers(numbered.indices, np.int32, len(numbered)), _numbers(cut, np.int32, len(texts) + 1)
    )


def ranked(arrays: Sequence[Any]) -> tuple[list[bytes], NDArray[np.uint32]]:
    """The distinct strings of some arrays in byte order, and the rank of each of their items, end to end."""
    numbered = pa.concat_arrays(arrays).dictionary_encode()
    order = pc.array_sort_indices(numbered.dictionary)
    ranks = np.empty(len(order), np.uint32)
    ranks[_numbers(order, np.int64, len(order))] = np.arange(len(order))
    distinct = numbered.dictionary.take(order).view(pa.large_binary()).to_pylist()
    return distinct, ranks[_numbers(numbered.indices, np.int32, len(numbered))]


def analyse_all(texts: Sequence[str]) -> tuple[list[bytes], NDArray[np.uint32], NDArray[np.int64]]:
    """What `analyse` gives for each text, as a sorted vocabulary, term ids end to end, and offsets."""
    if not texts:
        return [], np.empty(0, np.uint32), np.zeros(1, np.int64)
    cut = cut_all(texts)
    meanings = pc.ascii_split_whitespace(_strings(list(map(_terms.__getitem__, cut.distinct))))
    # A piece with no terms is split into one empty string. One more is added, so that it is always rank 0.
    vocabulary, ranks = ranked([_strings([b""]), meanings.values])
    ranks = ranks[1:]
    starts = _numbers(meanings, np.int32, len(meanings) + 1)
    places, offsets = cut.places(np.diff(starts) * (ranks[starts[:-1]] > 0))
    return vocabulary[1:], (ranks[ranks > 0] - 1)[places], offsets


def spell_out(strings: Sequence[bytes], ids: NDArray[np.uint32]) -> tuple[memoryview, NDArray[np.int64]]:
    """The strings that have these ids, end to end, and the offset of each and of the end."""
    if not len(ids):
        return memoryview(b""), np.zeros(1, np.int64)
    spelt = _strings(strings).take(pa.Array.from_buffers(pa.uint32(), len(ids), [None, pa.py_buffer(ids)]))
    return memoryview(spelt.buffers()[2]), _numbers(spelt, np.int64, len(ids) + 1)

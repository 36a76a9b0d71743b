"""The vocabulary and its counts, as plain arrays."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexes.store.arrays import KEY_BYTES, Strings

MOST_COMMONEST = 100_000


@dataclass(frozen=True, eq=False)
class TermStatistics:
    """Every term of a collection. A term's id is its rank in alphabetical (UTF-8 byte) order."""

    documents: int
    df_sum: int
    df: NDArray[np.int32]
    cf: NDArray[np.int64]
    # Each term's first bytes, at a fixed width so that numpy can search them. Few terms are longer.
    keys: NDArray[np.bytes_]
    spellings: Strings
    by_df: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.df)

    def ids(self, terms: Sequence[str]) -> NDArray[np.int64]:
        """Each term's id, or -1 where the collection lacks it."""
        encoded = [term.encode("utf-8", "replace") for term in terms]
        keys = np.array(encoded, self.keys.dtype)
        places = np.minimum(np.searchsorted(self.keys, keys), len(self) - 1)
        ids = np.where(self.keys[places] == keys, places, -1).astype(np.int64)
        lengths = np.fromiter(map(len, encoded), np.int64, len(encoded))
        for cut in np.flatnonzero((ids >= 0) & (lengths != np.char.str_len(keys))):
            end = int(np.searchsorted(self.keys, keys[cut : cut + 1], "right")[0])
            place = bisect_left(self.spellings, encoded[cut], int(ids[cut]), end)
            ids[cut] = place if place < end and self.spellings[place] == encoded[cut] else -1
        return ids

    def names(self, ids: ArrayLike) -> list[str]:
        """The terms that have these ids."""
        numbers = np.asarray(ids, np.int64)
        return [
            (key if len(key) < KEY_BYTES else self.spellings[number]).decode()
            for number, key in zip(numbers.tolist(), self.keys[numbers].tolist(), strict=True)
        ]

    def commonest(self, n: int) -> NDArray[np.int64]:
        """The ids of the n (up to 100,000) terms in the most documents: highest df first, then by id."""
        return self.by_df[:n]

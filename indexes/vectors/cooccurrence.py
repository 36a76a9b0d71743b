"""Count how often words occur near each other, a band of words at a time so that memory stays bounded."""

from collections.abc import Iterator
from dataclasses import dataclass
from mmap import ACCESS_READ, mmap
from typing import IO

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from indexes.progress import counting_bar

GAP = -1
_TOKENS_AT_ONCE = 4_000_000
_PAIRS_AT_ONCE = 16_000_000


@dataclass(frozen=True)
class Text:
    """A corpus as row numbers, with `window` gaps around each article so that no window spans two.

    `counts` holds the occurrences of each row's word.
    """

    rows: NDArray[np.int32]
    counts: NDArray[np.int64]
    window: int


def write_text(
    tokens: NDArray[np.uint32],
    offsets: NDArray[np.int64],
    row_of: NDArray[np.int32],
    window: int,
    file: IO[bytes],
) -> Text:
    """Lay the articles out in an empty file. Terms whose `row_of` is negative are removed (section 3.2)."""
    counts = np.zeros(row_of.max() + 1, np.int64)
    for start in range(0, len(tokens), _TOKENS_AT_ONCE):
        rows = row_of[tokens[start : start + _TOKENS_AT_ONCE]]
        kept = np.flatnonzero(rows >= 0)
        first, last = np.searchsorted(offsets, [start, start + len(rows)])
        openings = np.searchsorted(kept, offsets[first:last] - start)
        counts += np.bincount(rows[kept], minlength=len(counts))
        file.write(np.insert(rows[kept], np.repeat(openings, window), GAP).tobytes())
    file.write(np.full(window, GAP, np.int32).tobytes())
    file.flush()
    return Text(np.frombuffer(mmap(file.fileno(), 0, access=ACCESS_READ), np.int32), counts, window)


def context_totals(text: Text) -> NDArray[np.int64]:
    """The sum of each row of the co-occurrence matrix, which is also the sum of its column."""
    totals = 2 * text.window * text.counts
    for gaps in _positions(text, GAP, GAP + 1):
        for step in _steps(text.window):
            # Both ends of the text are gaps, so a clipped position counts for nothing.
            beside = text.rows.take(gaps + step, mode="clip")
            totals -= np.bincount(beside[beside != GAP], minlength=len(totals))
    return totals


def count_bands(text: Text) -> Iterator[tuple[slice, csr_array]]:
    """The co-occurrence matrix from top to bottom: which rows, and their counts by context word."""
    ends = np.cumsum(text.counts)
    occurrences_at_once = _PAIRS_AT_ONCE // (2 * text.window)
    first = 0
    with counting_bar("Counting contexts", "words", int(ends[-1])) as progress:
        while first < len(ends):
            limit = ends[first] - text.counts[first] + occurrences_at_once
            last = max(first + 1, int(np.searchsorted(ends, limit, side="right")))
            yield slice(first, last), _count_band(text, first, last)
            progress.update(int(text.counts[first:last].sum()))
            first = last


def _count_band(text: Text, first: int, last: int) -> csr_array:
    size = len(text.counts)
    cells = []
    for positions in _positions(text, first, last):
        row_starts = (text.rows[positions] - first).astype(np.int64) * size
        contexts = text.rows[positions[:, None] + _steps(text.window)]
        cells.append((row_starts[:, None] + contexts)[contexts != GAP])
    distinct, counts = np.unique(np.concatenate(cells), return_counts=True)
    pointers = np.searchsorted(distinct, np.arange(last - first + 1) * size)
    return csr_array(
        (counts.astype(np.float32), (distinct % size).astype(np.int32), pointers.astype(np.int32)),
        shape=(last - first, size),
    )


def _positions(text: Text, first: int, last: int) -> Iterator[NDArray[np.intp]]:
    for start in range(0, len(text.rows), _TOKENS_AT_ONCE):
        rows = text.rows[start : start + _TOKENS_AT_ONCE]
        yield start + np.flatnonzero((rows >= first) & (rows < last))


def _steps(window: int) -> NDArray[np.int64]:
    return np.array([step for step in range(-window, window + 1) if step])

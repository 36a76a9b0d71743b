"""Merge the chunks' sorted vocabularies into one, a slice of the alphabet at a time, in bounded memory."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexes.analysis.bulk import ranked, string_array
from indexes.progress import progress_bar
from indexes.store.arrays import append, append_strings, mapped_strings, read, read_text
from indexes.store.terms import MOST_COMMONEST

SLICE_ENTRIES = 2_000_000
_SAMPLES_PER_SLICE = 100


def _cuts(chunks: Sequence[Path], slice_entries: int) -> NDArray[np.int64]:
    """For each chunk, the places in its vocabulary at which the slices start, and then its length."""
    step = max(1, slice_entries // _SAMPLES_PER_SLICE)
    samples = []
    for number, chunk in enumerate(chunks):
        terms = mapped_strings(chunk, "terms")
        # Chunks are alike, so sampling each at the same places would leave long gaps between the samples.
        samples += [terms[place] for place in range(number * 7919 % step, len(terms), step)]
    bounds = sorted(samples)[slice_entries // step :: slice_entries // step]
    cuts = np.zeros((len(chunks), len(bounds) + 2), np.int64)
    for row, chunk in zip(cuts, chunks, strict=True):
        terms = mapped_strings(chunk, "terms")
        row[1:] = [*(bisect_left(terms, bound) for bound in bounds), len(terms)]
    return cuts


def merge_vocabularies(
    chunks: Sequence[Path],
    id_files: Sequence[Path],
    folder: Path,
    progress: bool = False,
    slice_entries: int = SLICE_ENTRIES,
) -> int:
    """Write the term table into `folder` and return its length. Each id file gets its chunk's global ids."""
    cuts = _cuts(chunks, slice_entries)
    total = 0
    commonest = highest_df = np.empty(0, np.int64)
    for starts, ends in progress_bar("Merging terms", progress, iterable=list(pairwise(cuts.T))):
        parts = list(zip(chunks, starts.tolist(), (ends - starts).tolist(), strict=True))
        terms, ranks = ranked(
            [string_array(*read_text(chunk, "terms", start, size)) for chunk, start, size in parts]
        )
        df, cf = np.zeros((2, len(terms)), np.int64)
        own_ranks = np.split(ranks, np.cumsum(ends - starts)[:-1])
        for (chunk, start, size), places, id_file in zip(parts, own_ranks, id_files, strict=True):
            df[places] += read(chunk, "df", start, size)
            cf[places] += read(chunk, "cf", start, size)
            with id_file.open("ab") as file:
                file.write((places + total).astype(np.uint32).data)
        append_strings(folder, "terms", terms)
        append(folder, "keys", terms)
        append(folder, "df", df)
        append(folder, "cf", cf)

        commonest, highest_df = np.append(commonest, total + np.arange(len(terms))), np.append(highest_df, df)
        kept = np.argsort(-highest_df, kind="stable")[:MOST_COMMONEST]
        commonest, highest_df = commonest[kept], highest_df[kept]
        total += len(terms)
    append(folder, "commonest", commonest)
    return total

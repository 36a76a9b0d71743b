"""Words copied from the prompt. They are no evidence that the writer kept to it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scoring.lexicon import Tokens

RUN = 5
# Less than this is ordinary quoting, such as the line that a story must begin with.
_COPIED_SHARE = 0.6
_COPIED_WORDS = 30
_TITLE_WORDS = 7


@dataclass(frozen=True, eq=False)
class Copying:
    """Which words are copied, and for each essay the share of its prompt that they reproduce."""

    words: NDArray[np.bool_]
    share_of_prompt: NDArray[np.float64]


def _spread(starts: NDArray[np.int64], size: int) -> NDArray[np.bool_]:
    """The words in the runs that begin at `starts`."""
    covered = np.zeros(size + RUN, bool)
    for ahead in range(RUN):
        covered[starts + ahead] = True
    return covered[:size]


def _mark_titles(essays: Tokens, prompts: Tokens, own: NDArray[np.int64], copied: NDArray[np.bool_]) -> None:
    """A title's words belong in the essay, so it counts as copied only at the very start or end."""
    rows = np.flatnonzero((prompts.lengths[own] <= _TITLE_WORDS) & (essays.lengths > 0))
    first, last = essays.offsets[rows], essays.offsets[rows + 1] - 1
    opens = essays.hashes[first] == prompts.hashes[prompts.offsets[own[rows]]]
    closes = essays.hashes[last] == prompts.hashes[prompts.offsets[own[rows] + 1] - 1]
    for row in rows[opens | closes].tolist():
        title = prompts.hashes[prompts.offsets[own[row]] : prompts.offsets[own[row] + 1]]
        start, end = essays.offsets[row : row + 2].tolist()
        while end - start >= len(title) and (essays.hashes[start : start + len(title)] == title).all():
            copied[start : (start := start + len(title))] = True
        while end - start >= len(title) and (essays.hashes[end - len(title) : end] == title).all():
            end -= len(title)
            copied[end : end + len(title)] = True


def find_copying(essays: Tokens, prompts: Tokens, own: NDArray[np.int64]) -> Copying:
    """Runs of words that each essay shares with its own prompt, where they amount to much of that prompt."""
    runs, whole = prompts.runs(RUN)
    places = np.flatnonzero(whole & (prompts.lengths > _TITLE_WORDS)[prompts.rows])
    keys = prompts.rows[places].astype(np.int64) << 32 | runs[places]
    order = np.argsort(keys, kind="stable")
    keys, places = np.append(keys[order], np.iinfo(np.int64).max), places[order]

    # A table of the hashes' low bits rules out nearly every run before the exact search.
    possible = np.zeros(1 << 16, bool)
    possible[keys[:-1] & 0xFFFF] = True
    runs, whole = essays.runs(RUN)
    starts = np.flatnonzero(possible[runs & 0xFFFF] & whole)
    wanted = own[essays.rows[starts]] << 32 | runs[starts]
    found = np.searchsorted(keys, wanted)
    matches = keys[found] == wanted
    starts, found = starts[matches], found[matches]

    pairs = essays.rows[starts].astype(np.int64) << 32 | places[found]
    reproduced = np.bincount(np.unique(pairs[:, None] + np.arange(RUN)) >> 32, minlength=len(essays))
    lengths = np.maximum(prompts.lengths[own], 1)
    much = reproduced >= np.minimum(_COPIED_SHARE * lengths, _COPIED_WORDS)
    copied = _spread(starts[much[essays.rows[starts]]], len(runs))
    _mark_titles(essays, prompts, own, copied)
    return Copying(copied, reproduced / lengths)

"""Things about an essay that a person should look at, found from its words alone."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from scoring.relevance.copying import Copying
from scoring.text.lexicon import CONTENT, FUNCTION, UNKNOWN, Tokens
from scoring.text.matrices import Floats, ratio

_REPEATED_RUN = 6
_REPEATED_SHARE = 0.33
_LIST_OF_WORDS = 20


class Flag(NamedTuple):
    name: str
    message: str


_Found = Iterator[tuple[int, Flag]]


def _rows(chosen: NDArray[np.bool_]) -> list[int]:
    return [int(row) for row in np.flatnonzero(chosen)]


def _too_short(tokens: Tokens, min_words: int) -> _Found:
    for row in _rows(tokens.lengths < min_words):
        message = f"Too short to judge well: {tokens.lengths[row]} of at least {min_words} words."
        yield row, Flag("too_short", message)


def _restates_prompt(tokens: Tokens, copying: Copying) -> _Found:
    copied = tokens.count(copying.words)
    share = ratio(copied, tokens.lengths)
    for row in _rows((share >= 0.4) | ((copying.share_of_prompt >= 0.9) & (copied >= 25))):
        message = f"Restates the prompt: {share[row]:.0%} of its words are copied, and they do not count."
        yield row, Flag("restates_prompt", message)


def _repeated_share(tokens: Tokens) -> Floats:
    """The share of each essay's runs of words that it has used before, or 0 if it is surely low."""
    runs, whole = tokens.runs(_REPEATED_RUN)
    # Runs that lose their slot in a hash table include all repeats, so few essays need the exact count.
    bits = len(runs).bit_length() + 2
    slots = (runs + tokens.rows.astype(np.uint32)) * np.uint32(0x9E3779B1) >> (32 - bits)
    table, numbers = np.empty(1 << bits, np.int32), np.arange(len(runs), dtype=np.int32)
    table[slots] = numbers
    at_most = ratio(tokens.count(table[slots] != numbers), tokens.lengths - (_REPEATED_RUN - 1))
    whole &= (at_most >= _REPEATED_SHARE)[tokens.rows]
    keys = np.sort((tokens.rows.astype(np.int64) << 32 | runs)[whole])
    repeats = np.bincount(keys[1:][keys[1:] == keys[:-1]] >> 32, minlength=len(tokens))
    return ratio(repeats, tokens.lengths - (_REPEATED_RUN - 1))


def _has_word_list(tokens: Tokens) -> NDArray[np.bool_]:
    """Whether there is a long stretch of dictionary words with no function word: keywords, not prose."""
    edges = tokens.kinds == FUNCTION
    edges[tokens.offsets[:-1][tokens.lengths > 0]] = True
    starts = np.flatnonzero(edges)
    ends = np.append(starts[1:], len(edges))
    found = np.zeros(len(tokens), bool)
    for at in np.flatnonzero(ends - starts >= _LIST_OF_WORDS):
        if np.count_nonzero(tokens.kinds[starts[at] : ends[at]] == CONTENT) >= _LIST_OF_WORDS - 1:
            found[tokens.rows[starts[at]]] = True
    return found


def _repetition(tokens: Tokens, counts: csr_array, english: NDArray[np.bool_]) -> _Found:
    repeated, listed = _repeated_share(tokens), _has_word_list(tokens) & english
    most = counts.max(axis=1).toarray().ravel()
    dominated = (most >= 10) & (most >= 0.2 * tokens.lengths) & english
    for row in _rows((repeated >= _REPEATED_SHARE) | listed | dominated):
        if repeated[row] >= _REPEATED_SHARE:
            message = f"Repetition: {repeated[row]:.0%} of it repeats earlier wording."
        elif dominated[row]:
            message = f"Keyword stuffing: one word makes up {most[row] / tokens.lengths[row]:.0%} of it."
        else:
            message = "Keyword stuffing: it has a long list of words in place of sentences."
        yield row, Flag("repetition", message)


def english_essays(tokens: Tokens) -> NDArray[np.bool_]:
    """Misspelt English still has English function words; a list of keywords still has English words."""
    function, content, unknown = (tokens.count(tokens.kinds == kind) for kind in (FUNCTION, CONTENT, UNKNOWN))
    total = function + content + unknown
    return np.asarray((function >= 0.25 * total) | (unknown <= 0.3 * total))


def word_flags(tokens: Tokens, counts: csr_array, copying: Copying, min_words: int) -> list[tuple[Flag, ...]]:
    """Each essay's flags. `counts` are its term counts."""
    english = english_essays(tokens)
    foreign = Flag("not_english", "Not English: few of its words are, so its scores mean little.")
    flags: list[tuple[Flag, ...]] = [()] * len(tokens)
    for found in (
        _too_short(tokens, min_words),
        _restates_prompt(tokens, copying),
        _repetition(tokens, counts, english),
        ((row, foreign) for row in _rows(~english)),
    ):
        for row, flag in found:
            flags[row] += (flag,)
    return flags

"""Which of a lexicon's terms are misspellings, and what was meant by each."""

import re
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from indexes.analysis.analyser import is_english, term_of
from indexes.analysis.stopwords import STOP_WORDS
from indexes.store.terms import TermStatistics
from scoring.text.lexicon import NO_TERM, Lexicon
from scoring.text.spelling import Speller

_VOCABULARY = 30_000
# A word that more than this share of the articles have is spelt as it was meant.
_ESTABLISHED = 1e-4
# The dictionary has "belive" and "frist", so a rare word in it is corrected too, but to a closer match.
_CAUTION = 1.3
_WORD = re.compile(r"[A-Za-z]+(?:'[A-Za-z]+)*")


@lru_cache(maxsize=2)
def _speller(statistics: TermStatistics, everyday: tuple[str, ...]) -> Speller:
    terms = statistics.names(statistics.commonest(_VOCABULARY))
    words = dict.fromkeys((*everyday, *sorted(STOP_WORDS), *terms))
    return Speller([word for word in words if word.isascii() and word.isalpha()])


class Corrections:
    """`everyday` words, commonest first, are likelier to be meant than an encyclopedia's."""

    def __init__(self, lexicon: Lexicon, everyday: tuple[str, ...]) -> None:
        self._lexicon, self._everyday, self._sound = lexicon, everyday, frozenset(map(term_of, everyday))
        self._columns = np.zeros(0, np.int32)
        self._words: dict[str, str] = {}

    def _doubts(self, start: int) -> dict[int, float]:
        """The columns from `start` on that may be misspelt, each with the caution that is due."""
        lexicon, doubts = self._lexicon, {}
        established = _ESTABLISHED * lexicon.statistics.documents
        for column in (start + np.flatnonzero(lexicon.df[start:] <= established)).tolist():
            term = lexicon.names[column]
            if term.isascii() and term.isalpha() and term not in self._sound:
                if not is_english(term):
                    doubts[column] = 0.0
                elif established >= 1:  # A small index lacks even common words.
                    doubts[column] = _CAUTION
        return doubts

    def meant(self, columns: NDArray[np.int32]) -> NDArray[np.int32]:
        """The column that was meant by each: nearly always itself, and NO_TERM for a stop word."""
        lexicon = self._lexicon
        while (start := len(self._columns)) < len(lexicon):
            self._columns = np.append(self._columns, np.arange(start, len(lexicon), dtype=np.int32))
            if doubts := self._doubts(start):
                typed = [lexicon.names[column] for column in doubts]
                words = _speller(lexicon.statistics, self._everyday).correct(typed, list(doubts.values()))
                self._words.update((one, word) for one, word in zip(typed, words, strict=True) if one != word)
                terms = {
                    column: term
                    for column, word in zip(doubts, words, strict=True)
                    if (term := term_of(word))
                }
                self._columns[list(doubts)] = NO_TERM
                self._columns[list(terms)] = lexicon.columns(terms.values())
        return np.append(self._columns, np.int32(NO_TERM))[columns]

    def respelt(self, text: str) -> str:
        """A text with its misspellings mended. Its columns must have been through `meant`."""
        return _WORD.sub(lambda word: self._words.get(term_of(word[0].lower()), word[0]), text)

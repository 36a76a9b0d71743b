"""The one analyser for articles, prompts and essays: lower case, lemmas, no stop words.

Text is first cut into *pieces* by two calls that run in C. Everything slow (Unicode, clitics, lemmas) is then
done once for each distinct piece and remembered.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import lru_cache
from itertools import chain
from typing import TypeVar

from indexes.analysis.lemmas import lemma_of
from indexes.analysis.stopwords import STOP_WORDS

# Stored in every index. It covers this module, the stop list, the lemmas and the pinned lemmatiser.
ANALYSER_VERSION = "2+simplemma-2.0.0"

LONGEST_WORD = 40

_K = TypeVar("_K")
_V = TypeVar("_V")

_FOLD_ASCII = bytes(
    byte if byte > 127 or byte == ord("'") else ord(chr(byte).lower() if chr(byte).isalnum() else " ")
    for byte in range(256)
)
_APOSTROPHES = str.maketrans(dict.fromkeys("‘’ʼ´′", "'"))
_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)*")
_CLITIC = re.compile(r"(?:'(?:s|d|ll|ve|re|m))+$")
_NOT_NUMBERS = frozenset({"2d", "3d", "3g", "4g", "5g"})


class Memo(dict[_K, _V]):
    """A function's results by argument, in bounded memory. `map(memo.__getitem__, keys)` runs at C speed."""

    def __init__(self, function: Callable[[_K], _V], limit: int = 500_000) -> None:
        super().__init__()
        self._function = function
        self._limit = limit

    def __missing__(self, key: _K) -> _V:
        if len(self) >= self._limit:
            self.clear()
        value = self[key] = self._function(key)
        return value


def pieces(text: str) -> list[bytes]:
    """Cut text at ASCII spaces and punctuation. A piece is nearly always one word."""
    return text.encode("utf-8", "replace").translate(_FOLD_ASCII).split()


def piece_words(piece: bytes) -> tuple[str, ...]:
    """The lower-case words in a piece, without accents, ligatures or invisible characters."""
    if piece.isalnum():
        return (piece.decode(),)
    text = piece.decode()
    if not piece.isascii():
        decomposed = unicodedata.normalize("NFKD", text.translate(_APOSTROPHES)).casefold()
        text = "".join(c for c in decomposed if c == "\u200b" or unicodedata.category(c) not in ("Mn", "Cf"))
    return tuple(_WORD.findall(text))


def term_of(word: str) -> str:
    """The term that a lower-case word is indexed under, or "" for a stop word, number or single letter."""
    if "'" in word:
        word = "" if word.endswith("n't") else _CLITIC.sub("", word).replace("'", "")
    if not 1 < len(word) <= LONGEST_WORD or word in STOP_WORDS:
        return ""
    if word[0].isdigit():
        return word if word in _NOT_NUMBERS else ""
    if not (word.isascii() and word.isalpha()):
        return word
    lemma = lemma_of(word)
    if lemma in STOP_WORDS:
        return ""
    return lemma if len(lemma) > 1 and lemma.isascii() and lemma.isalpha() else word


def piece_terms(piece: bytes) -> tuple[str, ...]:
    """The terms in a piece."""
    return tuple(filter(None, map(term_of, piece_words(piece))))


_words = Memo(piece_words)
_terms = Memo(piece_terms)


def words(text: str) -> list[str]:
    """The lower-case surface words of a text, in order, stop words and numbers included."""
    return list(chain.from_iterable(map(_words.__getitem__, pieces(text))))


def analyse(text: str) -> list[str]:
    """The terms of a text, in order."""
    return list(chain.from_iterable(map(_terms.__getitem__, pieces(text))))


@lru_cache(50_000)
def is_english(word: str) -> bool:
    """Whether a lower-case word is in the lemmatiser's dictionary, which has names too."""
    import simplemma

    return word in STOP_WORDS or simplemma.is_known(word, lang="en")


@lru_cache(50_000)
def is_common_word(word: str) -> bool:
    """Whether a lower-case word is in the dictionary, and not as a name."""
    import simplemma

    return is_english(word) and simplemma.lemmatize(word, lang="en").islower()

"""How well word vectors agree with people's ratings of word pairs, such as MEN's."""

import codecs
import csv
import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from scipy.stats import spearmanr

from indexes.analysis.analyser import analyse
from indexes.errors import OnpromptError
from indexes.vectors.space import WordVectors

# MEN's lemma form marks nouns, verbs and adjectives: sun-n.
_TAG = re.compile(r"-[nvj]$")
_FEWEST_PAIRS = 3
_EXPECTED = "After one optional header, each line needs two words and then a rating: sun sunlight 50"


@dataclass(frozen=True)
class WordPair:
    first: str
    second: str
    rating: float


@dataclass(frozen=True)
class Agreement:
    """Spearman's correlation over the `covered` pairs, those with a vector for both words."""

    spearman: float
    pairs: int
    covered: int

    @property
    def coverage(self) -> float:
        return self.covered / self.pairs


def read_word_pairs(path: Path) -> list[WordPair]:
    """Lines of two words and a rating, after any header. Lines that start with # are comments."""
    pairs: list[WordPair] = []
    header_seen = False
    for number, line in enumerate(_text(path).splitlines(), 1):
        fields = _fields(line)
        if not any(fields) or fields[0].startswith("#"):
            continue
        # SimLex-999 has a part of speech before its rating.
        rating = next((value for value in map(_number, fields[2:4]) if value is not None), None)
        if rating is None and not pairs and not header_seen:
            header_seen = True
            continue
        if rating is None or not math.isfinite(rating) or not all(map(_is_word, fields[:2])):
            raise OnpromptError(f"{path}, line {number}: cannot read {line[:60]!r}. {_EXPECTED}")
        pairs.append(WordPair(_TAG.sub("", fields[0]), _TAG.sub("", fields[1]), rating))
    if not pairs:
        raise OnpromptError(f"{path} has no word pairs. {_EXPECTED}")
    return pairs


def evaluate_word_pairs(vectors: WordVectors, pairs: Sequence[WordPair]) -> Agreement:
    """Words are analysed as a prompt's are. A stop word or a phrase has no vector."""
    cosines, ratings = [], []
    for pair in pairs:
        first, second = analyse(pair.first), analyse(pair.second)
        if len(first) == len(second) == 1 and (cosine := vectors.similarity(*first, *second)) is not None:
            cosines.append(cosine)
            ratings.append(pair.rating)
    if len(cosines) < _FEWEST_PAIRS:
        raise OnpromptError(
            f"Only {len(cosines)} of the {len(pairs)} pairs have vectors for both words, and a correlation "
            f"needs {_FEWEST_PAIRS}. Give more pairs, or train on a larger index."
        )
    if len(set(ratings)) == 1 or len(set(cosines)) == 1:
        same = "rating" if len(set(ratings)) == 1 else "similarity"
        raise OnpromptError(f"Every covered pair has the same {same}, so none ranks higher. Give more pairs.")
    return Agreement(float(spearmanr(cosines, ratings).statistic), len(pairs), len(cosines))


def _text(path: Path) -> str:
    try:
        data = path.read_bytes()
    except OSError as error:
        raise OnpromptError(f"Cannot read {path}: {error.strerror}. Give a file of word pairs.") from None
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", "replace")


def _fields(line: str) -> list[str]:
    # In this order, because a comma may be a decimal one.
    for delimiter in "\t;|, ":
        try:
            fields = next(csv.reader([line.strip()], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            continue
        if len(fields) >= 3:
            return [field.strip() for field in fields]
    return line.split()


def _is_word(field: str) -> bool:
    return any(map(str.isalpha, field))


def _number(field: str) -> float | None:
    try:
        return float(field.replace(",", "."))
    except ValueError:
        return None

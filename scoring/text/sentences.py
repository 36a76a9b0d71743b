"""Sentences in learner text, which may lack spaces after full stops, capitals, or any punctuation.

Line breaks and letter case play no part, so a hard-wrapped essay or one in capitals splits like any other.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from typing import Any

from scoring.text.cleaning import clean_with_offsets

# A longer stretch is taken to be several sentences run together.
LONGEST_SENTENCE = 50
_SHORTEST_CLAUSE = 8

_ABBREVIATIONS = "mr mrs ms dr prof st jr sr vs e.g i.e a.m p.m u.s u.s.a u.k approx"
_UPPER = {code: code - 32 for code in range(ord("a"), ord("z") + 1)}
_GLUED = re.compile(
    r"(?:(?<=[A-Z]{2}[.!?])|(?<=[A-Z0-9][\")][.!?]))(?<!\b(?:MR|MS|DR)\.)(?<!\bMRS\.)"
    r"(?!(?:COM|ORG|NET|EDU|GOV)\b)(?=[A-Z])"
)
_OPENERS = frozenset(
    "ALSO ANOTHER BUT FINALLY FIRST FIRSTLY HOWEVER MOREOVER SECOND SECONDLY SO THEN THEREFORE".split()  # noqa: SIM905
)
_SUBJECTS = frozenset("I WE THEY HE SHE THERE MY AND BECAUSE WHEN IF".split())  # noqa: SIM905


@dataclass(frozen=True, slots=True)
class Sentence:
    """`start` and `end` are character offsets into the essay as it was given; `text` is cleaned."""

    start: int
    end: int
    text: str


@cache
def _punkt() -> Any:
    from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

    parameters = PunktParameters()
    parameters.abbrev_types = set(_ABBREVIATIONS.split())
    return PunktSentenceTokenizer(parameters)


def _likeliest_break(words: list[re.Match[str]]) -> int:
    """Before which word a run-on most likely starts a new sentence."""

    def appeal(at: int) -> tuple[int, int]:
        before, word = words[at - 1][0], words[at][0].rstrip(",")
        cues = 4 * (before[-1] in ".;:") + 2 * (before[-1] == ",") + 2 * (word in _OPENERS)
        cues += word in _SUBJECTS and before not in _OPENERS and before not in _SUBJECTS
        return cues, -abs(at - min(len(words), LONGEST_SENTENCE) // 2)

    return max(range(_SHORTEST_CLAUSE, min(len(words) - _SHORTEST_CLAUSE, LONGEST_SENTENCE)), key=appeal)


def _spans(upper: str) -> Iterator[tuple[int, int]]:
    cuts = {0, len(upper), *(end for _, end in _punkt().span_tokenize(upper))}
    cuts.update(match.start() for match in _GLUED.finditer(upper))
    for start, end in pairwise(sorted(cuts)):
        words = list(re.compile(r"\S+").finditer(upper, start, end))
        first = 0
        while first < len(words):
            ahead = words[first : first + 2 * LONGEST_SENTENCE]
            count = _likeliest_break(ahead) if len(ahead) > LONGEST_SENTENCE else len(ahead)
            yield ahead[0].start(), ahead[count - 1].end()
            first += count


def split_sentences(text: str) -> list[Sentence]:
    """The sentences of a text. A stretch with no letter, such as "1.", goes with its neighbour."""
    cleaned = clean_with_offsets(text)
    spans: list[tuple[int, int]] = []
    pending = None
    for start, end in _spans(cleaned.text.translate(_UPPER)):
        pending = start if pending is None else pending
        if any(map(str.isalpha, cleaned.text[start:end])):
            spans.append((pending, end))
            pending = None
        elif spans and not any(map(str.isdigit, cleaned.text[start:end])) and pending == start:
            spans[-1], pending = (spans[-1][0], end), None
    if spans and pending is not None:
        spans[-1] = (spans[-1][0], len(cleaned.text.rstrip()))
    return [
        Sentence(
            cleaned.original_offset(start),
            cleaned.original_offset(end),
            " ".join(cleaned.text[start:end].split()),
        )
        for start, end in spans
    ]

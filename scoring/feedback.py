"""What to tell the writer: where the essay drifts, and what it leaves out."""

from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from indexes.analyser import analyse
from prf.expansion import Expansion
from prf.prompt import INSTRUCTION_WORDS, topic_terms
from scoring.drift import Drift, Likeness, find_drift
from scoring.matcher import Matcher, Points
from scoring.space import Floats

SUGGESTED_TERMS = 10
# A book-length text is searched for drift in stretches of this many sentences.
_STRETCH = 150
# The standing that some sentence must reach on a part of the prompt, with and without the encoder.
_ADDRESSED, _ADDRESSED_FAST = 2.5, 1.0


@dataclass(frozen=True)
class ScoredSentence:
    """`text` is the essay's own characters from `start` up to `end`."""

    start: int
    end: int
    text: str
    relevance: float
    drifts: bool


@dataclass(frozen=True)
class Feedback:
    sentences: tuple[ScoredSentence, ...]
    unused_terms: tuple[str, ...]
    unaddressed_parts: tuple[str, ...]

    @property
    def drifting_passages(self) -> list[tuple[int, int]]:
        """The start and end, in the essay, of each run of drifting sentences."""
        passages: list[tuple[int, int]] = []
        for before, sentence in zip((None, *self.sentences), self.sentences, strict=False):
            if sentence.drifts:
                start = passages.pop()[0] if before and before.drifts else sentence.start
                passages.append((start, sentence.end))
        return passages


def drift_in(
    matcher: Matcher, sentences: Points, lengths: NDArray[np.int64], prompt: Floats, references: Floats
) -> list[Drift]:
    """Drift in one essay, given its sentences' similarities to its prompt and to the reference prompts."""
    found = []
    for start in range(0, len(lengths), _STRETCH):
        part = slice(start, start + _STRETCH)
        between = matcher.similarities(sentences[part], sentences[part])
        drifts = find_drift(Likeness(prompt[part], between, references[part], lengths[part]))
        found += [Drift(start + first, start + last, strength) for first, last, strength in drifts]
    return found


def unused_terms(expansion: Expansion, used: Collection[str]) -> tuple[str, ...]:
    """The strongest words of the expansion that the essay lacks. They may be the prompt's own."""
    terms = [term.term for term in expansion.terms] or topic_terms(expansion.prompt_terms)
    unused = dict.fromkeys(term for term in terms if term not in used and term not in INSTRUCTION_WORDS)
    return tuple(unused)[:SUGGESTED_TERMS]


def part_points(matcher: Matcher, parts: list[str]) -> Points:
    """The parts of a prompt, each by the terms that it shares with no other, where it has any."""
    terms = [topic_terms(analyse(part)) for part in parts]
    own = [[term for term in mine if sum(term in other for other in terms) == 1] or mine for mine in terms]
    return matcher.prompts(
        [Expansion(part, "", tuple(mine), ()) for part, mine in zip(parts, own, strict=True)]
    )


def unaddressed(parts: list[str], standings: Floats, fast: bool) -> tuple[str, ...]:
    """The parts on which no sentence stands out. `standings` is sentences × parts."""
    best = standings.max(axis=0, initial=-np.inf)
    bar = _ADDRESSED_FAST if fast else _ADDRESSED
    return tuple(part for part, standing in zip(parts, best, strict=True) if standing < bar)

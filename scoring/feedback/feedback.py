"""What to tell the writer: where the essay drifts, and what it leaves out."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from indexes.analysis.analyser import analyse
from prf.expansion import Expansion
from prf.prompt import topic_terms
from scoring.encoder.onnx import unit
from scoring.feedback.drift import Drift, Likeness, find_drift
from scoring.relevance.space import Matcher, Points
from scoring.task.parts import prompt_parts
from scoring.text.cleaning import clean
from scoring.text.matrices import Floats

# A book-length text is searched for drift in stretches of this many sentences.
_STRETCH = 150
# "Explain what happened" can be answered in any words, so a part's bar rises with its own topic terms.
_BAR_PER_TERM, _HIGHEST_BAR = 0.3, 3
_TERMS_WITHOUT_ENCODER = 4
_CONTEXT_REMOVED = 0.6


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


@dataclass(frozen=True, eq=False)
class Parts:
    """What a prompt asks for, and the standing that some sentence must reach on each."""

    texts: list[str]
    points: Points
    bars: Floats

    def unaddressed(self, standings: Floats) -> tuple[str, ...]:
        """`standings` is sentences × parts."""
        return tuple(compress(self.texts, standings.max(axis=0, initial=-np.inf) < self.bars))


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


def find_parts(matcher: Matcher, prompt: str) -> Parts | None:
    """A prompt's parts, each by what sets it apart from the rest of the prompt."""
    if not (texts := prompt_parts(prompt)):
        return None
    rests = [clean(prompt).replace(text, " ") for text in texts]
    own = []
    for text, rest in zip(texts, rests, strict=True):
        terms, elsewhere = dict.fromkeys(topic_terms(analyse(text))), set(analyse(rest))
        own.append(tuple(term for term in terms if term not in elsewhere) or tuple(terms))
    points = matcher.prompts([Expansion(text, "", terms, ()) for text, terms in zip(texts, own, strict=True)])
    counts = np.array([len(terms) for terms in own])
    if matcher.semantic is None:
        return Parts(texts, points, np.where(counts >= _TERMS_WITHOUT_ENCODER, 1, -np.inf))
    context = matcher.semantic.prompts(rests)
    shared = np.maximum((points.semantic * context).sum(axis=1, keepdims=True), 0) * context
    apart = Points(points.lexical, unit(points.semantic - _CONTEXT_REMOVED * shared))
    return Parts(texts, apart, np.minimum(_BAR_PER_TERM * counts, _HIGHEST_BAR))

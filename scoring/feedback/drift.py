"""Passages that leave both the prompt and the rest of the essay.

A sentence is never judged alone, so "Secondly," and "Yours sincerely" are not accused.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scoring.relevance.space import Essays, JointSpace, Points
from scoring.text.matrices import Floats, ratio

SHORTEST_PASSAGE = 3
_LONGEST_PASSAGE = 15
_FEWEST_WORDS = 18
_AMPLE_SENTENCES = 40
# A passage is shown from the first strength, and earns the essay a flag from the second.
NOTICEABLE = 0.95
FLAGRANT = 1.45
# A book-length text is searched for drift in stretches of this many sentences.
_STRETCH = 150


class Drift(NamedTuple):
    """Sentences `first` to `last`, counted from 0 and both included."""

    first: int
    last: int
    strength: float


@dataclass(frozen=True, eq=False)
class Likeness:
    """How like each of an essay's sentences is to its prompt, to the others, and to each reference prompt."""

    prompt: Floats
    sentences: Floats
    references: Floats
    lengths: NDArray[np.int64]


def _cohesion(shares: Floats, between: Floats) -> Floats:
    """The mean similarity of two different sentences, drawn by their shares."""
    return ratio((shares @ between * shares).sum(axis=1), 1 - (shares**2).sum(axis=1))


def _strengths(likeness: Likeness, starts: NDArray[np.int64], ends: NDArray[np.int64]) -> Floats:
    """High where a passage holds together, is about something, and that is not what the essay is about."""
    count = len(likeness.lengths)
    within = (np.arange(count) >= starts[:, None]) & (np.arange(count) < ends[:, None])
    weights = np.sqrt(np.clip(likeness.lengths, 1, 25))
    inside, outside = (mask * weights / (mask @ weights)[:, None] for mask in (within, ~within))
    between = likeness.sentences * (1 - np.eye(count))
    before = np.vstack([np.zeros(count), np.maximum.accumulate(between)])
    after = np.vstack([np.maximum.accumulate(between[::-1])[::-1], np.zeros(count)])
    best_link = np.maximum(before[starts], after[ends])

    across = np.pad(np.diagonal(between, 1), 1)
    at_borders = (across[starts] + across[ends]) / (1 + ((starts > 0) & (ends < count)))

    apart = _cohesion(inside, between) + 2 * _cohesion(outside, between)
    apart += 3 * (inside @ likeness.references).max(axis=1)
    belongs = 4 * (inside * best_link).sum(axis=1) + 2 * at_borders
    belongs += np.where(within, likeness.prompt, -1).max(axis=1)
    # The more of the essay there is to link to, the more a lack of links means.
    evidence = 0.5 * np.log(min(count, _AMPLE_SENTENCES) / (ends - starts))
    on_prompt = inside @ likeness.prompt
    eligible = (on_prompt < outside @ likeness.prompt) & (within @ likeness.lengths >= _FEWEST_WORDS)
    return np.where(eligible, apart - belongs + evidence, -np.inf)


def find_drift(likeness: Likeness) -> list[Drift]:
    """The passages that drift, in order. They do not overlap."""
    count = len(likeness.lengths)
    longest = min(_LONGEST_PASSAGE, count - 2, max(SHORTEST_PASSAGE, 2 * count // 3))
    spans = [
        (at, at + size) for size in range(SHORTEST_PASSAGE, longest + 1) for at in range(count - size + 1)
    ]
    if not spans:
        return []
    starts, ends = np.array(spans).T
    strengths = _strengths(likeness, starts, ends)
    found = []
    while strengths[at := int(np.argmax(strengths))] >= NOTICEABLE:
        found.append(Drift(int(starts[at]), int(ends[at]) - 1, float(strengths[at])))
        strengths[(starts < ends[at]) & (ends > starts[at])] = -np.inf
    return sorted(found)


def _drift_in(
    space: JointSpace, sentences: Points, lengths: NDArray[np.int64], prompt: Floats, references: Floats
) -> list[Drift]:
    """Drift in one essay, given its sentences' similarities to its prompt and to the reference prompts."""
    found = []
    for start in range(0, len(lengths), _STRETCH):
        part = slice(start, start + _STRETCH)
        between = space.similarities(sentences[part], sentences[part])
        drifts = find_drift(Likeness(prompt[part], between, references[part], lengths[part]))
        found += [Drift(start + first, start + last, strength) for first, last, strength in drifts]
    return found


def drifts_in(
    space: JointSpace, essays: Essays, sentences: Points, prompts: Points, own: Sequence[int]
) -> list[list[Drift]]:
    """Each essay's drifting passages. Words alone are too sparse to tell drift from variety."""
    if space.semantic is None:
        return [[] for _ in own]
    to_prompts = space.similarities(sentences, prompts)
    to_references = space.similarities(sentences, space.bank_prompts)
    lengths = essays.sentence_tokens.lengths
    return [
        _drift_in(space, sentences[rows], lengths[rows], to_prompts[rows, prompt], to_references[rows])
        for rows, prompt in zip(essays.spans, own, strict=True)
    ]


def on_topic_share(lengths: NDArray[np.int64], drifts: Sequence[Drift]) -> float:
    """The share of an essay's words that lie outside its drifting passages."""
    adrift = sum(int(lengths[each.first : each.last + 1].sum()) for each in drifts)
    return round(1 - adrift / max(int(lengths.sum()), 1), 6)

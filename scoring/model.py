"""Everything that is worked out for an essay from itself and its prompt."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from prf.expansion import Expansion
from scoring.feedback.drift import FLAGRANT, Drift
from scoring.feedback.feedback import Feedback, ScoredSentence, drift_in, find_parts
from scoring.feedback.suggestions import suggestions
from scoring.flags.near_duplicate import signatures
from scoring.flags.words import Flag, word_flags
from scoring.published.measures import Measure
from scoring.published.overlap import matched_terms, overlap
from scoring.relevance.calibration import definiteness, off_topic_bar, sentence_relevance
from scoring.relevance.sentences import prompt_standings
from scoring.relevance.space import Essays, Matcher, Points, Yardstick
from scoring.text.lexicon import NUMBER
from scoring.text.matrices import stacked, term_counts
from scoring.text.sentences import split_sentences

_QUOTED_WORDS = 6
_ESSAYS_AT_ONCE = 256


@dataclass(frozen=True)
class Topic:
    """A prompt as it was typed, which keeps its bullet points, and its expansion."""

    prompt: str
    expansion: Expansion


@dataclass(frozen=True)
class Batch:
    """Essay i was written to `topics[own[i]]`. `detail` asks for feedback, by `measure` if there is one."""

    texts: Sequence[str]
    topics: Sequence[Topic]
    own: Sequence[int]
    detail: bool = False
    measure: Measure | None = None
    min_words: int = 0


class Assessment(NamedTuple):
    """`overlap` has the paper's measures in `Overlap`'s order. The essay is off topic below `bar`."""

    standing: float
    bar: float
    words: int
    overlap: Sequence[float]
    matched_terms: str
    flags: tuple[Flag, ...]
    signature: bytes
    feedback: Feedback | None


def _partly_off_topic(drifts: Sequence[Drift], essays: Essays, first: int) -> tuple[Flag, ...]:
    worst = max(drifts, key=lambda drift: drift.strength, default=None)
    if worst is None or worst.strength < FLAGRANT:
        return ()
    opening = " ".join(essays.sentences[first + worst.first].text.split()[:_QUOTED_WORDS]).rstrip(".,")
    message = f'Partly off topic: sentences {worst.first + 1} to {worst.last + 1}, from "{opening}".'
    return (Flag("partly_off_topic", message),)


def _drifts(
    matcher: Matcher, essays: Essays, sentences: Points, prompts: Points, batch: Batch
) -> list[list[Drift]]:
    """Words alone are too sparse to tell drift from variety, so there is none without the encoder."""
    if matcher.semantic is None:
        return [[] for _ in batch.own]
    to_prompts = matcher.similarities(sentences, prompts)
    to_references = matcher.similarities(sentences, matcher.bank_prompts)
    lengths = essays.sentence_tokens.lengths
    return [
        drift_in(matcher, sentences[rows], lengths[rows], to_prompts[rows, own], to_references[rows])
        for rows, own in zip(essays.spans, batch.own, strict=True)
    ]


def _feedback(
    matcher: Matcher, essays: Essays, sentences: Points, drifts: Sequence[Sequence[Drift]], batch: Batch
) -> list[Feedback]:
    expansions = [topic.expansion for topic in batch.topics]
    if batch.measure is None:
        relevance = sentence_relevance(prompt_standings(matcher, sentences, expansions))
    else:
        texts = [sentence.text for sentence in essays.sentences]
        relevance = batch.measure.similarities(texts, [each.prompt for each in expansions])
    parts = {at: found for at, each in enumerate(batch.topics) if (found := find_parts(matcher, each.prompt))}
    on_parts = {at: matcher.sentence_standings(sentences, each.points) for at, each in parts.items()}
    offered = {at: suggestions(matcher, expansions[at]) for at in set(batch.own)}
    result = []
    for text, own, rows, drifting in zip(batch.texts, batch.own, essays.spans, drifts, strict=True):
        adrift = {at for drift in drifting for at in range(drift.first, drift.last + 1)}
        scores = relevance[rows, own].round(6).tolist()
        scored = tuple(
            ScoredSentence(each.start, each.end, text[each.start : each.end], scores[at], at in adrift)
            for at, each in enumerate(essays.sentences[rows])
        )
        used = {matcher.lexicon.names[column] for column in sentences.lexical[rows].indices.tolist()}
        missed = parts[own].unaddressed(on_parts[own][rows]) if own in parts else ()
        result.append(Feedback(scored, offered[own].unused(used), missed))
    return result


def _read(matcher: Matcher, texts: Sequence[str], split: bool) -> Essays:
    return matcher.read_sentences([split_sentences(text) for text in texts]) if split else matcher.read(texts)


def assess(matcher: Matcher, batch: Batch) -> list[Assessment]:
    """Assess each essay against its own topic. No essay's result depends on the others."""
    own: NDArray[np.int64] = np.array(batch.own, np.int64)
    mine, fast = (np.arange(len(own)), own), matcher.semantic is None
    expansions = [topic.expansion for topic in batch.topics]
    essays = _read(matcher, batch.texts, split=batch.detail or not fast)
    prompts, copying = matcher.prompts(expansions), matcher.copying(essays, expansions, own)
    profiles = matcher.profiles(essays, copying.words)
    counts = term_counts(essays.tokens, len(matcher.lexicon))
    flags = word_flags(essays.tokens, counts, copying, batch.min_words)
    feedbacks: Sequence[Feedback | None] = [None] * len(own)
    if batch.detail or not fast:
        sentences = matcher.sentences([each.text for each in essays.sentences], essays.sentence_tokens)
        drifts = _drifts(matcher, essays, sentences, prompts, batch)
        for row, drifting in enumerate(drifts):
            flags[row] += _partly_off_topic(drifting, essays, int(essays.firsts[row]))
        if batch.detail:
            feedbacks = _feedback(matcher, essays, sentences, drifts, batch)
    definite = definiteness([each.prompt for each in expansions])[own]
    only_numbers = essays.tokens.count(essays.tokens.kinds == NUMBER) == essays.tokens.lengths
    columns = (
        matcher.standings(profiles, prompts)[mine].tolist(),
        off_topic_bar(definite, essays.tokens.lengths, fast).tolist(),
        np.where(only_numbers, 0, essays.tokens.lengths).tolist(),
        np.transpose([each[mine] for each in overlap(matcher.lexicon, counts, expansions)]).round(6).tolist(),
        matched_terms(matcher.lexicon, profiles.lexical, prompts.lexical, own),
        flags,
        map(np.ndarray.tobytes, signatures(essays.tokens)),
        feedbacks,
    )
    return list(map(Assessment._make, zip(*columns, strict=True)))


def assessor(yardstick: Yardstick) -> Callable[[Batch], list[Assessment]]:
    """`assess` with a matcher of its own, which is made when needed. Not for several threads at once."""
    matcher: Matcher | None = None

    def assess_batch(batch: Batch) -> list[Assessment]:
        nonlocal matcher
        if matcher is None or matcher.worn_out:
            matcher = Matcher(yardstick)
        return assess(matcher, batch) if batch.texts else []

    return assess_batch


def essay_points(
    matcher: Matcher, texts: Sequence[str], expansions: Sequence[Expansion], own: NDArray[np.int64]
) -> Points:
    """Whole essays in both spaces, as a cohort compares them."""
    parts = []
    for start in range(0, len(texts), _ESSAYS_AT_ONCE):
        rows = slice(start, start + _ESSAYS_AT_ONCE)
        essays = _read(matcher, texts[rows], split=matcher.semantic is not None)
        parts.append(matcher.profiles(essays, matcher.copying(essays, expansions, own[rows]).words).points)
    return Points(stacked([part.lexical for part in parts]), np.vstack([part.semantic for part in parts]))

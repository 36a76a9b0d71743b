"""What to tell the writer: where the essay drifts, and what it leaves out."""

from collections.abc import Sequence
from dataclasses import dataclass

from scoring.batch import Batch
from scoring.feedback.drift import Drift
from scoring.feedback.suggestions import suggestions
from scoring.published.measures import Measure
from scoring.relevance.calibration import sentence_relevance
from scoring.relevance.sentences import prompt_z_scores
from scoring.relevance.space import Essays, JointSpace, Points
from scoring.task.checklist import Checklist
from scoring.task.nearness import find_parts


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
    checklist: Checklist | None = None

    @property
    def drifting_passages(self) -> list[tuple[int, int]]:
        """The start and end, in the essay, of each run of drifting sentences."""
        passages: list[tuple[int, int]] = []
        for before, sentence in zip((None, *self.sentences), self.sentences, strict=False):
            if sentence.drifts:
                start = passages.pop()[0] if before and before.drifts else sentence.start
                passages.append((start, sentence.end))
        return passages


def _by_nearness(
    space: JointSpace, essays: Essays, sentences: Points, batch: Batch
) -> list[Checklist | None]:
    parts = {at: found for at, each in enumerate(batch.topics) if (found := find_parts(space, each.task))}
    z_scores = {at: space.sentence_z_scores(sentences, each.points) for at, each in parts.items()}
    return [
        parts[own].checklist(z_scores[own][rows], essays.sentences[rows]) if own in parts else None
        for own, rows in zip(batch.own, essays.spans, strict=True)
    ]


def give_feedback(
    space: JointSpace,
    essays: Essays,
    sentences: Points,
    drifts: Sequence[Sequence[Drift]],
    batch: Batch,
    measure: Measure | None,
    judged: Sequence[Checklist],
) -> list[Feedback]:
    """Each essay's feedback. A published `measure` scores the sentences in place of ours.

    `judged` has the judge's checklists. Where it is empty, the parts are checked by nearness alone.
    """
    expansions = batch.expansions
    if measure is None:
        relevance = sentence_relevance(prompt_z_scores(space, sentences, expansions))
    else:
        texts = [sentence.text for sentence in essays.sentences]
        relevance = measure.similarities(texts, [each.prompt for each in expansions])
    checklists = judged or _by_nearness(space, essays, sentences, batch)
    offered = {at: suggestions(space, expansions[at]) for at in set(batch.own)}
    result = []
    for text, own, rows, drifting, checklist in zip(
        batch.texts, batch.own, essays.spans, drifts, checklists, strict=True
    ):
        adrift = {at for drift in drifting for at in range(drift.first, drift.last + 1)}
        scores = relevance[rows, own].round(6).tolist()
        scored = tuple(
            ScoredSentence(each.start, each.end, text[each.start : each.end], scores[at], at in adrift)
            for at, each in enumerate(essays.sentences[rows])
        )
        used = {space.lexicon.names[column] for column in sentences.lexical[rows].indices.tolist()}
        missed = checklist.missing if checklist else ()
        result.append(Feedback(scored, offered[own].unused(used), missed, checklist))
    return result

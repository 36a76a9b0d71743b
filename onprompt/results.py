"""What comes out for each essay: from the scoring model's assessment to a row."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from onprompt.batches import Plan
from onprompt.essay import OK, Essay
from onprompt.output.columns import Row, SentenceRow
from scoring.batch import Topic
from scoring.feedback.feedback import Feedback
from scoring.flags.near_duplicate import NO_SIGNATURE
from scoring.model import Assessment
from scoring.published.overlap import Overlap
from scoring.relevance.calibration import essay_relevance
from scoring.verdict import OFF_TOPIC, OffTopicRule, definiteness, off_topic


class Result(NamedTuple):
    """An essay's row, its input's other columns, and what comparisons and pages need besides.

    A journal keeps all but `text` and `topic`. `topic` is None where the essay could not be scored.
    """

    row: Row
    extra: Mapping[str, str]
    z_score: float = 0.0
    signature: bytes = NO_SIGNATURE
    feedback: Feedback | None = None
    text: str = ""
    topic: Topic | None = None

    def sentence_rows(self) -> Iterator[SentenceRow]:
        ids = self.row.essay_id, self.row.prompt_id
        for number, each in enumerate(self.feedback.sentences if self.feedback else (), start=1):
            yield SentenceRow(*ids, number, each.start, each.end, each.text, each.relevance)


def _unscored(essay: Essay, status: str, message: str) -> Result:
    row = Row(essay.essay_id, essay.student, essay.prompt_id, status, message=message)
    return Result(row, essay.extra, text=essay.text)


def _message(is_off_topic: bool, *reasons: str) -> str:
    return " ".join(filter(None, (OFF_TOPIC * is_off_topic, *reasons)))


def conclude(
    plan: Plan,
    assessments: Sequence[Assessment],
    marks: Sequence[float] | None,
    rule: OffTopicRule,
    method: str,
) -> list[Result]:
    """A result for each essay of a batch, in order."""
    batch, z_scores = plan.batch, [each.z_score for each in assessments]
    definite = definiteness([each.prompt for each in batch.expansions])[list(batch.own)]
    is_off = off_topic(z_scores, rule.alone(definite, [each.words for each in assessments])).tolist()
    relevance = essay_relevance(z_scores).round(6).tolist()

    def result(essay: Essay, at: int | None) -> Result:
        if at is None:
            return _unscored(essay, essay.status, essay.message)
        if not (found := assessments[at]).words:
            return _unscored(essay, "empty", "It has no words.")
        overlap: dict[str, Any] = dict(zip(Overlap._fields, found.overlap, strict=True))
        row = Row(
            essay.essay_id,
            essay.student,
            essay.prompt_id,
            OK,
            relevance=relevance[at],
            off_topic=is_off[at],
            flags=";".join(flag.name for flag in found.flags),
            words=found.words,
            **overlap,
            matched_terms=found.matched_terms,
            method=method,
            message=_message(is_off[at], *(flag.message for flag in found.flags), essay.message),
            predicted_score=marks[at] if marks else None,
        )
        topic = batch.topics[batch.own[at]]
        return Result(row, essay.extra, found.z_score, found.signature, found.feedback, essay.text, topic)

    return list(map(result, plan.essays, plan.places))


def in_cohort(result: Result, z_score: float, rule: OffTopicRule) -> Result:
    """The result with the z-score that its cohort gives it."""
    row = result.row
    is_off = bool(off_topic(z_score, rule.in_cohort(row.words or 0)))
    row = row._replace(
        relevance=round(float(essay_relevance(z_score)), 6),
        off_topic=is_off,
        method=f"{row.method}+cohort",
        message=_message(is_off, row.message.removeprefix(OFF_TOPIC).lstrip()),
    )
    return result._replace(row=row, z_score=z_score)


class Tally:
    """Counts rows as they pass."""

    def __init__(self) -> None:
        self.scored = self.off_topic = self.flagged = self.unscored = 0

    def add(self, row: Row) -> None:
        self.scored += row.status == OK
        self.unscored += row.status != OK
        self.off_topic += bool(row.off_topic)
        self.flagged += bool(row.flags)

    def __str__(self) -> str:
        return (
            f"{self.scored:,} scored ({self.off_topic:,} off topic, {self.flagged:,} flagged), "
            f"{self.unscored:,} unreadable or without a prompt."
        )

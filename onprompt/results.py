"""What comes out for each essay, and its columns."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from onprompt.essay import OK, Essay
from onprompt.output.tables import Cell
from scoring.feedback.feedback import Feedback
from scoring.model import Assessment, Topic

SENTENCE_COLUMNS = ("essay_id", "prompt_id", "sentence_no", "start", "end", "sentence", "relevance")


class Row(NamedTuple):
    """One line of the score table. The scores are None unless `status` is "ok"."""

    essay_id: str
    student: str
    prompt_id: str
    status: str
    relevance: float | None = None
    off_topic: bool | None = None
    flags: str = ""
    words: int | None = None
    cosine: float | None = None
    expanded_cosine: float | None = None
    expansion_cosine: float | None = None
    essay_coverage: float | None = None
    prompt_coverage: float | None = None
    expanded_essay_coverage: float | None = None
    expanded_prompt_coverage: float | None = None
    matched_terms: str = ""
    method: str = ""
    message: str = ""

    def remarked(self, message: str, flag: str = "") -> "Row":
        return self._replace(
            flags=";".join(filter(None, (self.flags, flag))), message=f"{self.message} {message}".strip()
        )

    def duplicating(self, essay_id: str) -> "Row":
        return self.remarked(f"Nearly the same as {essay_id}.", "near_duplicate")


class Result(NamedTuple):
    """An essay and its row. `topic` and `assessment` are None where it could not be scored."""

    essay: Essay
    row: Row
    topic: Topic | None = None
    assessment: Assessment | None = None
    predicted_score: float | None = None

    @property
    def feedback(self) -> Feedback | None:
        return self.assessment.feedback if self.assessment else None

    def sentence_rows(self) -> Iterator[tuple[Cell, ...]]:
        for number, each in enumerate(self.feedback.sentences if self.feedback else (), start=1):
            yield (
                self.row.essay_id,
                self.row.prompt_id,
                number,
                each.start,
                each.end,
                each.text,
                each.relevance,
            )


class Layout(NamedTuple):
    """The columns after `Row`'s: `predicted_score`, and those carried through from the input."""

    predicted: bool = False
    kept: Sequence[str] = ()

    @property
    def header(self) -> list[str]:
        ours = [*Row._fields, *["predicted_score"] * self.predicted]
        return ours + [f"input_{name}" if name in ours else name for name in self.kept]

    def extras(self, result: Result) -> list[Cell]:
        kept = [result.essay.extra.get(name, "") for name in self.kept]
        return [result.predicted_score, *kept] if self.predicted else list(kept)

    def cells(self, result: Result) -> list[Cell]:
        return [*result.row, *self.extras(result)]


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

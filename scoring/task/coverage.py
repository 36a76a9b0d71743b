"""Whether each essay does each part of its task."""

from collections.abc import Sequence

import numpy as np

from scoring.encoder.protocol import Encoder
from scoring.task.checklist import Checklist, PartVerdict, Verdict
from scoring.task.judge import Case, Finding, Judge
from scoring.task.parts import task_parts
from scoring.task.task import Task
from scoring.text.sentences import Sentence, split_sentences

MISSING_BELOW, MET_FROM = 0.3, 0.5
NO_PARTS = "The task was not checked: the prompt has no question, request or points. Give points of your own."


def _verdict(part: str, finding: Finding, sentences: Sequence[Sentence]) -> PartVerdict:
    if finding.probability is None:
        return PartVerdict(part, "unsure")
    probability = round(finding.probability, 4)
    if probability < MISSING_BELOW:
        return PartVerdict(part, "missing", probability)
    verdict: Verdict = "met" if probability >= MET_FROM else "unsure"
    first, last = sentences[finding.evidence[0]], sentences[finding.evidence[-1]]
    return PartVerdict(part, verdict, probability, first.start, last.end)


def _check(judge: Judge, text: str, task: Task, encoder: Encoder | None) -> Checklist:
    if not (parts := task_parts(task)):
        return Checklist((), judge.name, NO_PARTS)
    sentences = split_sentences(text)
    texts = tuple(each.text for each in sentences)
    findings = [Finding(0.0)] * len(parts)
    if texts:
        near = (
            encoder.encode(parts) @ encoder.encode(texts).T if encoder else np.zeros((len(parts), len(texts)))
        )
        findings = judge.decide(
            [
                Case(task.prompt, part, texts, tuple(row.tolist()))
                for part, row in zip(parts, near, strict=True)
            ]
        )
    verdicts = tuple(_verdict(part, each, sentences) for part, each in zip(parts, findings, strict=True))
    return Checklist(
        verdicts, judge.name, " ".join(dict.fromkeys(filter(None, (each.note for each in findings))))
    )


def check_tasks(
    judge: Judge, texts: Sequence[str], tasks: Sequence[Task], encoder: Encoder | None
) -> list[Checklist]:
    """Essay i was written to `tasks[i]`. No essay's checklist depends on the others."""
    return [_check(judge, text, task, encoder) for text, task in zip(texts, tasks, strict=True)]

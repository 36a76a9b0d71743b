"""What depends on a run's other essays: near-duplicates, and the topic as a cohort writes about it."""

import logging
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from onprompt.results import Result, in_cohort
from scoring.flags.near_duplicate import SIGNATURE, near_duplicates
from scoring.model import ScoringModel
from scoring.relevance.cohort import cohort_z_scores
from scoring.task.task import Task
from scoring.verdict import OffTopicRule

_log = logging.getLogger("onprompt")


class Comparison:
    """Notes a little of every result, and then marks the same results as they pass a second time."""

    def __init__(self, results: Iterable[Result]) -> None:
        self._ids: list[str] = []
        signatures = bytearray()
        for result in results:
            self._ids.append(result.row.essay_id)
            signatures += result.signature
        self._twins = near_duplicates(np.frombuffer(signatures, np.uint16).reshape(-1, SIGNATURE)).tolist()

    def marked(self, results: Iterable[Result]) -> Iterator[Result]:
        for result, twin in zip(results, self._twins, strict=True):
            if twin >= 0:
                row = result.row.remarked(f"Nearly the same as {self._ids[twin]}.", "near_duplicate")
                result = result._replace(row=row)
            yield result


def with_cohorts(results: Sequence[Result], model: ScoringModel, rule: OffTopicRule) -> list[Result]:
    """Score each essay again in the light of the others on its topic."""
    cohorts: dict[Task, list[int]] = {}
    for at, result in enumerate(results):
        if result.topic:
            cohorts.setdefault(result.topic.task, []).append(at)
    revised, refusals = list(results), set()
    for members in cohorts.values():
        alone, topic = {results[at].text: results[at].z_score for at in members}, results[members[0]].topic
        assert topic
        texts = sorted(alone)
        with model.space() as space:
            points = space.essay_points(texts, [topic.expansion], np.zeros(len(texts), np.int64))
            cohort = cohort_z_scores(space, points, np.array([alone[text] for text in texts]))
        together = dict(zip(texts, cohort.z_scores.tolist(), strict=True))
        for at in members:
            if cohort.refusal:
                revised[at] = results[at]._replace(row=results[at].row.remarked(cohort.refusal))
                refusals.add(cohort.refusal)
            else:
                revised[at] = in_cohort(results[at], together[results[at].text], rule)
    for refusal in sorted(refusals):
        _log.warning("Warning: %s", refusal)
    return revised

"""An index, the encoder and settings, kept warm. The command line, the API and the server all score here."""

import logging
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from indexes.errors import OnpromptError
from indexes.store.index import Index
from onprompt.batches import Pending, Prompts, batched, plan, remembering
from onprompt.essay import OK, Essay
from onprompt.results import Result, Row
from onprompt.settings import DEFAULT_MEASURE, STRICTNESS, Settings
from prf.cache import cached_expansion
from prf.expand import expand_prompt
from prf.expansion import VECTOR_METHODS, Expansion
from scoring.encoder.onnx import Encoder, EncoderUnavailableError, load_encoder
from scoring.flags.near_duplicate import SIGNATURE, near_duplicates
from scoring.model import Assessment, Batch, Topic, assess, essay_points
from scoring.published.measures import MEASURES, Measure, load_measure
from scoring.relevance.calibration import essay_relevance
from scoring.relevance.cohort import cohort_bar, cohort_standings
from scoring.relevance.recipe import Recipe
from scoring.relevance.space import Matcher, Yardstick, load_yardstick
from scoring.relevance.words import lexical_bank
from scoring.text.cleaning import clean

if TYPE_CHECKING:
    from onprompt.holistic import Predictor

_log = logging.getLogger("onprompt")


def prepare_index(index: Index) -> None:
    """Expand the reference bank, so that the first essays do not wait for it."""
    lexical_bank(index, Recipe())


def find_twins(signatures: bytes) -> list[int]:
    """From essays' signatures laid end to end, the number of a near-duplicate of each, or -1."""
    twins: list[int] = near_duplicates(np.frombuffer(signatures, np.uint16).reshape(-1, SIGNATURE)).tolist()
    return twins


def signature(result: Result) -> bytes:
    return result.assessment.signature if result.assessment else bytes(2 * SIGNATURE)


class Engine:
    """Threads may share one. Without `stores_prompts`, expansions are cached in memory only."""

    def __init__(self, index: Index, settings: Settings | None = None, stores_prompts: bool = True) -> None:
        self.index, self.settings, self._stores_prompts = index, settings or Settings(), stores_prompts
        if (measure := self.settings.sentence_measure) not in (DEFAULT_MEASURE, *MEASURES):
            choices = ", ".join((DEFAULT_MEASURE, *MEASURES))
            raise OnpromptError(f"There is no sentence measure {measure!r}. Choose from {choices}.")
        self.topic = lru_cache(maxsize=512)(self._topic)
        self._lock = threading.RLock()
        self._matcher: Matcher | None = None

    def _topic(self, prompt: str) -> Topic:
        expand = cached_expansion if self._stores_prompts else expand_prompt
        return Topic(prompt, expand(self.index, clean(prompt), self.settings.expansion))

    def expand(self, prompt: str) -> Expansion:
        return self.topic(prompt).expansion

    @cached_property
    def encoder(self) -> Encoder | None:
        if self.settings.fast:
            return None
        try:
            return load_encoder()
        except EncoderUnavailableError as error:
            if self.settings.require_encoder:
                raise
            _log.warning("Warning: %s Scoring as with --fast.", error)
            return None

    @cached_property
    def yardstick(self) -> Yardstick:
        return load_yardstick(self.index, self.encoder)

    @property
    def matcher(self) -> Matcher:
        if self._matcher is None or self._matcher.worn_out:
            self._matcher = Matcher(self.yardstick, self.encoder)
        return self._matcher

    @cached_property
    def method(self) -> str:
        """What is really used, such as "robust+encoder" or "prf+fast"."""
        return f"{self.settings.expansion.method}+{'encoder' if self.encoder else 'fast'}"

    @cached_property
    def measure(self) -> Measure | None:
        name = self.settings.sentence_measure
        return None if name == DEFAULT_MEASURE else load_measure(name, self.index)

    @cached_property
    def predictor(self) -> "Predictor | None":
        if self.settings.model is None:
            return None
        from onprompt.holistic import load_predictor

        return load_predictor(self.settings.model, self.index, self._stores_prompts)

    @cached_property
    def stored_models(self) -> list[tuple[str, int]]:
        """When each trained file that these settings may use was written."""
        folders = [self.settings.model] if self.settings.model else []
        if (
            self.settings.sentence_measure != DEFAULT_MEASURE
            or self.settings.expansion.method in VECTOR_METHODS
        ):
            folders += [
                each for each in self.index.store("").iterdir() if each.name not in ("bank", "expansions")
            ]
        return [
            (file.name, file.stat().st_mtime_ns)
            for each in sorted(folders)
            for file in [each, *sorted(each.rglob("*"))]
        ]

    def batches(self, essays: Iterable[Essay]) -> Iterator[list[Essay]]:
        """Pieces of a few seconds' work at the most."""
        return batched(essays, 64 if self.encoder or self.predictor else 2000)

    def plan(self, essays: Sequence[Essay], prompts: Prompts, detail: bool) -> Pending:
        pending = plan(essays, prompts, self.topic)
        return pending.asking(detail, self.measure if detail else None, self.settings.min_words)

    def assess(self, batch: Batch) -> list[Assessment]:
        with self._lock:
            return assess(self.matcher, batch) if batch.texts else []

    def _row(self, essay: Essay, assessment: Assessment, relevance: float, method: str) -> Row:
        off_topic = assessment.standing < assessment.bar + STRICTNESS[self.settings.strictness]
        flags, message = "", essay.message
        if off_topic or assessment.flags:
            reason = (
                "Off topic: it is hardly nearer to this prompt than to unrelated ones." if off_topic else ""
            )
            flags = ";".join(flag.name for flag in assessment.flags)
            message = " ".join(filter(None, (reason, *(flag.message for flag in assessment.flags), message)))
        identity = essay.essay_id, essay.student, essay.prompt_id, OK
        scores = relevance, off_topic, flags, assessment.words, *assessment.overlap, assessment.matched_terms
        return Row._make((*identity, *scores, method, message))

    def conclude(self, pending: Pending, assessments: Sequence[Assessment]) -> list[Result]:
        """A result for each essay of a batch, in order."""
        batch = pending.batch
        topics = [batch.topics[own] for own in batch.own]
        relevances = essay_relevance([each.standing for each in assessments]).round(6).tolist()
        marks: Sequence[float | None] = [None] * len(topics)
        if self.predictor and topics:
            marks = [
                round(float(mark), 6) for mark in self.predictor(batch.texts, [t.prompt for t in topics])
            ]
        results = []
        for essay, at in zip(pending.essays, pending.places, strict=True):
            if at is None or not assessments[at].words:
                status, message = (
                    (essay.status, essay.message) if at is None else ("empty", "It has no words.")
                )
                results.append(
                    Result(
                        essay, Row(essay.essay_id, essay.student, essay.prompt_id, status, message=message)
                    )
                )
            else:
                row = self._row(essay, assessments[at], relevances[at], self.method)
                results.append(Result(essay, row, topics[at], assessments[at], marks[at]))
        return results

    def results(
        self,
        essays: Iterable[Essay],
        prompts: Prompts,
        detail: bool = False,
        progress: Callable[[int], object] = lambda done: None,
    ) -> list[Result]:
        """Score essays in memory. `progress` is told how many more are done."""
        results, assess_new = [], remembering(self.assess)
        for batch in self.batches(essays):
            pending = self.plan(batch, prompts, detail)
            results += self.conclude(pending, assess_new(pending.batch))
            progress(len(batch))
        return self.compared(results)

    def compared(self, results: list[Result]) -> list[Result]:
        """Add what depends on the other essays: the cohort's topic if asked for, and near-duplicates."""
        if self.settings.cohort:
            results = self._with_cohort(results)
        return [
            result if twin < 0 else result._replace(row=result.row.duplicating(results[twin].row.essay_id))
            for result, twin in zip(results, find_twins(b"".join(map(signature, results))), strict=True)
        ]

    def _with_cohort(self, results: list[Result]) -> list[Result]:
        standings: dict[str, dict[str, float]] = {}
        for result in results:
            if result.topic and result.assessment:
                standings.setdefault(result.topic.prompt, {})[result.essay.text] = result.assessment.standing
        refusals = {}
        for prompt, by_text in standings.items():
            with self._lock:
                matcher, texts = self.matcher, sorted(by_text)
                points = essay_points(matcher, texts, [self.expand(prompt)], np.zeros(len(texts), np.int64))
                cohort = cohort_standings(matcher, points, np.array([by_text[text] for text in texts]))
            by_text.update(zip(texts, cohort.standings.tolist(), strict=True))
            refusals[prompt] = cohort.refusal
        for refusal in sorted(set(refusals.values()) - {""}):
            _log.warning("Warning: %s", refusal)
        return [self._restood(result, standings, refusals) for result in results]

    def _restood(
        self, result: Result, standings: Mapping[str, Mapping[str, float]], refusals: Mapping[str, str]
    ) -> Result:
        if result.topic is None or result.assessment is None:
            return result
        if refusal := refusals[result.topic.prompt]:
            return result._replace(row=result.row.remarked(refusal))
        assessment = result.assessment._replace(
            standing=standings[result.topic.prompt][result.essay.text],
            bar=float(cohort_bar(result.assessment.words, fast=self.encoder is None)),
        )
        relevance = round(float(essay_relevance(assessment.standing)), 6)
        row = self._row(result.essay, assessment, relevance, f"{self.method}+cohort")
        return result._replace(row=row, assessment=assessment)

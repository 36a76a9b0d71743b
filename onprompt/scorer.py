"""The `Scorer`. The Python API, the commands and the server all score with it, and get the same numbers."""

import logging
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING, Unpack

from indexes.errors import OnpromptError
from indexes.store.index import Index, open_index
from onprompt.arguments import Essays, Location, read_arguments
from onprompt.batches import Plan, Tasks, batched, plan_batch
from onprompt.comparison import Comparison, with_cohorts
from onprompt.essay import Essay
from onprompt.executors import Executor, inline
from onprompt.journal import Journal
from onprompt.output.columns import Layout, SentenceRow
from onprompt.pipeline import run_batches
from onprompt.reading import Columns
from onprompt.results import Result, conclude
from onprompt.settings import DEFAULT_MEASURE, Options, Settings
from onprompt.topics import topics
from prf.expansion import Expansion
from scoring.encoder.onnx import EncoderUnavailableError, load_encoder
from scoring.encoder.protocol import Encoder
from scoring.feedback.feedback import Feedback
from scoring.model import Assessment, ScoringModel
from scoring.published.measures import check_measure, load_measure
from scoring.task.task import Task
from scoring.verdict import OffTopicRule

if TYPE_CHECKING:
    import pandas as pd

    from onprompt.holistic import Predictor

_log = logging.getLogger("onprompt")


class Scorer:
    """Keeps an index and the encoder warm. Threads may share one.

    `index` is a folder; by default ONPROMPT_INDEX, else the user's data folder. The keywords are the options
    of `onprompt score`. Programs can rely on `expand`, `score`, `score_sentences` and `feedback`; the other
    members serve the commands and the server.
    """

    def __init__(self, index: Location | None = None, **options: Unpack[Options]) -> None:
        self._set_up(open_index(index), Settings.from_options(options), serving=False)

    @classmethod
    def of(cls, index: Index, settings: Settings | None = None, serving: bool = False) -> "Scorer":
        """When `serving`, batches are short, so that a writer never waits for a whole class, and prompts stay
        off the disk, since sooner or later an essay is pasted into the prompt's box."""
        scorer = cls.__new__(cls)
        scorer._set_up(index, settings or Settings(), serving)
        return scorer

    def _set_up(self, index: Index, settings: Settings, serving: bool) -> None:
        check_measure(settings.sentence_measure, DEFAULT_MEASURE)
        self.index, self.settings, self._serving = index, settings, serving
        self.topic = topics(index, settings.expansion, stored=not serving)

    def expand(self, prompt: str) -> Expansion:
        """The prompt's terms, its expansion terms, and the articles that they come from."""
        return self.topic(Task(prompt)).expansion

    def score(
        self,
        essays: Essays,
        prompt: str | None = None,
        *,
        prompts: Location | Mapping[str, str] | None = None,
        columns: Columns | None = None,
    ) -> "pd.DataFrame":
        """A row for each essay, with the columns of `onprompt score`."""
        import pandas as pd

        columns = columns or Columns()
        layout, results = (
            self.layout(columns.keep),
            self.results(*read_arguments(essays, prompt, prompts, columns)),
        )
        cells = [layout.cells(each.row, each.extra) for each in results]
        return pd.DataFrame(cells, columns=layout.header).astype(layout.dtypes)

    def score_sentences(
        self,
        essays: Essays,
        prompt: str | None = None,
        *,
        prompts: Location | Mapping[str, str] | None = None,
        columns: Columns | None = None,
    ) -> "pd.DataFrame":
        """A row for each sentence of each essay that can be scored, with the columns of `--sentences`."""
        import pandas as pd

        results = self.results(*read_arguments(essays, prompt, prompts, columns or Columns()), detail=True)
        return pd.DataFrame(
            [row for each in results for row in each.sentence_rows()], columns=SentenceRow._fields
        )

    def feedback(self, text: str, prompt: str) -> Feedback:
        """One essay's sentences, the passages that drift, unused topic words, and unaddressed parts."""
        [result] = self.results(*read_arguments([text], prompt, None, Columns()), detail=True)
        if result.feedback is None:
            raise OnpromptError(result.row.message)
        return result.feedback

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
    def model(self) -> ScoringModel:
        return ScoringModel.load(self.index, self.encoder, min_words=self.settings.min_words)

    @cached_property
    def detailed_model(self) -> ScoringModel:
        """The model that gives feedback. Only it needs a published sentence measure to be trained."""
        name = self.settings.sentence_measure
        return (
            self.model
            if name == DEFAULT_MEASURE
            else replace(self.model, measure=load_measure(name, self.index))
        )

    @cached_property
    def predictor(self) -> "Predictor | None":
        if self.settings.model is None:
            return None
        from onprompt.holistic import load_predictor

        return load_predictor(self.settings.model, self.index, not self._serving)

    @property
    def method(self) -> str:
        """What is really used, such as "robust+encoder" or "prf+fast"."""
        return f"{self.settings.expansion.method}+{'encoder' if self.encoder else 'fast'}"

    @property
    def rule(self) -> OffTopicRule:
        return OffTopicRule(self.encoder is None, self.settings.strictness)

    def layout(self, kept: Sequence[str] = ()) -> Layout:
        return Layout(self.settings.model is not None, kept)

    def batches(
        self,
        essays: Iterable[Essay],
        tasks: Tasks,
        detail: bool = False,
        executor: Executor | None = None,
        journal: Journal | None = None,
    ) -> Iterator[list[Result]]:
        """Each batch's results, before `compared` adds what depends on the other essays."""
        slow, quick = (4, 50) if self._serving else (64, 2000)
        pieces = batched(essays, slow if self.encoder or self.predictor else quick)
        plans = (plan_batch(piece, tasks, self.topic, detail) for piece in pieces)
        executor = executor or inline(self.detailed_model if detail else self.model)
        return run_batches(plans, executor, self._conclude, journal)

    def _conclude(self, plan: Plan, assessments: Sequence[Assessment]) -> list[Result]:
        batch, marks = plan.batch, None
        if self.predictor:
            predicted = self.predictor(batch.texts, [batch.topics[own].task.prompt for own in batch.own])
            marks = [round(float(mark), 6) for mark in predicted]
        return conclude(plan, assessments, marks, self.rule, self.method)

    def compared(self, results: Sequence[Result]) -> list[Result]:
        if self.settings.cohort:
            results = with_cohorts(results, self.model, self.rule)
        return list(Comparison(results).marked(results))

    def results(self, essays: Iterable[Essay], tasks: Tasks, detail: bool = False) -> list[Result]:
        """Score essays in memory."""
        return self.compared(list(chain.from_iterable(self.batches(essays, tasks, detail))))

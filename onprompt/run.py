"""One `score` run: essays in, files out."""

import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from indexes.errors import OnpromptError
from indexes.store.atomic import replace_file
from onprompt import __version__
from onprompt.batches import Tasks
from onprompt.comparison import Comparison
from onprompt.essay import Essay
from onprompt.executors import open_executor
from onprompt.journal import open_journal
from onprompt.output.columns import PartRow, SentenceRow
from onprompt.output.tables import Cell, check_output, write_table
from onprompt.results import Result, Tally
from onprompt.scorer import Scorer
from onprompt.settings import DEFAULT_MEASURE
from prf.expansion import VECTOR_METHODS

_log = logging.getLogger("onprompt")

Progress = Callable[[int], object]


@dataclass(frozen=True)
class Outputs:
    """Where results go. With no `scores` file they go to standard output."""

    scores: Path | None = None
    sentences: Path | None = None
    report: Path | None = None
    kept: Sequence[str] = ()
    parts: Path | None = None

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.scores, self.sentences, self.parts, self.report) if path]

    def check(self, inputs: Sequence[Path]) -> None:
        """Refuse, before any work, what could not be written or would replace the user's data."""
        if len({path.resolve() for path in self.files}) < len(self.files):
            raise OnpromptError(
                "Two of -o, --sentences, --parts and --report name the same file. Give each its own."
            )
        for table in filter(None, (self.scores, self.sentences, self.parts)):
            check_output(table, inputs)
        if self.report:
            from onprompt.report import check_report

            check_report(self.report, inputs)


def _record(scorer: Scorer) -> dict[str, object]:
    manifest = scorer.index.manifest
    return {
        "version": __version__,
        "index": {"location": scorer.index.location, "id": manifest.id, "documents": manifest.documents},
        "method": scorer.method,
        "settings": scorer.settings.as_json(),
    }


def _stored_models(scorer: Scorer) -> list[tuple[str, int]]:
    """When each trained file that the settings may use was written."""
    settings = scorer.settings
    folders = [settings.model] if settings.model else []
    if settings.sentence_measure != DEFAULT_MEASURE or settings.expansion.name in VECTOR_METHODS:
        folders += [
            each for each in scorer.index.store("").iterdir() if each.name not in ("bank", "expansions")
        ]
    return [
        (file.name, file.stat().st_mtime_ns)
        for each in sorted(folders)
        for file in [each, *sorted(each.rglob("*"))]
    ]


def score_to_files(
    scorer: Scorer,
    essays: Iterable[Essay],
    tasks: Tasks,
    outputs: Outputs,
    scheduler: str | None = None,
    progress: Progress = lambda done: None,
) -> Tally:
    """Results wait in the journal, and in memory too if a cohort or a report needs them all at once."""
    detail = bool(outputs.sentences or outputs.report or (outputs.parts and not scorer.settings.check_task))
    decisive = repr([_record(scorer), detail, outputs.kept, _stored_models(scorer)])
    with (
        open_executor(scorer.detailed_model if detail else scorer.model, scheduler) as executor,
        open_journal(outputs.scores, decisive) as journal,
    ):

        def scored() -> Iterator[Result]:
            for results in scorer.batches(essays, tasks, detail, executor, journal):
                progress(len(results))
                yield from results
            if journal.resumed:
                _log.warning("Resumed: %s essays were already scored.", f"{journal.resumed:,}")

        if not (scorer.settings.cohort or outputs.report):
            comparison = Comparison(scored())
            return _write(scorer, outputs, lambda: comparison.marked(journal.replay()))
        results = scorer.compared(list(scored()))
        if outputs.report:
            from onprompt.report import write_report

            write_report(outputs.report, results, scorer)
        return _write(scorer, outputs, lambda: results)


def _write(scorer: Scorer, outputs: Outputs, results: Callable[[], Iterable[Result]]) -> Tally:
    tally, layout = Tally(), scorer.layout(outputs.kept)

    def counted() -> Iterator[Sequence[Cell]]:
        for result in results():
            tally.add(result.row)
            yield layout.cells(result.row, result.extra)

    if outputs.sentences:
        write_table(
            outputs.sentences, SentenceRow._fields, chain.from_iterable(map(Result.sentence_rows, results()))
        )
    if outputs.parts:
        write_table(outputs.parts, PartRow._fields, chain.from_iterable(map(Result.part_rows, results())))
    write_table(outputs.scores, layout.header, counted())
    if scores := outputs.scores:
        record = _record(scorer) | {"finished": datetime.now(UTC).isoformat(), "essays": vars(tally)}
        with replace_file(scores.with_name(f"{scores.name}.run.json")) as temporary:
            temporary.write_text(json.dumps(record, indent=2, default=str) + "\n", encoding="utf-8")
    return tally

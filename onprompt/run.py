"""One `score` run: essays in, files out."""

import hashlib
import json
import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime
from itertools import chain
from pathlib import Path

from indexes.errors import OnpromptError
from indexes.store.atomic import replace_file
from onprompt import __version__
from onprompt.batches import Pending, Prompts
from onprompt.engine import Engine, find_twins, signature
from onprompt.essay import Essay
from onprompt.journal import Journal, open_journal
from onprompt.output.tables import Cell, Rows, check_output, write_table
from onprompt.results import SENTENCE_COLUMNS, Layout, Result, Row, Tally
from onprompt.workers import Workers, open_workers, scored

_log = logging.getLogger("onprompt")

Progress = Callable[[int], object]


@dataclass(frozen=True)
class Outputs:
    """Where results go. With no `scores` file they go to standard output."""

    scores: Path | None = None
    sentences: Path | None = None
    report: Path | None = None
    kept: Sequence[str] = ()

    @property
    def files(self) -> list[Path]:
        return [path for path in (self.scores, self.sentences, self.report) if path]

    def check(self, inputs: Sequence[Path]) -> None:
        """Refuse, before any work, what could not be written or would replace the user's data."""
        if len({path.resolve() for path in self.files}) < len(self.files):
            raise OnpromptError("-o, --sentences and --report name the same file. Give each its own.")
        for table in filter(None, (self.scores, self.sentences)):
            check_output(table, inputs)
        if self.report:
            from onprompt.report import check_report

            check_report(self.report, inputs)


def _record(engine: Engine) -> dict[str, object]:
    manifest = engine.index.manifest
    return {
        "version": __version__,
        "index": {"location": engine.index.location, "id": manifest.id, "documents": manifest.documents},
        "method": engine.method,
        "settings": asdict(engine.settings),
    }


@dataclass(frozen=True)
class Run:
    engine: Engine
    prompts: Prompts
    outputs: Outputs
    scheduler: str | None = None
    progress: Progress = lambda done: None

    @property
    def _layout(self) -> Layout:
        return Layout(self.engine.settings.model is not None, self.outputs.kept)

    @property
    def _detail(self) -> bool:
        return bool(self.outputs.sentences or self.outputs.report)

    def score(self, essays: Iterable[Essay]) -> Tally:
        """Stream through a journal, unless a cohort or a report needs every essay at once."""
        with open_workers(self.engine, self.scheduler) as workers:
            if self.engine.settings.cohort or self.outputs.report:
                return self._in_memory(essays, workers)
            with open_journal(self.outputs.scores) as journal:
                return self._write_journal(journal, self._fill_journal(journal, essays, workers))

    def _in_memory(self, essays: Iterable[Essay], workers: Workers) -> Tally:
        results: list[Result] = []
        work = (
            ("", self.engine.plan(batch, self.prompts, self._detail)) for batch in self.engine.batches(essays)
        )
        for _, batch in scored(self.engine, work, workers):
            results += batch
            self.progress(len(batch))
        results = self.engine.compared(results)
        if self.outputs.report:
            from onprompt.report import write_report

            write_report(self.outputs.report, results, self.engine)
        rows = ((result.row, self._layout.extras(result)) for result in results)
        return self._write(rows, chain.from_iterable(map(Result.sentence_rows, results)))

    def _key(self, pending: Pending) -> str:
        decisive = [_record(self.engine), self._detail, self.outputs.kept, self.engine.stored_models]
        decisive += [topic.prompt for topic in pending.batch.topics]
        decisive += [pending.places, pending.batch.own]
        decisive += [
            (each.essay_id, each.prompt_id, each.student, each.message, each.extra) for each in pending.essays
        ]
        return hashlib.sha256(
            "\0".join([repr(decisive), *pending.batch.texts]).encode("utf-8", "surrogatepass")
        ).hexdigest()

    def _fill_journal(self, journal: Journal, essays: Iterable[Essay], workers: Workers) -> list[str]:
        keys: list[str] = []
        resumed = 0

        def unfinished() -> Iterator[tuple[str, Pending]]:
            nonlocal resumed
            for batch in self.engine.batches(essays):
                pending = self.engine.plan(batch, self.prompts, self._detail)
                keys.append(self._key(pending))
                if journal.has(keys[-1]):
                    resumed += len(batch)
                    self.progress(len(batch))
                else:
                    yield keys[-1], pending

        layout = self._layout
        for key, results in scored(self.engine, unfinished(), workers):
            journal.add(
                key,
                signatures=b"".join(map(signature, results)).hex(),
                ids=[result.row.essay_id for result in results],
                rows=[(result.row, layout.extras(result)) for result in results],
                sentences=[row for result in results for row in result.sentence_rows()],
            )
            self.progress(len(results))
        if resumed:
            _log.warning("Resumed: %s essays were already scored.", f"{resumed:,}")
        return keys

    def _write_journal(self, journal: Journal, keys: Sequence[str]) -> Tally:
        twins = find_twins(b"".join(map(bytes.fromhex, journal.read(keys, "signatures"))))
        ids, rows, sentences = (
            chain.from_iterable(journal.read(keys, part)) for part in ("ids", "rows", "sentences")
        )
        names = list(ids)
        marked = (
            (Row._make(row) if twin < 0 else Row._make(row).duplicating(names[twin]), extras)
            for (row, extras), twin in zip(rows, twins, strict=True)
        )
        return self._write(marked, sentences)

    def _write(self, rows: Iterable[tuple[Row, Sequence[Cell]]], sentences: Rows) -> Tally:
        tally = Tally()

        def counted() -> Iterator[Sequence[Cell]]:
            for row, extras in rows:
                tally.add(row)
                yield (*row, *extras)

        if self.outputs.sentences:
            write_table(self.outputs.sentences, SENTENCE_COLUMNS, sentences)
        write_table(self.outputs.scores, self._layout.header, counted())
        if scores := self.outputs.scores:
            record = _record(self.engine) | {"finished": datetime.now(UTC).isoformat(), "essays": vars(tally)}
            with replace_file(scores.with_name(f"{scores.name}.run.json")) as temporary:
                temporary.write_text(json.dumps(record, indent=2, default=str) + "\n", encoding="utf-8")
        return tally

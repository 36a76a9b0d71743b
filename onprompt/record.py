"""A run's record: all that decided its rows, and neither a key nor an essay's text."""

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from indexes.errors import OnpromptError
from indexes.store.atomic import replace_file
from indexes.store.index import CACHES
from onprompt import __version__
from onprompt.results import Result, Tally
from onprompt.scorer import Scorer
from onprompt.settings import DEFAULT_MEASURE
from prf.expansion import VECTOR_METHODS
from scoring.encoder.files import file_digest
from scoring.task.parts import task_parts
from scoring.task.task import Task

SUFFIX = ".run.json"
_MOST_NAMED = 10


def _files_in(path: Path) -> Iterator[Path]:
    """Hidden files and records are no input, and come and go."""
    if not path.is_dir():
        yield path
        return
    for folder, names, files in os.walk(path):
        names[:] = sorted(name for name in names if not name.startswith("."))
        yield from (
            Path(folder, name) for name in sorted(files) if name[0] != "." and not name.endswith(SUFFIX)
        )


def _digest(path: Path) -> str | None:
    """None for a pipe, which can be read only once, and for a file that cannot be read at all."""
    with suppress(OSError):
        return file_digest(path) if path.is_file() else None
    return None


def digests(paths: Iterable[Path], skip: Sequence[Path] = ()) -> dict[str, str | None]:
    """The hash of each file, and of each file in each folder."""
    names, skipped = {path.name for path in skip}, {path.resolve() for path in skip}
    files = (file for path in paths for file in _files_in(path))
    return {
        file.as_posix(): _digest(file)
        for file in files
        if file.name not in names or file.resolve() not in skipped
    }


def _models(scorer: Scorer) -> dict[str, object]:
    settings, models = scorer.settings, dict[str, object]()
    if scorer.encoder:
        models["encoder"] = {"name": scorer.encoder.name, "revision": scorer.encoder.revision}
    if settings.check_task:
        from scoring.task.flan import REVISION

        models["judge"] = {"name": scorer.judge.name, "revision": None if settings.judge else REVISION}
    if settings.model:
        models["holistic model"] = sorted(map(str, digests([settings.model]).values()))
    if settings.sentence_measure != DEFAULT_MEASURE or settings.expansion.name in VECTOR_METHODS:
        trained = (
            each for each in scorer.index.store("").iterdir() if each.is_dir() and each.name not in CACHES
        )
        models["trained with the index"] = sorted(map(str, digests(trained).values()))
    return models


def describe(scorer: Scorer) -> dict[str, Any]:
    """All that decides a row besides its essay and task."""
    manifest = scorer.index.manifest
    return {
        "version": __version__,
        "index": {
            "location": scorer.index.location.resolve(),
            "id": manifest.id,
            "documents": manifest.documents,
        },
        "method": scorer.method,
        "settings": scorer.settings.as_json(),
        "models": _models(scorer),
        "known_texts": digests(scorer.settings.known_texts),
    }


class TaskNotes:
    """The tasks that a run meets, with the ids that they go by, and the thresholds that it applies."""

    def __init__(self) -> None:
        self._ids: dict[Task, dict[str, None]] = {}
        self.thresholds: set[float | None] = set()

    def noting(self, results: Iterable[Result]) -> Iterator[Result]:
        for result in results:
            if result.topic:
                self._ids.setdefault(result.topic.task, {})[result.row.prompt_id] = None
            yield result

    def as_json(self, with_parts: bool) -> dict[str, object]:
        thresholds = [each for each in self.thresholds if each is not None]
        tasks = [
            {
                "prompt_ids": list(filter(None, ids)),
                **asdict(task),
                "parts": task_parts(task) if with_parts else None,
            }
            for task, ids in self._ids.items()
        ]
        return {
            "tasks": tasks,
            "thresholds": {"lowest": min(thresholds, default=None), "highest": max(thresholds, default=None)},
        }


def write_record(scores: Path, facts: Mapping[str, object], tally: Tally, tables: Mapping[str, Path]) -> None:
    record = {
        **facts,
        "finished": datetime.now(UTC).isoformat(),
        "essays": {
            name: getattr(tally, name) for name in ("scored", "off_topic", "flagged", "unscored", "review")
        },
        "statuses": tally.statuses,
        "outputs": {role: {"file": path, "digest": _digest(path)} for role, path in tables.items()},
    }
    with replace_file(scores.with_name(scores.name + SUFFIX)) as temporary:
        temporary.write_text(json.dumps(record, indent=2, default=str) + "\n", encoding="utf-8")


def read_record(path: Path) -> dict[str, Any]:
    """A record, or the one beside a score table."""
    path = path if path.name.endswith(".json") else path.with_name(path.name + SUFFIX)
    try:
        record = dict(json.loads(path.read_bytes()))
    except FileNotFoundError:
        raise OnpromptError(f"There is no {path}. `score -o F` writes the record F{SUFFIX}.") from None
    except (ValueError, TypeError):
        raise OnpromptError(f"{path} is no record of a run, or is damaged.") from None
    if not record.get("command") or not record.keys() >= {
        "inputs",
        "outputs",
        "models",
        "index",
        "known_texts",
    }:
        raise OnpromptError(
            f"{path} does not list its command and inputs. Run `onprompt score` again for one that does."
        )
    return record


def changed_files(before: Mapping[str, str | None], now: Mapping[str, str | None]) -> list[str]:
    changes = [f"{name} is gone" for name, digest in before.items() if digest and not now.get(name)]
    changes += [f"{name} is new" for name in now if name not in before]
    changes += [
        f"{name} has changed" for name, digest in now.items() if digest and before.get(name, digest) != digest
    ]
    return changes[:_MOST_NAMED] + [f"and {len(changes) - _MOST_NAMED:,} more"] * (len(changes) > _MOST_NAMED)


def changed_tools(record: Mapping[str, Any], scorer: Scorer) -> list[str]:
    now = describe(scorer)
    changes = [
        f"the {name} is another"
        for name, model in record["models"].items()
        if now["models"].get(name) != model
    ]
    if now["index"]["id"] != record["index"]["id"]:
        changes.append(f"the index at {scorer.index.location} is another")
    return changes + changed_files(record["known_texts"], now["known_texts"])

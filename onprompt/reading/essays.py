"""Every essay in the files, folders, zips and tables that the user named."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, takewhile
from pathlib import Path

from indexes.errors import OnpromptError
from onprompt.essay import Essay
from onprompt.reading.checks import BAD_TABLE, FileProblem, checked_text
from onprompt.reading.documents import read_document
from onprompt.reading.files import disk_file, readable_name, walk
from onprompt.reading.platforms import submission
from onprompt.reading.tables.columns import Columns
from onprompt.reading.tables.essays import is_table, table_essays

_USUAL_COLUMNS = Columns()


@dataclass(frozen=True)
class _Request:
    columns: Columns
    prompt_ids: frozenset[str]
    prompt_id_by_folder: Mapping[str, str]
    skip: frozenset[Path]


def read_essays(
    paths: Sequence[Path],
    columns: Columns = _USUAL_COLUMNS,
    *,
    prompt_ids: Collection[str] = (),
    skip: Collection[Path] = (),
) -> Iterator[Essay]:
    """Stream essays in a stable order. A file or row that cannot be read is an essay with another status.

    A folder named after one of `prompt_ids` gives its essays that prompt. `skip` lists files that lie among
    the essays but are none. A missing path, an ambiguous table among `paths`, or finding no essays at all
    raises OnpromptError from this call, before anything is yielded.
    """
    for path in paths:
        require(path)
    by_folder = {name.casefold(): name for name in prompt_ids} | {name: name for name in prompt_ids}
    request = _Request(columns, frozenset(prompt_ids), by_folder, frozenset(path.resolve() for path in skip))
    distinct = {path.resolve(): path for path in paths}
    # A shell's * takes in the prompt file too, but one table may hold both the essays and the prompts.
    wanted = [path for real, path in distinct.items() if real not in request.skip] or list(distinct.values())
    for path in wanted:
        _check_table(path, request)
    essays = chain.from_iterable(
        _path_essays(path, prefix, request, alone=len(wanted) == 1)
        for path, prefix in zip(wanted, _prefixes(wanted, request), strict=True)
    )
    first = next(essays, None)
    if first is None:
        where = (
            ", ".join(readable_name(path.resolve().name) for path in wanted[:5]) or "an empty list of paths"
        )
        raise OnpromptError(
            f"No essays were found in {where}. Give documents, a folder or zip of them, or a table with "
            "an essay in each row. Hidden files and onprompt's own results are not read."
        )
    return _with_repeats_noted(chain([first], essays))


def require(path: Path) -> None:
    try:
        path.stat()
    except FileNotFoundError as error:
        raise OnpromptError(f"{path} does not exist. Check the path.") from error
    except OSError as error:
        raise OnpromptError(f"{path} cannot be opened ({error.strerror}). Check the path.") from error


def _check_table(path: Path, request: _Request) -> None:
    """A table that the user named stops the run if an option or an edit is needed to read it."""
    file = disk_file(path, readable_name(path.name))
    try:
        if path.is_file() and is_table(file, request.columns):
            next(table_essays(file, request.columns, request.prompt_ids, ""), None)
    except FileProblem as problem:
        if problem.status == BAD_TABLE:
            raise OnpromptError(f"{file.name}: {problem}") from problem


def _prefixes(paths: Sequence[Path], request: _Request) -> list[str]:
    """What to put before the ids from each path: nothing, unless two paths hold files of one name."""
    names = [file.name for path in paths for file in walk(path, request.skip)] if len(paths) > 1 else []
    if len(set(names)) == len(names):
        return [""] * len(paths)
    places = [Path(os.path.abspath(path)) for path in paths]  # noqa: PTH100 (a link keeps its own name)
    holders = [(p if p.is_dir() or p.suffix.lower() == ".zip" else p.parent).parts for p in places]
    shared = len(list(takewhile(lambda level: len(set(level)) == 1, zip(*holders, strict=False))))
    return ["".join(f"{readable_name(part)}/" for part in parts[max(shared, 1) :]) for parts in holders]


def _path_essays(path: Path, prefix: str, request: _Request, alone: bool) -> Iterator[Essay]:
    real = path.resolve()
    holder = readable_name((real if real.is_dir() or real.suffix.lower() == ".zip" else real.parent).name)
    for file in walk(path, request.skip):
        name, source = prefix + file.name, submission(file.name)
        known, nearest = _folder_prompt(holder, source.folders, request)
        try:
            if is_table(file, request.columns):
                row_prefix = "" if alone and file.name == path.name else f"{name} "
                for essay in table_essays(file, request.columns, request.prompt_ids, row_prefix):
                    in_folder = known and not (essay.prompt_id or essay.prompt)
                    yield replace(essay, prompt_id=known) if in_folder else essay
            elif document := read_document(file, source.kind):
                text, status, message = checked_text(document.text)
                yield Essay(
                    name, text, known or nearest, "", source.student, status, message or document.remark
                )
        except FileProblem as problem:
            yield Essay(name, "", known or nearest, "", source.student, problem.status, str(problem))


def _folder_prompt(holder: str, folders: Sequence[str], request: _Request) -> tuple[str, str]:
    """The prompt id that the nearest folder of such a name gives, and the nearest subfolder's name."""
    if not request.prompt_ids:
        return "", ""
    names = [name[:-4] if name.lower().endswith(".zip") else name for name in (holder, *folders)]
    ids = request.prompt_id_by_folder
    known = (ids.get(name) or ids.get(name.casefold()) for name in reversed(names))
    return next(filter(None, known), ""), names[-1] if folders else ""


def _with_repeats_noted(essays: Iterable[Essay]) -> Iterator[Essay]:
    # Eight bytes of hash an id, where a set of the ids themselves would take a hundred.
    buckets = [bytearray() for _ in range(1 << 14)]
    for essay in essays:
        code = hash(essay.essay_id)
        bucket, digest = buckets[code % len(buckets)], code.to_bytes(8, "little", signed=True)
        if digest in bucket:
            yield replace(
                essay, message=f"{essay.message} Duplicate id: an earlier essay has it too.".lstrip()
            )
        else:
            bucket += digest
            yield essay

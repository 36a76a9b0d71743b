"""Uploaded files, read as the command line reads them. They are on disk only while that takes."""

import re
import shutil
import tempfile
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from pathvalidate import sanitize_filename
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException

from indexes.errors import OnpromptError
from onprompt.batches import Tasks
from onprompt.essay import Essay
from onprompt.inputs import tasks_from
from onprompt.reading import read_essays, read_prompts
from onprompt.server import limits

_DEEPEST_FOLDER = 8
_LONGEST_NAME = 240
_COLUMN_OPTION = re.compile(r"--[a-z-]+-column")
_RENAME_COLUMNS = "This page has no such options: call the columns essay_id, text and prompt_id or prompt."


def _safe_parts(name: str) -> list[str]:
    """The client's name for a file, as a path that can only lead downwards."""
    parts = [part for part in re.split(r"[/\\]", name.replace("%22", '"')) if part.strip(". ")]
    # A long name keeps its end, which says what kind of file it is.
    ends = (part.encode("utf-8", "replace")[-_LONGEST_NAME:].decode("utf-8", "ignore") for part in parts)
    return [sanitize_filename(end, "_", platform="auto") for end in ends][-_DEEPEST_FOLDER:] or ["unnamed"]


def _save(upload: UploadFile, folder: Path) -> Path:
    wanted = path = folder.joinpath(*_safe_parts(upload.filename or ""))
    try:
        wanted.parent.mkdir(parents=True, exist_ok=True)
        numbers = count(2)
        while path.exists():
            path = wanted.with_stem(f"{wanted.stem} ({next(numbers)})")
        with path.open("xb") as file:
            shutil.copyfileobj(upload.file, file)
    except OSError as error:
        raise OnpromptError(
            f"{wanted.name} could not be taken in ({error.strerror}). Rename it, or send it in a zip."
        ) from error
    return path


def _within_limits(essays: Iterable[Essay]) -> list[Essay]:
    """A small zip can hold a great deal of text."""
    kept: list[Essay] = []
    characters = 0
    for essay in essays:
        kept.append(essay)
        characters += len(essay.text) + len(essay.prompt)
        if len(kept) > limits.UPLOAD_ESSAYS or characters > limits.UPLOAD_CHARACTERS:
            raise HTTPException(
                413,
                f"This page takes {limits.UPLOAD_ESSAYS:,} essays or {limits.UPLOAD_CHARACTERS:,} characters "
                "at a time. Send fewer, or use `onprompt score`.",
            )
    return kept


def _read(files: Sequence[UploadFile], table: UploadFile | None) -> tuple[list[Essay], dict[str, str] | None]:
    with tempfile.TemporaryDirectory(prefix="onprompt-upload-") as scratch:
        folder = Path(scratch, "the upload")
        saved = [_save(file, folder) for file in files]
        prompts, skip = None, []
        if table:
            path = _save(table, Path(scratch, "prompts"))
            prompts = read_prompts(path)
            skip = [
                each for each in saved if each.name == path.name and each.read_bytes() == path.read_bytes()
            ]
        # One file, zip or folder gives the ids that it gives on the command line. Several are as a folder.
        entries = list(folder.iterdir())
        essays = read_essays(entries if len(entries) == 1 else [folder], prompt_ids=prompts or (), skip=skip)
        return _within_limits(essays), prompts


def _for_this_page(essay: Essay) -> Essay:
    names_option = _COLUMN_OPTION.search(essay.message)
    return replace(essay, message=f"{essay.message} {_RENAME_COLUMNS}") if names_option else essay


def read_upload(
    files: Sequence[UploadFile], prompt: str, table: UploadFile | None
) -> tuple[list[Essay], Tasks]:
    """The essays, and the prompt that was pasted, else those of `table`, else those beside the essays."""
    if not files:
        raise OnpromptError("There are no essays yet. Choose some files, a folder or a zip.")
    if prompt and table:
        raise OnpromptError("There is both a prompt and a table of prompts. Remove one of them.")
    if len(prompt) > limits.PROMPT_CHARACTERS:
        raise OnpromptError(
            f"The prompt is over the limit of {limits.PROMPT_CHARACTERS:,} characters. Give only the task."
        )
    try:
        essays, prompts = _read(files, table)
    except OnpromptError as error:
        if _COLUMN_OPTION.search(str(error)):
            raise OnpromptError(f"{error} {_RENAME_COLUMNS}") from error
        raise
    if not (prompt or prompts or any(essay.prompt for essay in essays)):
        raise OnpromptError("The essays have no prompt. Paste the task that the writers were set.")
    return list(map(_for_this_page, essays)), tasks_from(prompt or None, prompts)

"""Essays and prompts in the forms that the Python API takes."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from indexes.errors import OnpromptError
from onprompt.batches import Tasks
from onprompt.essay import Essay
from onprompt.inputs import is_file_name, read_inputs
from onprompt.reading import Columns, essay_from_text
from scoring.task.task import Task

Location = str | os.PathLike[str]
# A file, folder, zip or table; several as Paths; texts; or texts by id.
Essays = Location | Mapping[str, str] | Iterable[str] | Iterable[Path]


def _essay(essay_id: object, text: Any) -> Essay:
    if not isinstance(text, str):
        import pandas as pd

        if pd.isna(text) is not True:
            raise OnpromptError(
                f"Essay {essay_id} is of type {type(text).__name__}. Give only texts, or a list of Paths."
            )
    return essay_from_text(str(essay_id), text if isinstance(text, str) else "")


def _prompt_table(
    prompt: str | None, prompts: Location | Mapping[str, str] | None
) -> Path | dict[str, str] | None:
    if not isinstance(prompt, str | None):
        raise OnpromptError(f"`prompt` is of type {type(prompt).__name__}. Give the prompt's text.")
    if prompts is None:
        return None
    if prompt is not None:
        raise OnpromptError("Give `prompt` or `prompts`, not both.")
    if isinstance(prompts, str | os.PathLike):
        return Path(prompts)
    by_id = {str(key): text for key, text in prompts.items()} if hasattr(prompts, "items") else {}
    if not by_id or not all(isinstance(text, str) for text in by_id.values()):
        raise OnpromptError("Give `prompts` as a table's path, or as a dict of prompts' texts by id.")
    return by_id


def read_arguments(
    essays: Essays, prompt: str | None, prompts: Location | Mapping[str, str] | None, columns: Columns
) -> tuple[Iterable[Essay], Tasks]:
    table = _prompt_table(prompt, prompts)
    if isinstance(essays, str) and (not essays or " " in essays) and not os.path.exists(essays):  # noqa: PTH110 (never raises)
        raise OnpromptError(f"{essays[:60]!r} is no file or folder. To score a text, put it in a list.")
    if isinstance(essays, str | os.PathLike):
        return read_inputs([Path(essays)], prompt, table, columns)
    if hasattr(essays, "columns"):
        raise OnpromptError('Give the DataFrame\'s column of texts, such as frame["text"].')
    if hasattr(essays, "items"):
        by_id = list(essays.items())
    else:
        items: list[Any] = list(essays)
        if items and all(isinstance(item, Path) or is_file_name(item) for item in items):
            if names := [item for item in items if isinstance(item, str)]:
                raise OnpromptError(
                    f"{names[0]!r} is a file's name, and a string is taken as an essay. Give Paths."
                )
            return read_inputs(items, prompt, table, columns)
        by_id = list(enumerate(items, start=1))
    if prompt is None:
        raise OnpromptError(
            "Texts carry no prompt ids. Give `prompt`, and score each prompt's texts in turn."
        )
    return [_essay(*pair) for pair in by_id], Task(prompt)

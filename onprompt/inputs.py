"""Essays together with their prompts."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path

from indexes.errors import OnpromptError
from onprompt.batches import Tasks
from onprompt.essay import Essay
from onprompt.reading import Columns, read_essays, read_prompts
from scoring.task.task import Task

# How many essays are searched for a prompt of their own, when none is given.
_LOOK_AHEAD = 1000


def is_file_name(text: object) -> bool:
    """Whether what was given as a text is the name of a file, such as "prompt.txt"."""
    return isinstance(text, str) and "." in text and os.path.isfile(text)  # noqa: PTH113 (never raises)


def tasks_from(prompt: str | None, prompts: Mapping[str, str] | None) -> Tasks:
    if prompt is not None:
        return Task(prompt)
    return None if prompts is None else {key: Task(text) for key, text in prompts.items()}


def read_inputs(
    paths: Sequence[Path],
    prompt: str | None,
    prompts: Path | Mapping[str, str] | None,
    columns: Columns,
    skip: Sequence[Path] = (),
) -> tuple[Iterator[Essay], Tasks]:
    """Read essays for one prompt, for prompts by id, or for the prompts in their own table."""
    if isinstance(prompts, Path):
        skip, prompts = [*skip, prompts], read_prompts(prompts, columns)
    essays = read_essays(paths, columns, prompt_ids=prompts or (), skip=skip)
    if prompt is None and prompts is None:
        first = list(islice(essays, _LOOK_AHEAD))
        if not any(essay.prompt for essay in first):
            raise OnpromptError(
                "The essays have no prompt. Give --prompt, --prompt-file or --prompts, "
                "or name their table's prompt column with --prompt-column."
            )
        essays = chain(first, essays)
    return essays, tasks_from(prompt, prompts)

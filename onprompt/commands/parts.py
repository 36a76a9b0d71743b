"""`onprompt parts`."""

from pathlib import Path
from typing import Annotated

import typer

from indexes.errors import OnpromptError
from onprompt.commands.app import JsonOption, app, print_json, print_table, say


@app.command()
def parts(
    prompt: Annotated[
        str | None, typer.Argument(metavar="PROMPT", help="The prompt's text, in quotes, or a file with it.")
    ] = None,
    prompt_file: Annotated[Path | None, typer.Option(metavar="F", help="A file with the prompt.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Show the parts of a prompt that --check-task would check."""
    from onprompt.inputs import is_file_name
    from onprompt.reading import read_prompt_file
    from scoring.task.parts import task_parts
    from scoring.task.task import Task

    if (prompt is None) == (prompt_file is None):
        raise OnpromptError("Give either the prompt's text or --prompt-file.")
    file = Path(prompt) if prompt and is_file_name(prompt) else prompt_file
    found = task_parts(Task(read_prompt_file(file) if file else prompt or ""))
    if as_json:
        print_json({"parts": found})
    elif found:
        print_table(("No.", "Part"), enumerate(found, 1))
    if not found:
        say("This prompt has no question, request or points. Give points of your own with --points-file.")

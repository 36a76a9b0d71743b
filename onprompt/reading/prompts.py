"""One prompt from a document, or many from a table."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from indexes.errors import OnpromptError
from onprompt.essay import OK
from onprompt.reading import checks
from onprompt.reading.checks import FileProblem
from onprompt.reading.documents import read_document
from onprompt.reading.essays import require
from onprompt.reading.files import File, disk_file, readable_name
from onprompt.reading.tables.columns import Columns, locate, prompt_roles
from onprompt.reading.tables.essays import TABLE_SUFFIXES, cell_text, fitted, open_table

_USUAL_COLUMNS = Columns()


@contextmanager
def _named_file(path: Path) -> Iterator[File]:
    """Nothing can be scored without its prompt, so here a problem with the file stops the run."""
    require(path)
    if path.is_dir():
        raise OnpromptError(f"{path} is a folder. Name the file that holds the prompt or prompts.")
    file = disk_file(path, readable_name(path.name))
    try:
        yield file
    except FileProblem as problem:
        raise OnpromptError(f"{file.name}: {problem}") from problem


def read_prompt_file(path: Path) -> str:
    """The text of a document, with each paragraph and list item on a line of its own."""
    with _named_file(path) as file:
        if file.suffix in TABLE_SUFFIXES:
            raise FileProblem(checks.UNSUPPORTED, "This is a table. Give a table of prompts to --prompts.")
        document = read_document(file)
        text, status, message = checks.checked_text(document.text if document else "")
        if status == checks.EMPTY:
            raise FileProblem(status, "The file holds no prompt. Type the prompt into it and save it.")
        if status != OK:
            raise FileProblem(status, message)
        return text.strip()


def read_prompts(path: Path, columns: Columns = _USUAL_COLUMNS) -> dict[str, str]:
    """The prompts of a table by their ids, in the table's order. A prompt's cell may be empty."""
    roles = prompt_roles(columns)
    prompts: dict[str, str] = {}
    with _named_file(path) as file:
        if file.suffix not in (*TABLE_SUFFIXES, ".txt", ""):
            fix = "Give a CSV, TSV, xlsx or JSON Lines table, or give one prompt to --prompt-file."
            raise FileProblem(checks.UNSUPPORTED, f"This is not a table. {fix}")
        with open_table(file, roles, preferred=("prompts", "prompt", columns.sheet or "")) as table:
            places = locate(table.header, roles) if table.header else {"id": 0, "text": 0}
            for number, cells, remark in fitted(table, places["text"], may_join=True):
                if not cells:
                    raise FileProblem(checks.BAD_ROW, f"Row {number} cannot be read. {remark}")
                if cells != table.header:
                    _add(prompts, number, cells[places["id"]].strip(), cells[places["text"]])
        if not any(prompts.values()):
            raise FileProblem(
                checks.EMPTY, "The table holds no prompts. It needs columns prompt_id and prompt."
            )
    return prompts


def _add(prompts: dict[str, str], number: int, prompt_id: str, cell: str) -> None:
    text, status, message = checks.checked_text(cell_text(cell.strip()))
    if status == checks.TOO_LONG:
        raise FileProblem(status, f"Row {number}: {message}")
    if not prompt_id and text:
        raise FileProblem(checks.BAD_ROW, f"The prompt in row {number} has no id. Give it one.")
    if prompt_id and prompts.setdefault(prompt_id, text) != text:
        fix = "Give each prompt an id of its own."
        raise FileProblem(
            checks.BAD_ROW, f"Row {number} gives the id {prompt_id!r} to a second prompt. {fix}"
        )

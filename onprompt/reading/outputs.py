"""Tell onprompt's own results from the user's files."""

from pathlib import Path

from onprompt.reading.checks import FileProblem
from onprompt.reading.files import disk_file
from onprompt.reading.tables.columns import Columns, essay_roles
from onprompt.reading.tables.opening import open_table
from onprompt.reading.tables.rows import is_own_output


def is_result_table(path: Path) -> bool:
    """Whether a file is a score or sentence table that onprompt wrote, or a table with nothing in it."""
    try:
        with open_table(disk_file(path, path.name), essay_roles(Columns())) as table:
            return not table.header or is_own_output(table.header)
    except FileProblem:
        return False

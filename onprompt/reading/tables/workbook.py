"""Excel workbooks, with cells as they are shown."""

import datetime
import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import IO, Any

import openpyxl

from onprompt.reading import checks
from onprompt.reading.checks import FileProblem
from onprompt.reading.files import open_zip
from onprompt.reading.tables.columns import Roles, key, known_keys
from onprompt.reading.tables.rows import Row, Table, is_blank, table_of

_KIND = "an xlsx workbook"
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-Fa-f])_")


@contextmanager
def _parsing() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # openpyxl fails on damaged files in ways that it does not list.
        raise checks.damaged(_KIND) from error


def read_workbook(stream: IO[bytes], roles: Roles, sheet: str | None, preferred: Collection[str]) -> Table:
    """The table on `sheet`, or on the one sheet whose header has the required roles.

    Where several have, the first of the `preferred` names among them settles it.
    """
    with open_zip(stream, _KIND) as archive:
        size = sum(info.file_size for info in archive.infolist())
    checks.check_size(size, checks.MAX_WORKBOOK_EXPANSION, "The workbook expands to")
    # Its warnings are about styles and extensions, which are not read.
    warnings.filterwarnings("ignore", module=r"openpyxl\.")
    with _parsing():
        sheets = openpyxl.load_workbook(stream, read_only=True, data_only=True, keep_links=False).worksheets
    chosen = [
        one for one in sheets if (key(one.title) == key(sheet) if sheet else one.sheet_state == "visible")
    ]
    if not chosen:
        found = ", ".join(repr(one.title) for one in sheets)
        raise FileProblem(
            checks.BAD_TABLE, f"There is no sheet {sheet!r}. Sheets found: {found}. Give one to --sheet."
        )
    ranked = {one.title: table_of(_rows(one), roles) for one in chosen}
    fitting = [title for title, (table, _) in ranked.items() if _fits(table, roles)]
    fitting = [title for name in preferred for title in fitting if key(title) == key(name)][:1] or fitting
    if len(fitting) > 1:
        found = " and ".join(map(repr, fitting))
        raise FileProblem(
            checks.BAD_TABLE, f"Sheets {found} could hold {roles['text'].what}. Choose one with --sheet."
        )
    return ranked[fitting[0] if fitting else max(ranked, key=lambda title: ranked[title][1])][0]


def _fits(table: Table, roles: Roles) -> bool:
    keys = set(map(key, table.header))
    return all(known_keys(role) & keys for role in roles.values() if role.required)


def _rows(sheet: Any) -> Iterator[Row]:
    # Some programs record a wrong extent, at which openpyxl would stop.
    sheet.reset_dimensions()
    with _parsing():
        for number, row in enumerate(sheet.iter_rows(), 1):
            cells = [_shown(cell) for cell in row]
            if not is_blank(cells):
                yield number, cells, ""


def _shown(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, str):
        return _ESCAPED_CONTROL.sub(lambda found: chr(int(found[1], 16)), value)
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and value == int(value):
        # A format of 000 shows 7 as 007.
        return str(int(value)).zfill(0 if cell.number_format.strip("0") else len(cell.number_format))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return f"{value:.15g}" if isinstance(value, float) else str(value)

"""Open a table of any format, and read its rows as essays."""

import io
import re
import zipfile
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from onprompt.essay import Essay
from onprompt.reading import checks
from onprompt.reading.checks import FileProblem
from onprompt.reading.encoding import decode
from onprompt.reading.files import File
from onprompt.reading.tables.columns import (
    Columns,
    Roles,
    essay_roles,
    for_essay_table,
    key,
    known_keys,
    locate,
    named_column,
)
from onprompt.reading.tables.delimited import read_delimited
from onprompt.reading.tables.json_lines import read_json_lines
from onprompt.reading.tables.rows import Row, Table, is_blank, is_own_output

_WORKBOOKS = (".xlsx", ".xlsm")
_JSON = (".jsonl", ".ndjson", ".json")
TABLE_SUFFIXES = (".csv", ".tsv", ".tab", *_WORKBOOKS, *_JSON)

_LABEL_WORDS = 4
_starts_as_html = re.compile(r"\s*<(?:p|div|h[1-6]|span|html|b|i|u|strong|em|ul|ol)[ >]").match
_LINE_BREAK_TAG = re.compile(r"<br ?/?>", re.IGNORECASE)


def is_table(file: File, columns: Columns) -> bool:
    """Excel and many corpora save tables as .txt, which a tab-separated header line gives away."""
    if file.suffix != ".txt":
        return file.suffix in TABLE_SUFFIXES
    with file.open() as stream:
        start = stream.read(2_000)
    if b"\t" not in start:
        return False
    header = decode(start).strip().splitlines()[:1]
    keys = {key(cell) for line in header for cell in line.split("\t")}
    roles = essay_roles(columns)
    named = [name for name, role in roles.items() if keys & known_keys(role)]
    return "text" in named and len(named) > 1


@contextmanager
def open_table(
    file: File, roles: Roles, sheet: str | None = None, preferred: Collection[str] = ()
) -> Iterator[Table]:
    """The table in a file. `sheet` is the sheet to read; `preferred` only chooses among those that fit."""
    with file.open() as stream:
        signature = stream.read(4)
        stream.seek(0)
        if signature == checks.OLD_OFFICE_SIGNATURE:
            if checks.is_encrypted_office(stream.read(checks.MAX_FILE_BYTES)):
                raise checks.locked()
            raise FileProblem(checks.UNSUPPORTED, "This is an old Excel file. Save the table as xlsx or CSV.")
        if signature == checks.ZIP_SIGNATURE or (signature and file.suffix in _WORKBOOKS):
            from onprompt.reading.tables.workbook import read_workbook

            # A workbook is read by seeking, which is slow inside a zip.
            seekable = io.BytesIO(file.read()) if isinstance(stream, zipfile.ZipExtFile) else stream
            yield read_workbook(seekable, roles, sheet, preferred)
        elif file.suffix in _JSON:
            yield read_json_lines(stream)
        else:
            yield read_delimited(stream, roles, file.suffix)


def cell_text(cell: str) -> str:
    """Learning platforms export the answers typed into their editors as HTML."""
    if "<" not in cell or len(cell) > checks.MAX_CHARACTERS:
        return cell
    if not (_starts_as_html(cell) and "</" in cell):
        return _LINE_BREAK_TAG.sub("\n", cell)
    from onprompt.reading.documents.webpage import markup_text

    return markup_text(cell)


def fitted(table: Table, text: int, may_join: bool) -> Iterator[Row]:
    """The rows, each at least as wide as the header; one whose columns cannot be told apart has no cells."""
    width, separator = len(table.header), table.separator
    for row in table.rows:
        number, cells, remark = row
        if len(cells) == width or not cells:
            yield row
        elif len(cells) < width:
            yield number, cells + [""] * (width - len(cells)), remark
        elif not separator or is_blank(cells[width:]):
            yield row
        elif may_join and text == width - 1:
            remark = "The row has more cells than the header: they were read as one text."
            yield number, [*cells[:text], f"{separator} ".join(cells[text:])], remark
        else:
            cause = f"The row has {len(cells)} cells and the header has {width}."
            yield number, [], f"{cause} Put quotes around text that holds {separator!r}."


def _is_label(cell: str) -> bool:
    """Beside a table of prompts, "Task 3" is an id that the table lacks, and no prompt of its own."""
    return len(cell.split(None, _LABEL_WORDS)) <= _LABEL_WORDS and not cell.endswith(("?", ".", "!"))


def table_essays(file: File, columns: Columns, prompt_ids: Collection[str], prefix: str) -> Iterator[Essay]:
    """An essay for each row. One with no id of its own is called `prefix` and its row number."""
    with open_table(file, essay_roles(columns), columns.sheet) as table:
        if not table.header or is_own_output(table.header):
            return
        roles = essay_roles(for_essay_table(columns, table.header) if prompt_ids else columns)
        places = locate(table.header, roles)
        kept = [
            (name, named_column(table.header, name, "--score-column or --keep-column"))
            for name in columns.keep
        ]
        # A column that the table lacks reads the empty cell that is added to every row.
        text_at, id_at, prompt_id_at, prompt_at, student_at = (places.get(name, -1) for name in roles)
        may_hold_ids = bool(prompt_ids) and prompt_id_at < 0 and not roles["prompt"].named
        for number, cells, remark in fitted(table, text_at, may_join=prompt_at < 0):
            if not cells:
                yield Essay(f"{prefix}row {number}", "", status=checks.BAD_ROW, message=remark, row=number)
                continue
            if cells == table.header:  # Repeated where tables were joined end to end.
                continue
            cells.append("")
            text, status, message = checks.checked_text(cell_text(cells[text_at]))
            prompt_id, prompt = cells[prompt_id_at].strip(), cells[prompt_at].strip()
            if may_hold_ids and (prompt in prompt_ids or _is_label(prompt)):
                prompt_id, prompt = prompt, ""
            yield Essay(
                cells[id_at].strip() or f"{prefix}row {number}",
                text,
                prompt_id,
                cell_text(prompt).replace("\r\n", "\n"),
                cells[student_at].strip(),
                status,
                message or remark,
                {name: cells[place] for name, place in kept},
                number,
            )

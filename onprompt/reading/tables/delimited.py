"""CSV and TSV, with any common separator. A stray quote spoils at most its own row."""

import csv
import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, islice
from typing import IO

from onprompt.reading import checks
from onprompt.reading.encoding import bounded_lines
from onprompt.reading.tables.columns import Roles
from onprompt.reading.tables.rows import HEADER_SEARCH_ROWS, Rank, Row, Table, find_header, is_blank

_SEPARATORS = ",\t;|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_opens_with_id = re.compile(r"[\w.-]*\d[\w.-]*\t").match
_MARKDOWN_FENCE = ["```"]
_STRAY_QUOTES = "The row has stray quotes: check that its text was read whole."


class _Lines:
    """A file's lines, of which those of the current row can be put back and read again."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self.waiting: deque[str] = deque()
        self.taken: list[str] = []
        self.count = 0

    def __iter__(self) -> "_Lines":
        return self

    def __next__(self) -> str:
        line = self.waiting.popleft() if self.waiting else next(self._lines)
        self.taken.append(line)
        self.count += 1
        return line

    def put_back(self, keep: int) -> None:
        self.waiting.extendleft(reversed(self.taken[keep:]))
        self.count -= len(self.taken) - keep
        del self.taken[keep:]


def read_delimited(binary: IO[bytes], roles: Roles, suffix: str) -> Table:
    csv.field_size_limit(max(csv.field_size_limit(), checks.MAX_FILE_BYTES))
    lines = bounded_lines(binary)
    first = list(islice(lines, 4 * HEADER_SEARCH_ROWS))
    separators = "\t" + _SEPARATORS if suffix == ".tsv" else _SEPARATORS
    if first and (hint := _EXCEL_HINT.fullmatch(first[0])):
        separators, first[0] = hint[1], "\n"
    found = [header for separator in separators if (header := _header(first, separator, roles))]
    if not found:
        return Table([], iter(()))
    _, separator, cells, end, number = max(found, key=lambda header: header[0])
    return Table(cells, _rows(_Lines(chain(first[end:], lines)), separator, len(cells), number), separator)


def _header(lines: list[str], separator: str, roles: Roles) -> tuple[Rank, str, list[str], int, int] | None:
    """The likeliest header with this separator: rank, separator, cells, last line and row number."""
    source = _Lines(line[:20_000] for line in lines)
    rows, ends = [], []
    for row in islice(_rows(source, separator, 0, 0), HEADER_SEARCH_ROWS):
        rows.append(row)
        ends.append(source.count)
    if not rows:
        return None
    place, rank = find_header([cells for _, cells, _ in rows], roles)
    return rank, separator, rows[place][1], ends[place], rows[place][0]


def _rows(lines: _Lines, separator: str, width: int, number: int) -> Iterator[Row]:
    """The rows that are not blank. `width` is the header's, or 0 while that is unknown."""
    # In hand-typed tables a space often comes between the separator and an opening quote.
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True)
    while True:
        number += 1
        remark = ""
        lines.taken.clear()
        try:
            cells = next(reader, None)
            if cells is None:
                return
            if separator == "\t" and len(lines.taken) > 1 and _are_rows(lines.taken, width):
                raise csv.Error("two stray quotes enclose several rows")
        except csv.Error:
            cells, remark = _repaired(lines, separator, width)
        if not is_blank(cells) and cells != _MARKDOWN_FENCE:
            yield number, cells, remark


def _starts_row(line: str, separator: str) -> bool:
    """Whether a line opens with a short cell. In prose, a space follows a comma and a tab indents."""
    cell, found, rest = line.partition(separator)
    return bool(found) and 0 < len(cell.strip()) <= 60 and not rest.startswith(" ")


def _are_rows(lines: list[str], width: int) -> bool:
    """Whether tab-separated lines that quotes join into one row are each a whole row."""
    filled = [line for line in lines if line.strip()]
    if len(filled) < 2 or any(line.count("\t") + 1 != width for line in filled):
        return False
    # One tab on each line may be chance, unless an id comes before it.
    return all(_opens_with_id(line) or (width > 2 and not line[0].isspace()) for line in filled)


def _repaired(lines: _Lines, separator: str, width: int) -> tuple[list[str], str]:
    """Read again a row that breaks the rules of quoting."""
    lines.put_back(keep=1)
    line = lines.taken[0]
    if separator == "\t" and line.count("\t") + 1 == width:
        # Corpora such as ASAP do not quote at all: their quotes are the writers' own.
        return [_unquoted(cell) for cell in line.rstrip("\r\n").split("\t")], ""
    cells, closed = _split_loosely(line, separator)
    if not closed and width and _starts_row(line, separator):
        for following in islice(lines, 1_000):
            if _starts_row(following, separator):
                lines.put_back(keep=len(lines.taken) - 1)
                break
        cells, closed = _split_loosely("".join(lines.taken), separator)
    return cells, _STRAY_QUOTES


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return cell[1:-1].replace('""', '"').replace('\\"', '"') if is_quoted else cell


def _split_loosely(record: str, separator: str) -> tuple[list[str], bool]:
    """Cells whose quotes close only at the end of a cell, and whether they all did close."""
    record = record.rstrip("\r\n")
    closing = re.compile(rf'(?<!\\)" *(?={re.escape(separator)}(?! [^"])|\Z)')
    cells, start, closed = [], 0, True
    while start <= len(record):
        is_open = record.startswith(('"', ' "'), start)
        if is_open and closed and (found := closing.search(record, record.index('"', start) + 1)):
            end = found.end()
            cells.append(_unquoted(record[start:end].strip(" ")))
        else:
            closed = closed and not is_open
            end = record.find(separator, start)
            end = len(record) if end < 0 else end
            cells.append(record[start:end])
        start = end + 1
    return cells, closed

"""Rows that break the rules of quoting, which would otherwise swallow the essays after them."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import chain, filterfalse, islice

_opens_with_id = re.compile(r"[\w.-]*\d[\w.-]*\t").match
_STRAY_QUOTES = "The row has stray quotes: check that its text was read whole."


class Lines:
    """A file's lines. Those of the current row are `taken`, and can be put back and read again."""

    def __init__(self, lines: Iterator[str]) -> None:
        self._lines = lines
        self._waiting: deque[str] = deque()
        self.taken: list[str] = []
        self.done = 0

    def __iter__(self) -> Iterator[str]:
        """An iterator does not see lines that are put back after it has started."""
        waiting = (self._waiting.popleft() for _ in range(len(self._waiting)))
        # `append` returns None, so every line is kept and passed on, without a call into Python.
        return filterfalse(self.taken.append, chain(waiting, self._lines))

    def next_row(self) -> None:
        self.done += len(self.taken)
        self.taken.clear()

    def put_back(self, keep: int) -> None:
        self._waiting.extendleft(reversed(self.taken[keep:]))
        del self.taken[keep:]


def starts_row(line: str, separator: str) -> bool:
    """Whether a line opens with a short cell. In prose, a space follows a comma and a tab indents."""
    cell, found, rest = line.partition(separator)
    return bool(found) and 0 < len(cell.strip()) <= 60 and not rest.startswith(" ")


def are_rows(lines: list[str], width: int) -> bool:
    """Whether tab-separated lines that quotes join into one row are each a whole row."""
    filled = [line for line in lines if line.strip()]
    if len(filled) < 2 or any(line.count("\t") + 1 != width for line in filled):
        return False
    # One tab on each line may be chance, unless an id comes before it.
    return all(_opens_with_id(line) or (width > 2 and not line[0].isspace()) for line in filled)


def repaired(lines: Lines, separator: str, width: int) -> tuple[list[str], str]:
    """Read again a row that breaks the rules of quoting."""
    lines.put_back(keep=1)
    line = lines.taken[0]
    if separator == "\t" and line.count("\t") + 1 == width:
        # Corpora such as ASAP do not quote at all: their quotes are the writers' own.
        return [_unquoted(cell) for cell in line.rstrip("\r\n").split("\t")], ""
    cells, closed = _split_loosely(line, separator)
    if not closed and width and starts_row(line, separator):
        for following in islice(lines, 1_000):
            if starts_row(following, separator):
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

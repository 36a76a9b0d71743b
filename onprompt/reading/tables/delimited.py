"""CSV and TSV, with any common separator. A stray quote or an oversize cell spoils at most its own row."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice
from typing import IO

from onprompt.reading import checks
from onprompt.reading.tables.columns import Roles
from onprompt.reading.tables.header import HEADER_SEARCH_ROWS, Rank, find_header, under_header
from onprompt.reading.tables.lines import OVERSIZE_LINES, bounded_lines
from onprompt.reading.tables.rows import OVERSIZE, Row, Table, is_blank
from onprompt.reading.tables.stray_quotes import Lines, are_rows, repaired, starts_row

_SEPARATORS = ",\t;|"
_EXCEL_HINT = re.compile(r'"?sep=(.)"?[,;\t]*\s*', re.IGNORECASE)
_MARKDOWN_FENCE = ["```"]


def read_delimited(binary: IO[bytes], roles: Roles, suffix: str) -> Table:
    """The separator is the one under which `csv` gives the best header.

    Sniffers count punctuation instead, and are misled by prose and by titles above the header.
    """
    csv.field_size_limit(max(csv.field_size_limit(), checks.MAX_FILE_BYTES))
    lines = bounded_lines(binary)
    first = list(islice(lines, 4 * HEADER_SEARCH_ROWS))
    separators = "\t,;|" if suffix == ".tsv" else _SEPARATORS
    if first and (hint := _EXCEL_HINT.fullmatch(first[0])):
        separators, first[0] = hint[1], "\n"
    present = [each for each in separators if any(each in line for line in first)] or separators[:1]
    found = [each for separator in present if (each := _header(first, separator, roles))]
    if not found:
        return Table([], iter(()))
    _, separator, header, end = max(found, key=lambda header: header[0])
    if header[2] == OVERSIZE:
        raise checks.FileProblem(checks.TOO_LARGE, OVERSIZE)
    rows = _rows(Lines(chain(first[end:], lines)), separator, len(header[1]), header[0])
    return replace(under_header(header, rows), separator=separator)


def _header(first: list[str], separator: str, roles: Roles) -> tuple[Rank, str, Row, int] | None:
    """The likeliest header with this separator: its rank, the separator, the row, and where its lines end."""
    lines = Lines(line[:20_000] for line in first)
    found = [
        (row, lines.done + len(lines.taken))
        for row in islice(_rows(lines, separator, 0, 0), HEADER_SEARCH_ROWS)
    ]
    if not found:
        return None
    place, rank = find_header([row[1] for row, _ in found], roles)
    return rank, separator, *found[place]


def _rows(lines: Lines, separator: str, width: int, number: int) -> Iterator[Row]:
    """The rows that are not blank. `width` is the header's, or 0 while that is unknown."""
    taken = lines.taken
    while True:
        try:
            # In hand-typed tables a space often comes between the separator and an opening quote.
            for cells in csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True):
                if separator == "\t" and len(taken) > 1 and are_rows(taken, width):
                    raise csv.Error("two stray quotes enclose several rows")
                number += 1
                if _has_oversize(taken):
                    yield number, [], OVERSIZE
                elif not is_blank(cells) and cells != _MARKDOWN_FENCE:
                    yield number, cells, ""
                lines.next_row()
            return
        except csv.Error as error:
            number += 1
            if "field limit" in str(error) and not any(starts_row(line, separator) for line in taken[1:1000]):
                _skip_cell(lines)
                yield number, [], OVERSIZE
            else:
                cells, remark = repaired(lines, separator, width)
                if _has_oversize(taken):
                    yield number, [], OVERSIZE
                elif not is_blank(cells):
                    yield number, cells, remark
            lines.next_row()


def _has_oversize(lines: list[str]) -> bool:
    return OVERSIZE_LINES[0] in lines or OVERSIZE_LINES[1] in lines


def _skip_cell(lines: Lines) -> None:
    """Go on to the line on which the open quote closes."""
    quotes, rest = sum(line.count('"') for line in lines.taken), iter(lines)
    while quotes % 2 and (line := next(rest, "")):
        quotes += line.count('"')
        lines.next_row()

"""JSON Lines, or a JSON list, with an object for each row."""

import json
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO

from onprompt.reading import checks
from onprompt.reading.tables.lines import OVERSIZE_LINES, bounded_lines
from onprompt.reading.tables.rows import OVERSIZE, Row, Table, sampled

HEADER_OBJECTS = 1_000

_NO_RECORD = ("```", "//", "#")
# Numbers stay as typed: an id of 1e5 is not 100000.0.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, parse_constant=lambda _: None, strict=False)


def _parsed(text: str) -> object:
    try:
        return _DECODER.decode(text.lstrip("\ufeff").rstrip(", \r\n"))
    except (ValueError, RecursionError):
        return None


def _records(lines: Iterator[str]) -> Iterator[tuple[int, object]]:
    numbered = (
        (number, line)
        for number, line in enumerate(lines, 1)
        if line.strip() and not line.startswith(_NO_RECORD)
    )
    for place, (number, line) in enumerate(numbered):
        if place == 0 and line.lstrip().startswith("["):
            yield from _listed(chain([line], lines))
        else:
            yield number, OVERSIZE if line in OVERSIZE_LINES else _parsed(line)


def _listed(lines: Iterable[str]) -> Iterator[tuple[int, object]]:
    parts, size = [], 0
    for line in lines:
        parts.append(line)
        size += checks.MAX_FILE_BYTES + 1 if line in OVERSIZE_LINES else len(line)
        checks.check_size(
            size, checks.MAX_FILE_BYTES, "Unlike JSON Lines, a JSON list is read whole, and it is"
        )
    records = _parsed("".join(parts))
    if isinstance(records, list) and len(records) == 1 and isinstance(records[0], list):
        records = records[0]  # Moodle wraps the list in another.
    return enumerate(records if isinstance(records, list) else [None], 1)


def _cell(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, list) and all(isinstance(item, str) for item in value):
        return "\n".join(value)
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _rows(records: Iterable[tuple[int, object]], header: list[str]) -> Iterator[Row]:
    for number, record in records:
        if not isinstance(record, dict):
            yield number, [], OVERSIZE if record is OVERSIZE else "The line is not a JSON object. Correct it."
        elif record:
            yield number, [_cell(record.get(name)) for name in header], ""


def read_json_lines(binary: IO[bytes]) -> Table:
    records = _records(bounded_lines(binary))
    first = list(islice(records, HEADER_OBJECTS))
    header = list({name: None for _, record in first if isinstance(record, dict) for name in record})
    if first and not header:
        if first[0][1] is OVERSIZE:
            raise checks.FileProblem(checks.TOO_LARGE, OVERSIZE)
        raise checks.damaged("JSON Lines with an object on each line")
    return sampled(header, _rows(chain(first, records), header))

"""What every table format is read into, and how its header is told from the titles above it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from onprompt.reading.columns import Roles, key, known_keys

HEADER_SEARCH_ROWS = 50

# A row's number in its file, its cells, and what was wrong with it. An unreadable row has no cells.
Row = tuple[int, list[str], str]

_OWN_HEADERS = (
    {"essay_id", "prompt_id", "status", "relevance", "off_topic"},
    {"essay_id", "prompt_id", "sentence_no", "sentence", "relevance"},
)


@dataclass(frozen=True)
class Table:
    """The rows below a header. `separator` is empty unless the table is delimited text."""

    header: list[str]
    rows: Iterator[Row]
    separator: str = ""


def is_own_output(header: Sequence[str]) -> bool:
    """Whether this is the header of a score table or sentence table that onprompt wrote."""
    return any(names.issubset(header) for names in _OWN_HEADERS)


def is_blank(cells: Iterable[str]) -> bool:
    return not any(map(str.strip, cells))


def find_header(rows: Sequence[list[str]], roles: Roles) -> tuple[int, tuple[int, int]]:
    """The place of the likeliest header among a table's first rows, and a rank to compare it with others by.

    The rank is the number of roles that the row names, then its number of cells.
    """
    known = [known_keys(role) for role in roles.values()]
    filled = [sum(1 for cell in cells if cell.strip()) for cells in rows]
    named = []
    for cells in rows:
        keys = {key(cell) for cell in cells if len(cell) < 500}
        named.append(sum(1 for names in known if names & keys))
    # A lone cell above wider rows is a title, even if it says "Essays".
    wider = sum(count > 1 for count in filled) > len(rows) / 2
    titles = [wider and count == 1 and len(cells) > 1 for count, cells in zip(filled, rows, strict=True)]
    place = max(
        range(len(rows)), key=lambda at: (named[at], not titles[at], not named[at] and filled[at] > 1)
    )
    return place, (named[place], filled[place])


def table_of(rows: Iterator[Row], roles: Roles) -> tuple[Table, tuple[int, int]]:
    """The table in some rows, none of them blank, and its header's rank."""
    first = list(islice(rows, HEADER_SEARCH_ROWS))
    if not first:
        return Table([], rows), (-1, 0)
    place, rank = find_header([cells for _, cells, _ in first], roles)
    return Table(first[place][1], chain(first[place + 1 :], rows)), rank

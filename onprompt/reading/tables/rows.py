"""What every table format is read into, and how its header is told from the titles above it."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from onprompt.reading.tables.columns import Roles, key, known_keys

HEADER_SEARCH_ROWS = 50

# A row's number in its file, its cells, and what was wrong with it. An unreadable row has no cells.
Row = tuple[int, list[str], str]
# How much a row looks like a header. The greater wins, among separators or among sheets.
Rank = tuple[int, ...]

_OWN_HEADERS = (
    {"essay_id", "prompt_id", "status", "relevance", "off_topic", "matched_terms"},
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


def find_header(rows: Sequence[list[str]], roles: Roles) -> tuple[int, Rank]:
    """The place of the likeliest header among a table's first rows, and its rank."""
    known = [(known_keys(role), role.required) for role in roles.values()]

    def rank(place: int) -> Rank:
        cells = rows[place]
        keys = {key(cell) for cell in cells if len(cell) < 500}
        named = [required for names, required in known if names & keys]
        # A lone cell is more likely a title, even if it says "Essays".
        has_columns = sum(1 for cell in cells if cell.strip()) > 1
        return len(named), has_columns, sum(named)

    place = max(range(len(rows)), key=rank)
    aligned = sum(len(cells) == len(rows[place]) for cells in rows[place:])
    return place, (*rank(place), aligned)


def table_of(rows: Iterator[Row], roles: Roles) -> tuple[Table, Rank]:
    """The table in some rows, none of them blank, and its header's rank."""
    first = list(islice(rows, HEADER_SEARCH_ROWS))
    if not first:
        return Table([], rows), ()
    place, rank = find_header([cells for _, cells, _ in first], roles)
    return Table(first[place][1], chain(first[place + 1 :], rows)), rank

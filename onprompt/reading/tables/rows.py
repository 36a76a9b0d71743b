"""What every table format is read into."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from onprompt.reading import checks

# A row's number in its file, its cells, and what was wrong with it. An unreadable row has no cells.
Row = tuple[int, list[str], str]

OVERSIZE = f"The row is over the limit of {checks.MAX_FILE_BYTES // checks.MB} MB. Split or remove it."

_SAMPLE_ROWS = 200
_SAMPLE_CHARACTERS = 1_000_000
_OWN_HEADERS = (
    {"essay_id", "prompt_id", "status", "relevance", "off_topic", "matched_terms"},
    {"essay_id", "prompt_id", "sentence_no", "sentence", "relevance"},
    {"essay_id", "prompt_id", "part_no", "part", "verdict"},
)


@dataclass(frozen=True)
class Table:
    """The rows below a header, which is in row `number`. `sample` has the cells of the first of them.

    `headings` are the header and any further rows that only describe the columns. `separator` is empty unless
    the table is delimited text, and `sheet` unless it is in a workbook.
    """

    header: list[str]
    rows: Iterator[Row]
    sample: Sequence[list[str]] = ()
    headings: Sequence[list[str]] = ()
    number: int = 0
    separator: str = ""
    sheet: str = ""
    sheets: tuple[str, ...] = ()

    def column(self, place: int) -> list[str]:
        """The sample's cells in a column, without the empty ones."""
        return [cell for cells in self.sample if place < len(cells) and (cell := cells[place].strip())]


def sampled(header: list[str], rows: Iterator[Row]) -> Table:
    first, size = [], 0
    for row in rows:
        first.append(row)
        size += sum(map(len, row[1]))
        if len(first) == _SAMPLE_ROWS or size > _SAMPLE_CHARACTERS:
            break
    return Table(header, chain(first, rows), [cells for _, cells, _ in first if cells])


def is_own_output(header: Sequence[str]) -> bool:
    """Whether this is the header of a table of scores, sentences or parts that onprompt wrote."""
    return any(names.issubset(header) for names in _OWN_HEADERS)


def is_blank(cells: Iterable[str]) -> bool:
    return not any(map(str.strip, cells))


def fitted(table: Table, text: int, may_join: bool) -> Iterator[Row]:
    """The rows, each at least as wide as the header; one whose columns cannot be told apart has no cells."""
    width, separator = len(table.header), table.separator
    for row in table.rows:
        number, cells, remark = row
        if cells in table.headings:  # Repeated where tables were joined end to end.
            continue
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

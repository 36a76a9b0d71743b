"""The lines of a table that is too large to read whole."""

import io
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from typing import IO

from onprompt.reading import checks
from onprompt.reading.encoding import encoding_of

# These take the place of a line that is over the limit. The second leaves a quote open or closed, as it did.
# No line that was read can equal either, as "\r" would have ended it.
OVERSIZE_LINES = ("?\r\r\n", '"\r\r\n')

_BLOCK_BYTES = 1 << 18
# Lines are read in batches, and a long line in pieces, which bounds the memory that a batch takes.
_BATCH_LINES = 256
_PIECE_CHARACTERS = 1 << 17


def _telling_block(binary: IO[bytes]) -> bytes:
    """The first block with more than ASCII in it, since a table may run for megabytes before an accent.

    chardet holds all that it examines, so its `max_bytes` cannot reach that far in a streamed table.
    """
    first = block = binary.read(_BLOCK_BYTES)
    while block and block.isascii():
        block = binary.read(_BLOCK_BYTES)
    # The block's last byte may be the only one to judge by.
    return block + binary.read(1024) if block else first


def _rejoined(batch: Iterator[str], later: Iterator[str]) -> Iterator[str]:
    """The lines that start in a batch of pieces."""
    for piece in batch:
        parts, size, quotes = [piece], len(piece), piece.count('"')
        while not piece.endswith(("\r", "\n")) and (piece := next(batch, "") or next(later, "")):
            size, quotes = size + len(piece), quotes + piece.count('"')
            if size <= checks.MAX_FILE_BYTES:
                parts.append(piece)
        yield "".join(parts) if size <= checks.MAX_FILE_BYTES else OVERSIZE_LINES[quotes % 2]


def _batches(binary: IO[bytes]) -> Iterator[Iterable[str]]:
    encoding = encoding_of(_telling_block(binary))
    binary.seek(0)
    with io.TextIOWrapper(binary, encoding, "replace", newline="") as stream:
        pieces = iter(partial(stream.readline, _PIECE_CHARACTERS), "")
        while batch := list(islice(pieces, _BATCH_LINES)):
            yield batch if max(map(len, batch)) < _PIECE_CHARACTERS else _rejoined(iter(batch), pieces)


def bounded_lines(binary: IO[bytes]) -> Iterator[str]:
    """The lines of a seekable binary file, with their ends untouched."""
    return chain.from_iterable(_batches(binary))

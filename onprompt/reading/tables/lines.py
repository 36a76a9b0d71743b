"""The lines of a table that is too large to read whole."""

import io
from collections.abc import Iterator
from functools import partial
from typing import IO

from onprompt.reading import checks
from onprompt.reading.encoding import encoding_of

# These take the place of a line that is over the limit. The second leaves a quote open or closed, as it did.
# No line that was read can equal either, as "\r" would have ended it.
OVERSIZE_LINES = ("?\r\r\n", '"\r\r\n')

_BLOCK_BYTES = 1 << 18


def _telling_block(binary: IO[bytes]) -> bytes:
    """The first block with more than ASCII in it, since a table may run for megabytes before an accent."""
    first = block = binary.read(_BLOCK_BYTES)
    while block and block.isascii():
        block = binary.read(_BLOCK_BYTES)
    # The block's last byte may be the only one to judge by.
    return block + binary.read(1024) if block else first


def bounded_lines(binary: IO[bytes]) -> Iterator[str]:
    """The lines of a seekable binary file, with their ends untouched."""
    encoding = encoding_of(_telling_block(binary))
    binary.seek(0)
    limit = checks.MAX_FILE_BYTES
    with io.TextIOWrapper(binary, encoding, "replace", newline="") as stream:
        for line in iter(partial(stream.readline, limit), ""):
            if len(line) < limit or line[-1] in "\r\n":
                yield line
                continue
            quotes = line.count('"')
            while line and line[-1] not in "\r\n":
                line = stream.readline(checks.MB)
                quotes += line.count('"')
            yield OVERSIZE_LINES[quotes % 2]

"""Decompress bzip2 on every core. On one core it would take longer than all the rest of a build.

A bzip2 file is a run of streams, and a stream is a run of independent blocks that start at any bit. Each
block is cut out, wrapped as a stream of its own, and handed to the standard library.
"""

import bz2
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import BinaryIO

_BLOCK, _END = 0x314159265359, 0x177245385090
_MARK_BITS, _CRC_BITS, _HEADER_BITS = 48, 32, 32
_WINDOW = 2_000_000


def _bits(data: bytes, start: int, end: int) -> int:
    return int.from_bytes(data[start // 8 : (end + 7) // 8]) >> (-end % 8) & ((1 << (end - start)) - 1)


def _marks(data: bytes) -> list[tuple[int, int]]:
    """Each mark in the data, as (its first bit, the mark), in order."""
    found = []
    for mark in (_BLOCK, _END):
        for shift in range(8):
            whole_bytes = (mark << (8 - shift)).to_bytes(7)[1:6]
            at = 0
            while (at := data.find(whole_bytes, at + 1)) > 0:
                bit = 8 * (at - 1) + shift
                if bit + _MARK_BITS <= 8 * len(data) and _bits(data, bit, bit + _MARK_BITS) == mark:
                    found.append((bit, mark))
    return sorted(found)


def _decompress_block(data: bytes, start: int, end: int) -> bytes:
    # The checksum of a stream of one block is that of the block.
    crc = _bits(data, start + _MARK_BITS, start + _MARK_BITS + _CRC_BITS)
    stream = (_bits(data, start, end) << _MARK_BITS | _END) << _CRC_BITS | crc
    size = end - start + _MARK_BITS + _CRC_BITS
    return bz2.decompress(b"BZh9" + (stream << (-size % 8)).to_bytes((size + 7) // 8))


def _blocks(file: BinaryIO) -> Iterator[tuple[int, bytes, int, int]]:
    """(the stream's place in the file, data, first bit, end bit) of each block. ValueError if one is amiss."""
    data, dropped, stream = b"", 0, 0
    expected = _HEADER_BITS
    while window := file.read(_WINDOW):
        data += window
        marks = [(bit, mark) for bit, mark in _marks(data) if bit >= expected]
        if (marks and marks[0][0] != expected) or len(data) > 3 * _WINDOW:
            raise ValueError("no block where one should start")
        for (bit, mark), (following, _) in zip(marks, [*marks[1:], (None, None)], strict=False):
            if bit != expected:
                raise ValueError("no block where one should start")
            if mark == _END:
                stream = dropped + (bit + _MARK_BITS + _CRC_BITS + 7) // 8
                expected = 8 * (stream - dropped) + _HEADER_BITS
            elif following is not None:
                yield stream, data, bit, following
                expected = following
        done = min(expected // 8, len(data))
        data, dropped, expected = data[done:], dropped + done, expected - 8 * done
    if stream != file.tell():
        raise ValueError("the last stream has no end")


def _in_parallel(file: BinaryIO, threads: int) -> Iterator[tuple[int, bytes]]:
    pending: deque[tuple[int, Future[bytes]]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for stream, *block in _blocks(file):
            pending.append((stream, pool.submit(_decompress_block, *block)))  # type: ignore[arg-type]
            if len(pending) > 2 * threads:
                stream, future = pending.popleft()
                yield stream, future.result()
        yield from ((stream, future.result()) for stream, future in pending)


def decompress(file: BinaryIO, threads: int) -> Iterator[bytes]:
    """The contents of a bzip2 file, in parts. Damage raises OSError or EOFError after all that precedes it."""
    current = given = 0
    try:
        for stream, part in _in_parallel(file, threads):
            current, given = stream, len(part) + (given if stream == current else 0)
            yield part
        return
    except (OSError, ValueError):
        # Either damage, or compressed data that happens to look like a mark. Reading in order tells which.
        file.seek(current)
    with bz2.open(file) as plain:
        plain.seek(given)
        while part := plain.read1(_WINDOW):
            yield part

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
_STEP = 16_384
_LONGEST_PART = 50_000_000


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
    """Each block, as its stream's place in the file, some data, and its first and end bits in that data."""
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
    if expected != 8 * (stream - dropped) + _HEADER_BITS:
        raise EOFError
    if stream != file.tell():
        raise ValueError("the file does not end with a stream")


def _in_parallel(file: BinaryIO, threads: int) -> Iterator[tuple[int, bytes]]:
    pending: deque[tuple[int, Future[bytes]]] = deque()
    cut_short = False
    with ThreadPoolExecutor(threads) as pool:
        try:
            for stream, data, start, end in _blocks(file):
                pending.append((stream, pool.submit(_decompress_block, data, start, end)))
                if len(pending) > 2 * threads:
                    stream, future = pending.popleft()
                    yield stream, future.result()
        except EOFError:
            cut_short = True
        yield from ((stream, future.result()) for stream, future in pending)
    if cut_short:
        raise EOFError


def _in_order(file: BinaryIO) -> Iterator[bytes]:
    """Unlike `bz2.open`, this does not take a damaged stream for the end of the file."""
    data = file.read(_STEP)
    while data.strip(b"\0"):
        stream = bz2.BZ2Decompressor()
        while not stream.eof:
            if stream.needs_input and not (data := data or file.read(_STEP)):
                raise EOFError
            part, data = stream.decompress(data, _LONGEST_PART), b""
            if part:
                yield part
        data = stream.unused_data + file.read(max(0, _STEP - len(stream.unused_data)))
    if any(rest.strip(b"\0") for rest in iter(lambda: file.read(_STEP), b"")):
        raise OSError("a stream is missing")


def decompress(file: BinaryIO, threads: int) -> Iterator[bytes]:
    """A bzip2 file's contents, in parts. Damage raises OSError or EOFError, after all that precedes it."""
    current = given = 0
    if threads > 1:
        try:
            for stream, part in _in_parallel(file, threads):
                current, given = stream, len(part) + (given if stream == current else 0)
                yield part
            return
        except (OSError, ValueError):
            # Damage, or compressed data that happens to look like a mark. Reading in order tells which.
            file.seek(current)
    for part in _in_order(file):
        if len(part) > given:
            yield part[given:]
        given = max(0, given - len(part))

"""A file's contents as a stream of bytes, whatever it was compressed with."""

import codecs
import gzip
import lzma
import re
import zlib
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import BinaryIO

from indexes.sources import bzip2
from indexes.sources.records import DamagedSourceError

_PART = 1 << 20
# Without a limit, a file that has lost its separators would be read into memory whole.
_LONGEST_RECORD = 200_000_000
_BZIP2 = re.compile(rb"BZh[1-9]")
_GZIP, _XZ = b"\x1f\x8b", b"\xfd7zXZ"


def _magic(file: BinaryIO) -> bytes:
    magic = file.read(8)
    file.seek(0)
    return magic


def is_compressed(file: BinaryIO) -> bool:
    file.seek(0)
    return bool(_BZIP2.match(magic := _magic(file))) or magic.startswith((_GZIP, _XZ))


def _decompressed(file: BinaryIO, threads: int) -> Iterator[bytes]:
    magic = _magic(file)
    if _BZIP2.match(magic):
        yield from bzip2.decompress(file, threads)
    elif is_compressed(file):
        codec = gzip if magic.startswith(_GZIP) else lzma
        with codec.open(file) as plain:
            yield from iter(lambda: plain.read1(_PART), b"")
    else:
        yield from iter(lambda: file.read(_PART), b"")


def contents(file: BinaryIO, threads: int = 1) -> Iterator[bytes]:
    """A file in parts: decompressed, without a byte order mark, and in UTF-8 if it was in UTF-16."""
    try:
        parts = _decompressed(file, threads)
        first = next(parts, b"")
        if first.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            yield from map(str.encode, codecs.iterdecode(chain([first], parts), "utf-16", "replace"))
        else:
            yield first.removeprefix(codecs.BOM_UTF8)
            yield from parts
    except EOFError as error:
        raise DamagedSourceError("it is cut short") from error
    except (OSError, zlib.error, lzma.LZMAError) as error:
        raise DamagedSourceError(f"it is corrupt ({error})") from error


def split(parts: Iterable[bytes], separator: bytes) -> Iterator[tuple[bytes, bool]]:
    """What lies between separators, and whether a separator ended it. That is false of the last only."""
    rest = b""
    for part in parts:
        *whole, rest = (rest + part).split(separator)
        for piece in whole:
            yield piece, True
        if len(rest) > _LONGEST_RECORD:
            raise DamagedSourceError(f"a record runs on for more than {_LONGEST_RECORD // 10**6} MB")
    yield rest, False

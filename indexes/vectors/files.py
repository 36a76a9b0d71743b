"""Pretrained vectors: word2vec text (fastText's .vec too), word2vec binary and GloVe, plain or gzipped."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterable, Iterator
from io import BufferedIOBase
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexes.errors import OnpromptError

Entry = tuple[str, NDArray[np.float32]]

_HEADER = re.compile(rb"\s*(\d{1,12})\s+(\d{1,5})\s*")
_NOT_IN_NUMBERS = re.compile(rb"[^\t\n\r -~]")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_CHUNK = 1 << 20
_FORMATS = "Give vectors in word2vec format (text or binary) or GloVe format."
_OTHER_FORMATS = {
    b"PK\x03\x04": "is a zip archive. Unpack it, and give one of its vector files.",
    b"\xba\x16\x4f\x2f": "is a fastText model. Give the .vec file that comes with it.",
    b"\x80": "is a saved Python object. Export it with gensim's save_word2vec_format.",
    codecs.BOM_UTF16_LE: "is in UTF-16. Save it as UTF-8.",
    codecs.BOM_UTF16_BE: "is in UTF-16. Save it as UTF-8.",
}


class _Malformed(Exception):
    """What is wrong and where, without the file's name."""


def stack(entries: Iterable[Entry]) -> tuple[list[str], NDArray[np.float32]]:
    """Gather entries into one matrix, without holding them twice."""
    words, rows = [], bytearray()
    for word, vector in entries:
        words.append(word)
        rows += vector.tobytes()
    return words, np.frombuffer(rows, np.float32).reshape(len(words), -1 if words else 0)


def read_entries(path: Path | str) -> Iterator[Entry]:
    """Each word of a file with its vector. The format is recognised by content."""
    try:
        with Path(path).open("rb") as file:
            yield from _entries(gzip.GzipFile(fileobj=file) if file.peek(2)[:2] == b"\x1f\x8b" else file)
    except _Malformed as error:
        raise OnpromptError(f"{path}{error}") from None
    except (EOFError, zlib.error, gzip.BadGzipFile) as error:
        raise OnpromptError(f"{path} is damaged or cut short ({error}). Download it again.") from None
    except OSError as error:
        raise OnpromptError(f"Cannot read {path}: {error.strerror}. {_FORMATS}") from None


def _entries(file: BufferedIOBase) -> Iterator[Entry]:
    number, first = 1, file.readline(_CHUNK).removeprefix(codecs.BOM_UTF8)
    for magic, advice in _OTHER_FORMATS.items():
        if first.startswith(magic):
            raise _Malformed(f" {advice}")
    while first.isspace():
        number, first = number + 1, file.readline(_CHUNK)
    if not first:
        raise _Malformed(f" is empty. {_FORMATS}")
    header = _HEADER.fullmatch(first)
    if not header:
        dimensions = len(first.split()) - 1
        if dimensions < 2:
            raise _Malformed(f", line {number}: expected a word and its numbers. {_FORMATS}")
        yield from _text_entries(enumerate(chain([first], file), number), dimensions)
        return

    promised, dimensions = map(int, header.groups())
    if not promised or not dimensions:
        raise _Malformed(f", line {number}: the header announces no vectors. {_FORMATS}")
    start = file.read(_CHUNK) + file.readline(_CHUNK)
    if _is_binary(start, dimensions):
        entries = _binary_entries(start, file, dimensions)
    else:
        entries = _text_entries(enumerate(chain(start.splitlines(), file), number + 1), dimensions)
    found = 0
    for entry in entries:
        found += 1
        yield entry
    if found != promised:
        raise _Malformed(
            f", line {number}: the header announces {promised:,} vectors, but there are {found:,}. "
            "Download the file again, or correct the header."
        )


def _is_binary(start: bytes, dimensions: int) -> bool:
    """Do raw floats follow the first word? A float's bytes can be anything, newlines and digits included."""
    numbers = start.partition(b" ")[2]
    first_line = numbers.partition(b"\n")[0][: 4 * dimensions]
    return bool(_CONTROL.search(numbers[: 4 * dimensions]) or _NOT_IN_NUMBERS.search(first_line))


def _text_entries(lines: Iterable[tuple[int, bytes]], dimensions: int) -> Iterator[Entry]:
    for number, line in lines:
        fields = line.split()
        if not fields:
            continue
        # A few words in the large GloVe files have spaces in them, such as ". . .".
        word, values = fields[:-dimensions], fields[-dimensions:]
        if not word or (len(word) > 1 and _is_number(word[-1])):
            raise _Malformed(
                f", line {number}: expected a word and {dimensions} numbers, but found "
                f"{len(fields) - 1}. Correct or remove that line."
            )
        try:
            with np.errstate(over="ignore"):
                vector = np.array(values, np.float32)
        except ValueError:
            wrong = next((value for value in values if not _is_number(value)), line)
            shown = wrong[:30].decode("utf-8", "replace")
            raise _Malformed(f", line {number}: {shown!r} is not a number. {_FORMATS}") from None
        yield _entry(b" ".join(word), vector, f"line {number}")


def _binary_entries(data: bytes, file: BufferedIOBase, dimensions: int) -> Iterator[Entry]:
    number, position = 1, 0
    while True:
        space = data.find(b" ", position)
        end = space + 1 + 4 * dimensions
        if space >= 0 and end <= len(data):
            vector = np.frombuffer(data[space + 1 : end], "<f4")
            yield _entry(data[position:space].lstrip(b"\n"), vector, f"vector {number}")
            number, position = number + 1, end
        elif more := file.read(_CHUNK):
            data, position = data[position:] + more, 0
        elif data[position:].strip():
            raise _Malformed(f", vector {number}: the file is cut short. Download it again.")
        else:
            return


def _entry(word: bytes, vector: NDArray[np.float32], place: str) -> Entry:
    if not np.isfinite(vector).all():
        raise _Malformed(f", {place}: a value is infinite or not a number. Correct or remove that vector.")
    # The original word2vec cuts long words in the middle of a character.
    return word.decode("utf-8", "replace"), vector


def _is_number(field: bytes) -> bool:
    try:
        float(field)
    except ValueError:
        return False
    return True

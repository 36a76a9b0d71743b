"""Bytes to text, for files that do not say how they are encoded."""

import codecs
import io
import re
from collections.abc import Iterator
from typing import IO

from onprompt.reading.checks import MAX_FILE_BYTES, check_size, damaged

SAMPLE_BYTES = 1 << 18

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# General detectors guess wildly from the handful of non-ASCII bytes in an English essay. Instead, each
# likely encoding is tried, and the one that leaves the fewest characters out of place in English wins.
_LEGACY = ("cp1252", "mac_roman", "gb18030", "cp932", "cp850")
_IN_PLACE = re.compile(
    r"""(?<=[A-Za-z])[ß-öø-ÿœšž]++ | (?<!\w)[À-ÖØ-Þß-öø-ÿŒŠŽ](?=[a-z]) | (?<=[A-Z]{2})[À-ÖØ-Þ](?![a-z])
    | \bà\b | (?<![^\W\d])[«„¿¡£€§•©] | [»°²³½¼¾®™](?![^\W\d])
    | [£€](?=\d) | [‘’“”´–—…\u00a0\u00ad，。；：！？（）\u3000]""",
    re.VERBOSE,
)
_NON_ASCII = re.compile(r"[^\x00-\x7f]")
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    """Tables pasted together from several sources mix UTF-8 with cp1252."""
    if not isinstance(error, UnicodeDecodeError):
        raise error
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("onprompt-cp1252", _as_windows)


def _out_of_place(sample: bytes, encoding: str) -> int:
    return len(_NON_ASCII.findall(_IN_PLACE.sub("", sample.decode(encoding, "replace"))))


def detect(sample: bytes) -> str:
    """The encoding of a file that starts with `sample`."""
    for mark, encoding in _MARKS:
        if sample.startswith(mark):
            return encoding
    if b"\0" in sample:
        even, odd = sample[::2].count(0), sample[1::2].count(0)
        if max(even, odd) > len(sample) / 4 > 10 * min(even, odd):
            return "utf-16-be" if even > odd else "utf-16-le"
    as_utf8 = codecs.getincrementaldecoder("utf-8")("replace").decode(sample)
    invalid = as_utf8.count("\ufffd") - sample.count("\ufffd".encode())
    if not invalid or "’" in as_utf8 or len(_NON_ASCII.findall(as_utf8)) >= 2 * invalid:
        return "utf-8"
    # Windows is by far the likeliest, so another encoding has to do more than twice as well.
    return min(_LEGACY, key=lambda name: _out_of_place(sample, name) * (1 if name == "cp1252" else 2))


def _errors(encoding: str) -> str:
    return "onprompt-cp1252" if encoding.startswith("utf-8") else "replace"


def _refuse_binary(start: str) -> None:
    if len(_CONTROLS.findall(start[:4000])) > 2 + len(start[:4000]) / 50:
        raise damaged("text")


def decode(data: bytes) -> str:
    """Any bytes as text."""
    encoding = detect(data[:SAMPLE_BYTES])
    return data.decode(encoding, _errors(encoding))


def file_text(data: bytes) -> str:
    """The text of a whole file, unless it is binary."""
    text = decode(data)
    _refuse_binary(text.rstrip("\0") or text)
    return text.lstrip("\ufeff").rstrip("\0\x1a")


def bounded_lines(binary: IO[bytes]) -> Iterator[str]:
    """The lines of a seekable binary file, with their ends untouched."""
    sample = binary.read(SAMPLE_BYTES)
    encoding = detect(sample)
    _refuse_binary(sample[:16_000].decode(encoding, _errors(encoding)))
    binary.seek(0)
    with io.TextIOWrapper(binary, encoding, _errors(encoding), newline="") as stream:
        while line := stream.readline(MAX_FILE_BYTES + 1):
            check_size(len(line), MAX_FILE_BYTES, "A line of the table is")
            yield line

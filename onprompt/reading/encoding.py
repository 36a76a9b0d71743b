"""Bytes to text, for files that do not say how they are encoded."""

from collections.abc import Sequence

from onprompt.reading.checks import damaged

_UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# An English essay has few bytes to judge by, so chardet chooses only among the encodings that are likely.
FOR_TEXT = (*_UNICODE, "cp1252", "latin-1", "mac_roman", "cp850", "gb18030", "cp932")
FOR_NAMES_IN_ZIPS = ("ascii", "utf-8", "cp437", "cp850", "cp866", "gb18030", "big5", "cp932", "cp949")
CONTROL_BYTES = bytes(range(32))
# Terminals and word processors put these in text. chardet takes a short text with one for binary, and has
# no option against that.
_IN_TEXT = b"\x01\x02\x05\x07\x08\x0e\x0f\x13\x14\x15\x18\x19\x1a\x1b\x1c\x1d\x1e\x1f"
_AS_SPACES = bytes.maketrans(_IN_TEXT, b" " * len(_IN_TEXT))


def encoding_of(data: bytes, among: Sequence[str] | None = FOR_TEXT) -> str:
    """Raises a FileProblem if the bytes are not text."""
    import chardet

    found = chardet.detect(
        data.translate(_AS_SPACES), max_bytes=len(data) + 1, include_encodings=among, prefer_superset=True
    )
    if not found["encoding"]:
        raise damaged("text")
    return found["encoding"]


def decode(data: bytes, among: Sequence[str] | None = FOR_TEXT) -> str:
    return data.decode(encoding_of(data, among), "replace").lstrip("\ufeff").rstrip("\x1a")


def decode_name(name: bytes) -> str:
    """A file's name may hold control characters, which would make it pass for binary."""
    return name.decode(encoding_of(name.translate(None, CONTROL_BYTES)), "replace")

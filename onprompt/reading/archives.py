"""Zips, whether they are archives of essays or the containers of documents and workbooks."""

import struct
import unicodedata
import zipfile
import zlib
from typing import IO

from onprompt.reading import checks
from onprompt.reading.checks import FileProblem
from onprompt.reading.encoding import CONTROL_BYTES, FOR_NAMES_IN_ZIPS, encoding_of

# zipfile reports damage in all of these ways.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)

_UTF8_FLAG = 0x800
_UNICODE_PATH_FIELD = 0x7075


def open_zip(stream: IO[bytes], kind: str) -> zipfile.ZipFile:
    stream.seek(0)
    starts_as_zip = stream.read(4) == checks.ZIP_SIGNATURE
    cut_off = FileProblem(checks.CORRUPT, "The file is cut off: its end is missing. Download it again.")
    try:
        archive = zipfile.ZipFile(stream)
    except (*ZIP_ERRORS, ValueError, OSError) as error:
        raise cut_off if starts_as_zip else checks.damaged(kind) from error
    # A zip's list of contents is at its end. If that is gone, zipfile finds the list of a docx inside it.
    if starts_as_zip and min((info.header_offset for info in archive.infolist()), default=0) > 0:
        raise cut_off
    return archive


def _stored_name(info: zipfile.ZipInfo) -> bytes:
    """zipfile reads a name that is not flagged as UTF-8 in code page 437, which loses nothing."""
    return info.orig_filename.encode("cp437")


def _unicode_name(info: zipfile.ZipInfo) -> str:
    """The name, if the zip says what it is in Unicode."""
    if info.flag_bits & _UTF8_FLAG:
        return info.filename
    extra = info.extra
    while len(extra) >= 4:
        kind, size = struct.unpack_from("<HH", extra)
        field, extra = extra[4 : 4 + size], extra[4 + size :]
        # The field is stale if the file was renamed by a program that does not know it.
        if kind == _UNICODE_PATH_FIELD and field[1:5] == struct.pack("<I", zlib.crc32(_stored_name(info))):
            return field[5:].decode("utf-8", "replace")
    return ""


def named_files(archive: zipfile.ZipFile) -> list[tuple[str, zipfile.ZipInfo]]:
    """The files, each with a path that leads only downwards. Many zips use their maker's code page."""
    named = [(_unicode_name(info), info) for info in archive.infolist()]
    stored = b" ".join(_stored_name(info) for name, info in named if not name)
    encoding = encoding_of(stored.translate(None, CONTROL_BYTES), FOR_NAMES_IN_ZIPS)
    files = []
    for known, info in named:
        name = known or _stored_name(info).decode(encoding, "replace")
        parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
        if parts[-1]:
            files.append(("/".join(part for part in parts if part not in ("", ".", "..")), info))
    return files


def open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.flag_bits & 1:
        raise FileProblem(checks.ENCRYPTED, "The zip is protected by a password. Unpack it first.")
    # zipfile cannot bound how much memory the other methods take.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise FileProblem(checks.UNSUPPORTED, "The zip uses an unusual kind of compression. Unpack it first.")
    try:
        return archive.open(info)
    except ValueError as error:
        raise checks.damaged("a zip") from error


def read_member(archive: zipfile.ZipFile, name: str) -> bytes:
    """One part of a docx or odt file."""
    info = archive.getinfo(name)
    checks.check_size(info.file_size, checks.MAX_DOCUMENT_EXPANSION, "The document expands to")
    with open_member(archive, info) as stream:
        return stream.read(info.file_size)

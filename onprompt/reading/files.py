"""The files in folders and zips, in a stable order. Archives are read in memory and never extracted."""

import io
import os
import re
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO

from onprompt.reading import checks
from onprompt.reading.checks import FileProblem
from onprompt.reading.encoding import decode

# zipfile reports damage in all of these ways.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)

_LITTER = re.compile(
    r"\..*|~\$.*|.*~|~.*\.tmp|.*\.run\.json|.*:zone\.identifier|__macosx|__pycache__|icon\r"
    r"|(eh)?thumbs\.db|desktop\.ini|\$recycle\.bin|system volume information",
    re.IGNORECASE | re.DOTALL,
)
_DIGITS = re.compile(r"([0-9]+)")


@dataclass(frozen=True)
class File:
    """A file on disk or in a zip. `name` is its path below what the user named, with forward slashes.

    A file, folder or zip that could not even be listed is a File with a `problem`.
    """

    name: str
    size: int
    opener: Callable[[], IO[bytes]]
    problem: FileProblem | None = None

    @property
    def suffix(self) -> str:
        _, dot, ending = self.name.rpartition("/")[2].rpartition(".")
        # "J. Smith essay" has no extension.
        return dot + ending.lower().strip() if dot and " " not in ending.rstrip() else ""

    @contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The file's bytes. A failure to open or read them is raised as a FileProblem."""
        if self.problem:
            raise self.problem
        try:
            with self.opener() as stream:
                yield stream
        except ZIP_ERRORS as error:
            raise checks.damaged("stored in a usual way") from error
        except OSError as error:
            raise _unreadable(error) from error

    def read(self) -> bytes:
        checks.check_size(self.size, checks.MAX_FILE_BYTES)
        with self.open() as stream:
            # An unbounded read would inflate all of a member that understates its size.
            return stream.read(self.size + 1)


@dataclass
class _Allowance:
    """What a zip and the zips inside it may still expand to."""

    size: int
    files: int


def _unreadable(error: OSError) -> FileProblem:
    cause = error.strerror or "input error"
    return FileProblem(
        checks.UNREADABLE, f"It cannot be opened ({cause}). Check that it is there and readable."
    )


def _failed(name: str, problem: FileProblem) -> File:
    return File(name, 0, io.BytesIO, problem)


def readable_name(name: str) -> str:
    """A file name as valid text, spelled the same on every system."""
    return name if name.isascii() else unicodedata.normalize("NFC", decode(os.fsencode(name)))


def _natural(name: str) -> tuple[list[str], str]:
    """Sort essay2 before essay10."""
    return [_DIGITS.sub(lambda run: run[0].zfill(20), part) for part in name.casefold().split("/")], name


def disk_file(path: Path, name: str) -> File:
    try:
        size = path.stat().st_size
    except OSError as error:
        return _failed(name, _unreadable(error))
    if not path.is_file():
        return _failed(
            name, FileProblem(checks.UNSUPPORTED, "It is not an ordinary file. Save the text as one.")
        )
    return File(name, size, lambda: path.open("rb", buffering=checks.MB))


def walk(path: Path, skip: Collection[Path] = ()) -> Iterator[File]:
    """Every file that a folder, zip or file stands for, but for litter and the resolved paths in `skip`."""
    if path.is_dir():
        return _folder(path, "", skip, (path.resolve(),))
    return _unpacked(disk_file(path, readable_name(path.name)), "")


def _is_page_assets(name: str, siblings: Collection[str]) -> bool:
    """Browsers and Word save a page's pictures and styles in a folder beside it."""
    stem = re.sub(r"(_files|\.fld)$", "", name)
    return stem != name and (f"{stem}.html" in siblings or f"{stem}.htm" in siblings)


def _folder(folder: Path, prefix: str, skip: Collection[Path], above: tuple[Path, ...]) -> Iterator[File]:
    try:
        names = {path.name for path in folder.iterdir()}
    except OSError as error:
        yield _failed(prefix.rstrip("/") or readable_name(folder.name), _unreadable(error))
        return
    for entry in sorted(names, key=_natural):
        if _LITTER.fullmatch(entry) or _is_page_assets(entry, names):
            continue
        path, name = folder / entry, prefix + readable_name(entry)
        real = Path(os.path.realpath(path)) if os.path.islink(path) else above[-1] / entry  # noqa: PTH114
        if real in skip or real in above:
            continue
        if os.path.isdir(path):  # noqa: PTH112 (unlike pathlib, it never raises)
            yield from _folder(path, f"{name}/", skip, (*above, real))
        else:
            yield from _unpacked(disk_file(path, name), f"{name}/")


def _unpacked(file: File, prefix: str, allowance: _Allowance | None = None, depth: int = 1) -> Iterator[File]:
    if file.suffix != ".zip":
        yield file
        return
    allowance = allowance or _Allowance(checks.MAX_ARCHIVE_EXPANSION, checks.MAX_ARCHIVE_FILES)
    try:
        with _archive_stream(file, depth) as stream, open_zip(stream, "a zip") as archive:
            members = _members(archive, allowance)
            if not members:
                raise FileProblem(checks.EMPTY, "The zip holds no files.")
            for name, info in members:
                member = File(prefix + name, info.file_size, partial(_open_member, archive, info))
                yield from _unpacked(member, f"{member.name}/", allowance, depth + 1)
    except FileProblem as problem:
        yield _failed(file.name, problem)


def _archive_stream(file: File, depth: int) -> AbstractContextManager[IO[bytes]]:
    if depth > checks.MAX_ARCHIVE_DEPTH:
        limit = checks.MAX_ARCHIVE_DEPTH
        raise FileProblem(checks.TOO_LARGE, f"Zips are nested more than {limit} deep. Unpack this one first.")
    # Seeking in a compressed member means decompressing it again.
    return file.open() if depth == 1 else io.BytesIO(file.read())


def open_zip(stream: IO[bytes], kind: str) -> zipfile.ZipFile:
    try:
        return zipfile.ZipFile(stream)
    except (*ZIP_ERRORS, ValueError, OSError) as error:
        raise checks.damaged(kind) from error


def _members(archive: zipfile.ZipFile, allowance: _Allowance) -> list[tuple[str, zipfile.ZipInfo]]:
    infos = archive.infolist()
    size = sum(info.file_size for info in infos)
    if size > allowance.size or len(infos) > allowance.files:
        limits = f"{checks.MAX_ARCHIVE_EXPANSION // checks.MB:,} MB or {checks.MAX_ARCHIVE_FILES:,} files"
        raise FileProblem(checks.TOO_LARGE, f"The zip expands to more than {limits}. Unpack or split it.")
    allowance.size -= size
    allowance.files -= len(infos)
    named = [(_member_name(info), info) for info in infos if not info.filename.endswith(("/", "\\"))]
    names = {name for name, _ in named}
    kept = [
        (name, info)
        for name, info in named
        if name
        and not any(map(_LITTER.fullmatch, name.split("/")))
        and not _is_page_assets(name.rpartition("/")[0], names)
    ]
    return sorted(kept, key=lambda member: _natural(member[0]))


def _member_name(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & 0x800:
        # macOS and Linux write UTF-8 names without the flag that says so.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    parts = unicodedata.normalize("NFC", name).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))


def _open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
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
    with _open_member(archive, info) as stream:
        return stream.read(info.file_size)

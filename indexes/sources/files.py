"""Find the files that sources stand for, and recognise each by its content."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from indexes.errors import OnpromptError
from indexes.sources import parquet
from indexes.sources.download import EDITIONS, download
from indexes.sources.jsonlines import ACTION
from indexes.sources.records import DamagedSourceError
from indexes.sources.streams import contents, is_compressed
from indexes.store.manifest import MARKER

_HEAD_BYTES = 65_536
_MEDIAWIKI = re.compile(rb"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<mediawiki\b", re.DOTALL)
_JSON_OBJECT = re.compile(rb'^[ \t]*\{[ \t]*"', re.MULTILINE)
_TEXT_FIELD = re.compile(rb'"\s*(?:text|contents)\s*"\s*:', re.IGNORECASE)
_MULTISTREAM_INDEX = re.compile(rb"(?:\d+:\d+:.*\n){3}")
_COMPRESSED_SUFFIX = re.compile(r"\.(?:bz2|gz|xz)$", re.IGNORECASE)
_TEXT_SUFFIXES = ("", ".txt", ".text", ".md")
_DUMP_SUFFIXES = (".parquet", ".jsonl", ".ndjson")
_PAPERWORK = re.compile(r"(?:readme|licen[cs]e|_success|.*(?:md5|sha\d+)sums)(?:\.\w+)?", re.IGNORECASE)
# Rough: how much text compresses, and how much of a dump is prose.
_COMPRESSION = 4
_PROSE_SHARE = {"mediawiki": 0.3, "cirrus": 0.2}
_NEITHER = "it is neither Parquet nor JSON Lines (one object a line, with no enclosing array)"
_FORMATS = "MediaWiki XML, a CirrusSearch dump, WikiExtractor output, Parquet, JSON Lines or .txt files"


@dataclass(frozen=True, slots=True)
class SourceFile:
    """`kind` is a format, "damaged" (and `fault` says how), or "other" for a file that is passed over."""

    path: Path
    kind: str
    size: int = 0
    text_size: int = 0
    fault: str = ""


def plain_name(path: Path) -> Path:
    """A file's name without its compression suffix."""
    return Path(_COMPRESSED_SUFFIX.sub("", path.name))


def _kind(path: Path, head: bytes) -> str:
    suffix = plain_name(path).suffix.lower()
    if _MEDIAWIKI.match(head):
        return "mediawiki"
    if head.lstrip().startswith(b"<doc "):
        return "wikiextractor"
    if ACTION.match(head):
        return "cirrus"
    objects = _JSON_OBJECT.match(head.lstrip()) or (
        suffix not in _TEXT_SUFFIXES and _JSON_OBJECT.search(head)
    )
    if (
        objects
        and not head.lstrip().startswith(b"[")
        and (suffix in _DUMP_SUFFIXES or _TEXT_FIELD.search(head))
    ):
        return "json"
    if suffix in _TEXT_SUFFIXES and b"\0" not in head and not _MULTISTREAM_INDEX.match(head):
        return "text"
    return "other"


def _recognise(path: Path) -> SourceFile:
    size = path.stat().st_size
    try:
        with path.open("rb") as file:
            head = b""
            for part in contents(file):
                head += part[:_HEAD_BYTES]
                if len(head) >= _HEAD_BYTES or _kind(path, head) not in ("text", "other"):
                    break
            compressed = is_compressed(file)
        if head.startswith(b"PAR1") and b"\0" in head and not compressed:
            return SourceFile(path, "parquet", size, parquet.text_size(path))
        kind = _kind(path, head)
        named_as_compressed = plain_name(path).name != path.name
        if kind in ("text", "other") and named_as_compressed and not compressed:
            raise DamagedSourceError("it does not hold what its name says")
        if kind == "other" and plain_name(path).suffix.lower() in _DUMP_SUFFIXES:
            raise DamagedSourceError(_NEITHER if head.strip() else "it is empty")
    except DamagedSourceError as error:
        return SourceFile(path, "damaged", fault=str(error))
    if kind == "other":
        return SourceFile(path, kind)
    return SourceFile(
        path, kind, size, int(size * (_COMPRESSION if compressed else 1) * _PROSE_SHARE.get(kind, 1))
    )


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """The files under a folder, in an order that is the same on every system. Links are followed once."""
    seen.add(folder.resolve())
    for path in sorted(folder.iterdir(), key=lambda path: path.name):
        if path.name.startswith(".") or path.name == "__MACOSX":
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and path.resolve() not in seen and not (path / MARKER).exists():
            yield from _walk(path, seen)


def _local_files(path: Path) -> list[SourceFile]:
    if path.is_dir():
        files = list(map(_recognise, _walk(path, set())))
        if all(file.kind == "other" for file in files):
            raise OnpromptError(f"There is nothing to index in {path}. Give {_FORMATS}.")
        if any(file.kind not in ("text", "other") for file in files):
            return [file for file in files if file.kind != "text" or not _PAPERWORK.fullmatch(file.path.name)]
        return files
    if not path.is_file():
        fault = "is not a file or folder" if path.exists() else "does not exist"
        raise OnpromptError(f"{path} {fault}. Give a file or folder, or `simple` or `en` for Wikipedia.")
    return [_recognise(path)]


def _is_download(source: str | Path) -> bool:
    return isinstance(source, str) and source in EDITIONS


def source_name(source: str | Path) -> str:
    """How a manifest names a source."""
    if _is_download(source):
        return f"wikimedia/wikipedia {EDITIONS[str(source)]}"
    return os.fsencode(Path(source).expanduser().resolve()).decode("utf-8", "replace")


def find_files(sources: Sequence[str | Path], progress: bool = False) -> list[SourceFile]:
    """Each file of the sources, once, in order. The strings `simple` and `en` are downloaded."""
    if not sources or "" in sources:
        raise OnpromptError("Name a source: a file, a folder, or `simple` or `en` to download Wikipedia.")
    files: dict[Path, SourceFile] = {}
    for source in sources:
        for path in download(str(source), progress) if _is_download(source) else [Path(source).expanduser()]:
            try:
                for file in _local_files(path):
                    files.setdefault(file.path.resolve(), file)
            except OSError as error:
                raise OnpromptError(
                    f"Cannot read {error.filename or path}: {error.strerror}. Fix that, or leave it out."
                ) from error
    if all(file.kind == "other" for file in files.values()):
        raise OnpromptError(
            f"{sources[0]} is not in a format that can be indexed. Give {_FORMATS}: plain, bz2, gz or xz."
        )
    return list(files.values())

"""Read files as records, and parse records into articles."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from indexes.cores import usable_cores
from indexes.errors import OnpromptError
from indexes.sources import jsonlines, mediawiki, parquet
from indexes.sources.files import SourceFile, find_files, plain_name
from indexes.sources.records import Article, DamagedSourceError, LeftOut, Record, plain_article
from indexes.sources.streams import contents

# Raise this when a change here gives other articles, so that a resumed build does not mix old and new chunks.
READER_VERSION = 1
# A Markdown link's target, or a bare web address.
_ADDRESS = re.compile(r"\]\([^\s()]{1,2000}\)|\bhttps?://\S+")


def _cut_text(parts: Iterable[bytes], name: str) -> Iterator[Record]:
    yield Record("text", name, b"".join(parts), name, plain_name(Path(name)).stem.replace("_", " "))


def _parse_text(record: Record) -> Article | LeftOut:
    import chardet

    found = chardet.detect(record.data, max_bytes=len(record.data) + 1, include_encodings=("utf-8", "cp1252"))
    if not found["encoding"]:
        return LeftOut("files of other kinds", f"{record.place}: not text")
    text = record.data.decode(found["encoding"], "replace")
    return plain_article(record.id, record.title, "", _ADDRESS.sub(" ", text))


_CUTTERS = {
    "mediawiki": mediawiki.cut_pages,
    "wikiextractor": mediawiki.cut_docs,
    "cirrus": jsonlines.cut_lines,
    "json": jsonlines.cut_lines,
    "text": _cut_text,
}
_PARSERS: dict[str, Callable[[Record], Article | LeftOut]] = {
    "mediawiki": mediawiki.parse_page,
    "wikiextractor": mediawiki.parse_doc,
    "json": jsonlines.parse_line,
    "parquet": parquet.parse_row,
    "text": _parse_text,
    "other": lambda record: LeftOut("files of other kinds", f"{record.place}: not a format that is indexed"),
}


def parse(record: Record) -> Article | LeftOut:
    return _PARSERS[record.kind](record)


def _cut(source: SourceFile, threads: int) -> Iterator[tuple[Record, float]]:
    """Each record of a file, and the share of the file that has then been read."""
    # With its folder, since WikiExtractor gives the same names to the files of every folder.
    name = "/".join(source.path.absolute().parts[1:][-2:]).encode("utf-8", "replace").decode()
    if source.kind == "damaged":
        raise DamagedSourceError(source.fault)
    if source.kind == "other":
        yield Record("other", name, b""), 1
    elif source.kind == "parquet":
        yield from parquet.cut_rows(source.path, name)
    else:
        try:
            with source.path.open("rb") as file:
                for record in _CUTTERS[source.kind](contents(file, threads), name):
                    yield record, file.tell() / max(source.size, 1)
        except OSError as error:
            raise DamagedSourceError(f"it cannot be opened ({error.strerror})") from error


class Reading:
    """One pass over some files' records. `position` counts the bytes read, out of `size`.

    A damaged file is an error, unless `allow_partial` is set: then `unread` describes the damage.
    """

    def __init__(
        self, files: Sequence[SourceFile], allow_partial: bool = False, threads: int | None = None
    ) -> None:
        self._files, self._allow_partial, self._threads = files, allow_partial, threads or usable_cores()
        self.size = sum(file.size for file in files)
        self.text_size = sum(file.text_size for file in files)
        self.position = 0
        self.unread: list[str] = []
        for file in files:
            if file.fault and not allow_partial:  # Better now than after hours of work on the others.
                self._give_up(file, 0, file.fault)

    def _give_up(self, file: SourceFile, records: int, fault: str) -> None:
        damage = f"Reading {file.path} stopped after {records:,} record{'s' * (records != 1)}: {fault}"
        if not self._allow_partial:
            raise OnpromptError(
                f"{damage}. Fetch it again, or use `index --allow-partial` for what is readable."
            )
        self.unread.append(damage)

    def __iter__(self) -> Iterator[Record]:
        for file in self._files:
            start, records = self.position, 0
            try:
                for record, share in _cut(file, self._threads):
                    self.position = start + int(min(share, 1) * file.size)
                    records += 1
                    yield record
            except DamagedSourceError as error:
                self._give_up(file, records, str(error))
            self.position = start + file.size


def read_articles(sources: Sequence[str | Path], allow_partial: bool = False) -> Iterator[Article]:
    """The articles of files, folders, or the Wikipedia named `simple` or `en`, in order."""
    records = Reading(find_files(sources), allow_partial)
    return (item for item in map(parse, records) if isinstance(item, Article))

"""Read articles from any source that can be indexed."""

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from indexes.sources.records import Article, LeftOut, Record

__all__ = ["Article", "LeftOut", "Record"]
READER_VERSION = 1


def parse(record: Record) -> Article | LeftOut:
    if record.kind == "json":
        row = json.loads(record.data)
        return Article(
            str(row["id"]), row.get("title", ""), row.get("url", ""), row.get("text") or row["contents"]
        )
    return Article(record.id, record.title, record.url, record.data.decode())


def source_name(source: str | Path) -> str:
    return str(Path(source).resolve())


def find_files(sources: Sequence[str | Path], progress: bool = False) -> list[Path]:
    return [
        file for path in map(Path, sources) for file in (sorted(path.iterdir()) if path.is_dir() else [path])
    ]


class Reading:
    def __init__(self, files: Sequence[Path], allow_partial: bool = False) -> None:
        self.files = files
        self.size = self.text_size = sum(file.stat().st_size for file in files)
        self.position = 0
        self.unread: list[str] = []

    def __iter__(self) -> Iterator[Record]:
        for file in self.files:
            if file.suffix == ".parquet":
                import pyarrow.parquet as pq

                for batch in pq.ParquetFile(file).iter_batches(500):
                    for row in batch.to_pylist():
                        yield Record(
                            "plain",
                            "",
                            row["text"].encode(),
                            str(row["id"]),
                            row["title"],
                            row.get("url", ""),
                        )
            else:
                yield from (Record("json", "", line) for line in file.read_bytes().splitlines() if line)
            self.position += file.stat().st_size


def read_articles(sources: Sequence[str | Path]) -> Iterator[Article]:
    return (item for item in map(parse, Reading(find_files(sources))) if isinstance(item, Article))

"""Parquet with the columns of Hugging Face's Wikipedia: `text` (or `contents`), `id`, `title` and `url`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from indexes.errors import OnpromptError
from indexes.sources.records import Article, DamagedSourceError, LeftOut, Record, malformed, plain_article

_ROWS_AT_ONCE = 256
_NO_TEXT = b"\xff"


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    import pyarrow
    from pyarrow.parquet import ParquetFile

    try:
        with path.open("rb") as file:
            yield ParquetFile(file, pre_buffer=False, buffer_size=1 << 20, page_checksum_verification=True)
    except (pyarrow.ArrowException, OSError, UnicodeDecodeError) as error:
        reason = " ".join(str(error).split())[:150]
        raise DamagedSourceError(f"it is cut short or corrupt ({reason})") from error


def _columns(table: Any, path: Path) -> dict[str, str]:
    """The file's own name for each column that is used."""
    names = {name.strip().lower(): name for name in table.schema_arrow.names}
    text = names.get("text") or names.get("contents")
    if not text or not any(kind in str(table.schema_arrow.field(text).type) for kind in ("string", "binary")):
        raise OnpromptError(
            f"{path} has no `text` or `contents` column of strings (it has: {', '.join(names.values())}). "
            "Rename the column that holds the articles."
        )
    return {"text": text} | {name: names[name] for name in ("id", "title", "url") if name in names}


def text_size(path: Path) -> int:
    """The size of the file's columns before compression."""
    with _opened(path) as table:
        _columns(table, path)
        groups = map(table.metadata.row_group, range(table.num_row_groups))
        return sum(group.total_byte_size for group in groups)


def cut_rows(path: Path, name: str) -> Iterator[tuple[Record, float]]:
    """Each row, and the share of the file that has then been read."""
    with _opened(path) as table:
        columns = _columns(table, path)
        number, rows = 0, table.metadata.num_rows
        for batch in table.iter_batches(_ROWS_AT_ONCE, columns=list(columns.values()), use_threads=False):
            texts = batch[columns["text"]].cast("large_binary").to_pylist()
            labels = [
                batch[columns[label]].to_pylist() if label in columns else [None] * len(batch)
                for label in ("id", "title", "url")
            ]
            for text, key, title, url in zip(texts, *labels, strict=True):
                number += 1
                fields = str(number if key is None else key), str(title or ""), str(url or "")
                data = _NO_TEXT if text is None else text
                yield Record("parquet", f"{name}, row {number}", data, *fields), number / rows


def parse_row(record: Record) -> Article | LeftOut:
    try:
        return plain_article(record.id, record.title, record.url, record.data.decode())
    except UnicodeDecodeError:
        return malformed(record, "its text is null or not UTF-8")

"""Read articles from any source that can be indexed."""

from indexes.sources.files import find_files, source_name
from indexes.sources.reading import READER_VERSION, Reading, parse, read_articles
from indexes.sources.records import Article, LeftOut, Record

__all__ = [
    "READER_VERSION",
    "Article",
    "LeftOut",
    "Reading",
    "Record",
    "find_files",
    "parse",
    "read_articles",
    "source_name",
]

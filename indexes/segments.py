"""Write the Lucene index: Anserini makes a segment of each chunk, and Lucene joins the segments in order."""

import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from indexes.errors import OnpromptError
from indexes.jvm import java, java_errors, lucene, open_directory
from indexes.postings import field_terms

_FAILURE = "Lucene could not write the index"
_ADVICE = "Check that the disk has room, and run the same command to resume."
_MERGED_AT_ONCE = 100
# pyjnius builds its classes lazily and without a lock. Only the long calls run side by side.
_short_calls = threading.Lock()


def write_segment(collection: Path, folder: Path) -> None:
    """Index a folder that holds one JSON Lines file of analysed text. One thread keeps the order."""
    with java_errors(_FAILURE, _ADVICE):
        with _short_calls:
            options = java("io.anserini.index.IndexCollection$Args")()
            options.collectionClass = "JsonCollection"
            options.input, options.index = str(collection), str(folder)
            options.threads = 1
            options.pretokenized = options.quiet = True
            indexer = java("io.anserini.index.IndexCollection")(options)
        indexer.run()


def check_counts(folder: Path, documents: int, tokens: int, terms: int, df_sum: int) -> None:
    """Refuse a Lucene index that lacks something it was sent: Anserini drops text without saying so."""
    with _short_calls, java_errors(_FAILURE, _ADVICE):
        reader = lucene("index.DirectoryReader").open(open_directory(folder))
        try:
            field = field_terms(reader) if reader.numDocs() else None
            counts = (
                (field.getSumTotalTermFreq(), field.size(), field.getSumDocFreq()) if field else (0, 0, 0)
            )
            held = (reader.numDocs(), *counts)
        finally:
            reader.close()
    sent = (documents, tokens, terms, df_sum)
    for name, got, wanted in zip(("documents", "tokens", "terms", "postings"), held, sent, strict=True):
        if got != wanted:
            raise OnpromptError(f"Lucene holds {got:,} of the {wanted:,} {name} it was sent. {_ADVICE}")


@contextmanager
def joining(segments: Sequence[Path], folder: Path) -> Iterator[None]:
    """Merge segments into one, in the background while the block runs. Documents keep their order."""
    with java_errors(_FAILURE, _ADVICE):
        policy = lucene("index.LogDocMergePolicy")()  # It merges neighbours only.
        policy.setMergeFactor(_MERGED_AT_ONCE)
        policy.setNoCFSRatio(0.0)
        scheduler = lucene("index.ConcurrentMergeScheduler")()
        scheduler.disableAutoIOThrottle()
        config = lucene("index.IndexWriterConfig")()
        config.setMergePolicy(policy)
        config.setMergeScheduler(scheduler)
        writer = lucene("index.IndexWriter")(open_directory(folder), config)
        try:
            for segment in segments:
                writer.addIndexes(open_directory(segment))
            writer.forceMerge(1, False)
            yield
            while scheduler.mergeThreadCount():  # A blocking call into Java would not hear Ctrl-C.
                time.sleep(0.01)
            writer.forceMerge(1)
            writer.close()
        except BaseException:
            with suppress(Exception):
                writer.rollback()
            raise

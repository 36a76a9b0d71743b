"""Write the Lucene index: Anserini makes a segment of each chunk, and Lucene joins the segments in order."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from indexes.errors import OnpromptError
from indexes.lucene.jvm import calling_java, java, lucene, open_directory
from indexes.lucene.postings import field_terms

_ADVICE = "Check that the disk has room, and run the same command to resume."
_MERGED_AT_ONCE = 100


def _writing() -> AbstractContextManager[None]:
    return calling_java("Lucene could not write the index", _ADVICE)


def _wait_until(done: Callable[[], bool]) -> None:
    """Wait for Java's threads. A blocking call would keep other threads out of Java, and not hear Ctrl-C."""
    while True:
        with _writing():
            if done():
                return
        time.sleep(0.01)


def write_segment(collection: Path, folder: Path) -> None:
    """Index a folder that holds one JSON Lines file of analysed text. One thread keeps the order."""
    with _writing():
        options = java("io.anserini.index.IndexCollection$Args")()
        options.collectionClass = "JsonCollection"
        options.input, options.index = str(collection), str(folder)
        options.threads = 1
        options.pretokenized = options.quiet = True
        indexer = java("io.anserini.index.IndexCollection")(options)
        task = java("java.util.concurrent.FutureTask")(indexer, "done")
        java("java.lang.Thread")(task, signature="(Ljava/lang/Runnable;)V").start()
    _wait_until(lambda: task.isDone())
    with _writing():
        task.get()


def check_counts(folder: Path, documents: int, tokens: int, terms: int, df_sum: int) -> None:
    """Refuse a Lucene index that lacks something it was sent: Anserini drops text without saying so."""
    with _writing():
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
    with _writing():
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
            with _writing():
                writer.addIndexes(open_directory(segment))
        with _writing():
            writer.forceMerge(1, False)
        yield
        _wait_until(lambda: not scheduler.mergeThreadCount())
        with _writing():
            writer.forceMerge(1)
            writer.close()
    except BaseException:
        with suppress(OnpromptError), _writing():
            writer.rollback()
        raise

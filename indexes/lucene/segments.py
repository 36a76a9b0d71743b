"""Write the Lucene index: a segment of each chunk's counted terms, and then the segments joined in order."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import reduce
from pathlib import Path
from typing import Any

from indexes.errors import OnpromptError
from indexes.lucene.handles import handles, java_class, method, signature
from indexes.lucene.jvm import calling_java, java, java_path, lucene, open_directory
from indexes.lucene.postings import field_terms

_ADVICE = "Check that the disk has room, and run the same command to resume."
_MERGED_AT_ONCE = 100
# More than a chunk needs, so that it becomes one segment.
_BUFFER_MB = 1000.0
_STRING, _BYTES = "Ljava/lang/String;", "Lorg/apache/lucene/util/BytesRef;"


def _writing() -> AbstractContextManager[None]:
    return calling_java("Lucene could not write the index", _ADVICE)


def _wait_until(done: Callable[[], bool]) -> None:
    """Wait for Java's threads. A blocking call would keep other threads out of Java, and not hear Ctrl-C."""
    while True:
        with _writing():
            if done():
                return
        time.sleep(0.02)


def _config(*analyser: Any) -> Any:
    policy = lucene("index.LogDocMergePolicy")()  # It merges neighbours only, so documents keep their order.
    policy.setMergeFactor(_MERGED_AT_ONCE)
    policy.setNoCFSRatio(0.0)
    config = lucene("index.IndexWriterConfig")(*analyser)
    config.setMergePolicy(policy)
    config.setUseCompoundFile(False)
    return config


def _adding(writer: Any, reader: Any, documents: int) -> Any:
    """A method handle that gives each document Anserini's fields, and then closes the writer:

    for (int i = 0; i < documents; i++) {
        id.setStringValue(reader.readLine());
        sortKey.setBytesValue(new BytesRef(id.stringValue()));
        contents.setStringValue(reader.readLine());
        writer.addDocument(document);
    }
    """
    counted = lucene("document.FieldType")()
    counted.setIndexOptions(lucene("index.IndexOptions").DOCS_AND_FREQS)
    text = "(Ljava/lang/String;Ljava/lang/CharSequence;Lorg/apache/lucene/index/IndexableFieldType;)V"
    contents = lucene("document.Field")("contents", java("java.lang.String")(""), counted, signature=text)
    name = lucene("document.StringField")("id", "", lucene("document.Field$Store").YES)
    sort_key = lucene("document.BinaryDocValuesField")("id", lucene("util.BytesRef")())
    document = java("java.util.List").of(name, sort_key, contents)

    def of(field: Any, call: str, descriptor: str) -> Any:
        return method("org.apache.lucene.document.Field", call, descriptor).bindTo(field)

    def pipe(*steps: Any) -> Any:
        return reduce(handles().filterReturnValue, steps)

    line = method("java.io.BufferedReader", "readLine", f"(){_STRING}").bindTo(reader)
    encode = method("org.apache.lucene.util.BytesRef", "new", "(Ljava/lang/CharSequence;)V")
    add = method("org.apache.lucene.index.IndexWriter", "addDocument", "(Ljava/lang/Iterable;)J")
    body = pipe(
        line,
        of(name, "setStringValue", f"({_STRING})V"),
        of(name, "stringValue", f"(){_STRING}"),
        encode.asType(signature(f"({_STRING}){_BYTES}")),
        of(sort_key, "setBytesValue", f"({_BYTES})V"),
        line,
        of(contents, "setStringValue", f"({_STRING})V"),
        handles().dropReturn(add.bindTo(writer).bindTo(document)),
    )
    integer = java("java.lang.Integer")
    loop = handles().countedLoop(
        handles().constant(integer.TYPE, integer(documents)),
        None,
        handles().dropArguments(body, 0, java("java.util.List").of(integer.TYPE)),
    )
    return pipe(loop, method("org.apache.lucene.index.IndexWriter", "close", "()V").bindTo(writer))


def write_segment(file: Path, documents: int, folder: Path) -> None:
    """Index a file with two lines a document: its id, and its terms with any count above 1, as `cat|3 purr`.

    That is under half the tokens of the running text.
    """
    with _writing():
        analyser = lucene("analysis.custom.CustomAnalyzer").builder().withTokenizer("whitespace")
        config = _config(analyser.addTokenFilter("delimitedTermFrequency").build())
        config.setRAMBufferSizeMB(_BUFFER_MB)
        writer = lucene("index.IndexWriter")(open_directory(folder), config)
        reader = java("java.nio.file.Files").newBufferedReader(java_path(file))
        job = java("java.lang.invoke.MethodHandleProxies").asInterfaceInstance(
            java_class("java.util.concurrent.Callable"), _adding(writer, reader, documents)
        )
        task = java("java.util.concurrent.FutureTask")(job)
        java("java.lang.Thread")(task, signature="(Ljava/lang/Runnable;)V").start()
    try:
        _wait_until(lambda: task.isDone())
        with _writing():
            task.get()
    finally:
        with suppress(OnpromptError), _writing():
            reader.close()
            writer.rollback()  # Nothing, if it was closed.


def check_counts(folder: Path, documents: int, tokens: int, terms: int, df_sum: int) -> None:
    """Refuse a Lucene index that lacks something it was sent."""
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
        scheduler = lucene("index.ConcurrentMergeScheduler")()
        scheduler.disableAutoIOThrottle()
        config = _config()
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

"""Read Lucene's postings into arrays."""

from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from indexes.lucene.handles import handles, java_class, method, signature
from indexes.lucene.jvm import calling_java, java, lucene, open_directory

_KEPT_OPEN = 4


class _OpenIndexes(LRUCache[Path, tuple[Any, Any]]):
    """Closes the reader that it evicts, whose files Java would keep mapped."""

    def popitem(self) -> tuple[Path, tuple[Any, Any]]:
        folder, (reader, terms) = super().popitem()
        reader.close()
        return folder, (reader, terms)


@cache
def _copy_loop() -> Any:
    """A method handle that does, for the arguments (count, postings, buffer):

    for (int i = 0; i < count; i++) buffer.putInt(postings.nextDoc()).putInt(postings.freq());
    """

    def typed(descriptor: str) -> Any:
        descriptor = descriptor.replace("P", "Lorg/apache/lucene/index/PostingsEnum;")
        return signature(descriptor.replace("B", "Ljava/nio/ByteBuffer;"))

    def put(getter: str) -> Any:
        """(buffer, postings) -> buffer.putInt(postings.getter())"""
        put_int = method("java.nio.ByteBuffer", "putInt", "(I)Ljava/nio/ByteBuffer;")
        return handles().collectArguments(
            put_int, 1, method("org.apache.lucene.index.PostingsEnum", getter, "()I")
        )

    put_both = handles().collectArguments(put("freq"), 0, put("nextDoc"))
    # A loop's body is passed its running value and its counter, and then the loop's own arguments.
    body = handles().permuteArguments(put_both, typed("(BIIPB)B"), 0, 3, 3)
    count = handles().identity(java("java.lang.Integer").TYPE)
    count = handles().permuteArguments(count, typed("(IPB)I"), 0)
    start = handles().identity(java_class("java.nio.ByteBuffer"))
    start = handles().permuteArguments(start, typed("(IPB)B"), 2)
    return handles().countedLoop(count, start, body)


def field_terms(reader: Any) -> Any:
    """The terms of an index of one segment."""
    from jnius import cast

    # The cast settles what pyjnius leaves to chance: which declaration of an overridden method it uses.
    return cast(lucene("index.LeafReader"), reader.leaves().get(0).reader()).terms("contents")


@cached(_OpenIndexes(_KEPT_OPEN))
def _opened(folder: Path) -> tuple[Any, Any]:
    """An index's reader, and a cursor over its terms."""
    reader = lucene("index.DirectoryReader").open(open_directory(folder))
    return reader, field_terms(reader).iterator()


def read_postings(folder: Path, term: str) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """The documents that hold a term, in rising order, and its frequency in each."""
    advice = "It is damaged, or was replaced while in use. Try again, or rebuild it with `onprompt index`."
    with calling_java(f"Lucene cannot read the index at {folder.parent.parent}", advice):
        _, terms = _opened(folder)
        if not terms.seekExact(lucene("util.BytesRef")(term.encode(), pass_by_reference=False)):
            return np.empty(0, np.intp), np.empty(0, np.int32)
        count = terms.docFreq()
        buffer = java("java.nio.ByteBuffer").allocate(8 * count)
        arguments = java("java.lang.Integer")(count), terms.postings(None), buffer
        _copy_loop().invokeWithArguments(*arguments)
        pairs = np.frombuffer(buffer.array().tostring(), ">i4")
    return pairs[0::2].astype(np.intp), pairs[1::2].astype(np.int32)

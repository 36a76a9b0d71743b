"""Which word trigrams and bigrams occur in the background corpus: surface words, stop words kept.

The table is a Bloom filter of two or three bytes an n-gram. It never misses one that occurred, and takes
fewer than one in a hundred of the others for seen. An n-gram's bits all lie in one 64-bit cell, so a look-up
is one read of a memory map.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from indexes.analysis.analyser import Memo
from indexes.errors import OnpromptError
from indexes.progress import progress_bar
from indexes.sentence_models.corpus import sentences_of
from indexes.sentence_models.training import Sources, indexed_sources, training_texts
from indexes.sources import source_name
from indexes.store.artefact import Artefact
from indexes.store.index import Index

FORMAT_VERSION = 1
ORDERS = (2, 3)

_BITS_SET = 5
# With no more of its bits set than this, the filter errs on under 1% of unseen n-grams.
_FULLEST = 0.33
_BLOCK_WORDS = 500_000

Hashes = NDArray[np.uint64]


class TrigramsUnavailableError(OnpromptError):
    """The index has no trigram table."""


def _word_hash(word: str) -> int:
    """All numbers count as one word."""
    spelling = b"0" if word[0].isdigit() else word.encode("utf-8", "replace")
    return int.from_bytes(hashlib.blake2b(spelling, digest_size=8).digest(), "little")


_word_hashes = Memo(_word_hash)


def _mixed(values: Hashes) -> Hashes:
    """SplitMix64's finaliser."""
    values = (values ^ (values >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    values = (values ^ (values >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return values ^ (values >> np.uint64(31))


def _ngram_hashes(sentences: Sequence[Sequence[str]]) -> dict[int, Hashes]:
    """By order, a hash of every n-gram that lies within one sentence."""
    words = np.fromiter(map(_word_hashes.__getitem__, chain.from_iterable(sentences)), np.uint64)
    sentence = np.repeat(np.arange(len(sentences)), np.fromiter(map(len, sentences), np.int64))
    hashes, by_order = _mixed(words), {}
    for order in ORDERS:
        hashes = _mixed(hashes[:-1] + words[order - 1 :])
        by_order[order] = hashes[sentence[: len(hashes)] == sentence[order - 1 :]]
    return by_order


def _places(hashes: Hashes, cells: int) -> tuple[NDArray[np.intp], Hashes]:
    """Each n-gram's cell, from its hash's high half, and its bits there, from the low half."""
    bits = np.zeros_like(hashes)
    for number in range(_BITS_SET):
        bits |= np.uint64(1) << ((hashes >> np.uint64(6 * number)) & np.uint64(63))
    return ((hashes >> np.uint64(32)) & np.uint64(cells - 1)).astype(np.intp), bits


@dataclass(frozen=True)
class Provenance:
    """`id` is a hash of the table, by which a model knows the one that it was trained with."""

    id: str
    sources: Sequence[str]
    words: int


@dataclass(frozen=True, eq=False)
class Trigrams:
    cells: Hashes
    provenance: Provenance

    def unseen(self, sentences: Sequence[Sequence[str]]) -> dict[int, NDArray[np.bool_]]:
        """By order, whether the corpus lacks each n-gram of these sentences of lower-case words."""
        places = {n: _places(hashes, len(self.cells)) for n, hashes in _ngram_hashes(sentences).items()}
        return {order: self.cells[cell] & bits != bits for order, (cell, bits) in places.items()}


def _blocks(texts: Iterable[str], max_words: int) -> Iterator[list[list[str]]]:
    """Sentences, up to the end of the text that reaches `max_words`."""
    block: list[list[str]] = []
    words = yielded = 0
    for text in texts:
        sentences = sentences_of(text)
        block += sentences
        words += sum(map(len, sentences))
        if words >= max_words:
            break
        if words - yielded >= _BLOCK_WORDS:
            yield block
            block, yielded = [], words
    yield block


def _folded(cells: Hashes) -> Hashes:
    """The smallest filter that is still accurate. Laying one half over the other loses no n-gram."""
    while len(cells) > 1:
        half = cells[: len(cells) // 2] | cells[len(cells) // 2 :]
        if np.unpackbits(half[:100_000].view(np.uint8)).mean() > _FULLEST:
            break
        cells = half
    return cells


def count_trigrams(texts: Iterable[str], max_words: int, sources: Sequence[str] = ()) -> Trigrams:
    """The table of these texts."""
    # Running text has about one new bigram or trigram a word, and a cell has room for six.
    cells, words = np.zeros(1 << min(32, max(16, (max_words // 6).bit_length())), "<u8"), 0
    with progress_bar("Reading", shown=True, unit=" words", unit_scale=True) as progress:
        for block in _blocks(texts, max_words):
            for hashes in _ngram_hashes(block).values():
                np.bitwise_or.at(cells, *_places(hashes, len(cells)))
            words += (read := sum(map(len, block)))
            progress.update(read)
    if not cells.any():
        raise OnpromptError("The sources hold no sentences. Give articles or other running text.")
    cells = _folded(cells)
    return Trigrams(cells, Provenance(hashlib.sha256(cells.data).hexdigest()[:16], list(sources), words))


def _artefact(index: Index) -> Artefact:
    subject, remedy = "The index's trigram table", f"run {index.command('train trigrams')}"
    return Artefact(index.store("trigrams"), "trigrams.json", FORMAT_VERSION, subject, remedy)


def train_trigrams(index: Index, sources: Sources, max_words: int) -> Trigrams:
    """Build the table and store it with the index. With no sources, read those of the index."""
    sources = sources or indexed_sources(index)
    _artefact(index).check_writable()
    table = count_trigrams(training_texts(index, sources), max_words, list(map(source_name, sources)))
    _artefact(index).save(asdict(table.provenance), {"cells.npy": table.cells})
    return table


def load_trigrams(index: Index) -> Trigrams:
    artefact = _artefact(index)
    if not artefact.path.is_dir():
        raise TrigramsUnavailableError(f"The index has no trigram table: {artefact.remedy}.")
    with artefact.load(mapped=True) as (about, read):
        cells = read("cells.npy")
        if cells.dtype != "<u8" or cells.ndim != 1 or len(cells).bit_count() != 1:
            raise artefact.damaged("its cells have the wrong shape")
        return Trigrams(cells, Provenance(about["id"], about["sources"], about["words"]))

"""Turn a file of pretrained word vectors into vectors for an index's terms."""

from itertools import compress, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexes.analysis.analyser import analyse
from indexes.errors import OnpromptError
from indexes.progress import counting_bar
from indexes.store.terms import TermStatistics
from indexes.vectors.files import read_entries
from indexes.vectors.space import WordVectors

# Files list their commonest words first. These are kept even if the index lacks them, as a prompt may not.
COMMON_WORDS = 100_000
_BATCH = 10_000


def term_vectors(path: Path, statistics: TermStatistics) -> WordVectors:
    """A term takes the vector of the word spelled as it is, or else of its first form: Paris, mice."""
    chosen: dict[str, NDArray[np.float32]] = {}
    exact: set[str] = set()
    with counting_bar("Reading vectors", "words") as progress:
        entries, read = read_entries(path), 0
        while batch := list(islice(entries, _BATCH)):
            terms = [_term(word) for word, _ in batch]
            wanted = (statistics.ids(terms) >= 0) | (read + np.arange(len(batch)) < COMMON_WORDS)
            for term, (word, vector) in compress(zip(terms, batch, strict=True), wanted):
                if term and term not in exact and (word == term or term not in chosen):
                    chosen[term] = vector
                    if word == term:
                        exact.add(term)
            read += len(batch)
            progress.update(len(batch))

    terms = list(chosen)
    indexed = statistics.ids(terms) >= 0
    if not indexed.any():
        raise OnpromptError(f"No word of {path} is in this index. Give vectors for plain English words.")
    terms = [*compress(terms, indexed), *compress(terms, ~indexed)]
    return WordVectors(terms, np.stack([chosen[term] for term in terms]), int(indexed.sum()))


def _term(word: str) -> str:
    """The word's term, or "" for a stop word, a phrase or markup, such as New_York, in-law and </s>."""
    terms = analyse(word) if word.isalnum() else []
    return terms[0] if len(terms) == 1 else ""

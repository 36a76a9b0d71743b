"""Vectors of surface words, stop words included: trained by CBOW, or the user's own."""

from collections.abc import Iterator
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexes.analysis.analyser import words
from indexes.errors import OnpromptError
from indexes.sentence_models.corpus import Corpus, commonest_words
from indexes.sentence_models.settings import WeightSettings
from indexes.vectors.files import Entry, read_entries, stack
from indexes.vectors.word2vec import Word2VecSettings, train_on_sentences

MOST_TRAINED_WORDS = 100_000
MOST_PRETRAINED_WORDS = 200_000
MIN_COUNT = 5
# Below this many running words, `MIN_COUNT` would leave little but stop words.
SMALL_CORPUS = 1_000_000


def trained_vocabulary(corpus: Corpus) -> list[str]:
    return commonest_words(corpus, MOST_TRAINED_WORDS, MIN_COUNT if len(corpus.tokens) >= SMALL_CORPUS else 1)


def cbow_vectors(corpus: Corpus, settings: WeightSettings) -> NDArray[np.float32]:
    """A row for each of the corpus's words. One thread trains them, because only then does a seed repeat."""
    spellings = np.array(corpus.words, object)

    def sentences() -> Iterator[list[str]]:
        for tokens, starts in corpus.blocks():
            spelled = spellings[tokens].tolist()
            yield from (spelled[start:end] for start, end in pairwise(starts.tolist()))

    cbow = Word2VecSettings(
        dimensions=settings.dimensions,
        epochs=settings.epochs,
        seed=settings.seed,
        window=5,
        min_count=1,
        negative=5,
        sample=1e-4,
        learning_rate=0.05,
        add_contexts=False,
        workers=1,
    )
    counts = dict(zip(corpus.words, corpus.counts().tolist(), strict=True))
    trained, vectors = train_on_sentences(sentences, counts, cbow)
    rows = {word: row for row, word in enumerate(trained)}
    return vectors[[rows[word] for word in corpus.words]]


def pretrained_vectors(path: Path) -> tuple[list[str], NDArray[np.float32]]:
    """A file's first single words, in lower case. Files list common words first, so the first case wins."""

    def single_words() -> Iterator[Entry]:
        seen = set()
        for spelling, vector in read_entries(path):
            found = words(spelling)
            # "</s>" and "'s" are not the word "s", nor is "##th" the word "th".
            if len(found) == 1 and spelling[0].isalnum() and spelling[-1].isalnum() and found[0] not in seen:
                seen.add(found[0])
                yield found[0], vector

    vocabulary, vectors = stack(islice(single_words(), MOST_PRETRAINED_WORDS))
    if not vocabulary:
        raise OnpromptError(f"{path} has no vector for a single word. Give vectors of plain English words.")
    return vocabulary, vectors

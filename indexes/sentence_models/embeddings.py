"""Sentences as weighted sums of word vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from indexes.analysis.analyser import words
from indexes.sentence_models.weights import Floats, weighted_sums


@dataclass(frozen=True)
class SummedEmbeddings:
    """Word2Vec, IDF-Embeddings and Weighted-Embeddings, which differ only in their weights."""

    rows: Mapping[str, int]
    vectors: Floats
    weights: Floats

    def encode(self, texts: Sequence[str]) -> NDArray[np.float64]:
        """A vector for each text, all zeros if it has no known word."""
        known = [[self.rows[word] for word in words(text) if word in self.rows] for text in texts]
        tokens = np.fromiter(chain.from_iterable(known), np.int32)
        starts = np.cumsum([0, *map(len, known)])
        return weighted_sums(self.weights, self.vectors, tokens, starts).astype(np.float64)


@dataclass(frozen=True)
class WordModel:
    """What `train weights` makes: for each word a vector, its IDF and its learned weight."""

    words: Sequence[str]
    vectors: Floats
    idf: Floats
    weights: Floats

    def weighted_by(self, weights: Floats) -> SummedEmbeddings:
        return SummedEmbeddings({word: row for row, word in enumerate(self.words)}, self.vectors, weights)

    def extremes(self, count: int) -> tuple[list[tuple[str, float]], list[tuple[str, float]]]:
        """The words with the highest learned weights, highest first, and the lowest, lowest first."""
        order = np.argsort(self.weights, kind="stable")
        highest, lowest = (
            [(self.words[row], float(self.weights[row])) for row in rows[:count]]
            for rows in (order[::-1], order)
        )
        return highest, lowest

"""The five sentence measures of Rei and Cummins (2016), behind one interface."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from indexes.analysis.analyser import analyse
from indexes.errors import OnpromptError
from indexes.sentence_models.embeddings import SummedEmbeddings
from indexes.sentence_models.storage import load_skip_thoughts, load_word_model
from indexes.sentence_models.thoughts import SkipThoughts
from indexes.sentence_models.weights import row_lengths
from indexes.store.index import Index
from indexes.store.terms import TermStatistics
from scoring.text import matrices

MEASURES = ("tfidf", "word2vec", "idf-embeddings", "weighted-embeddings", "skip-thoughts")


class Measure(Protocol):
    """Plain data, which can be sent to another process."""

    def similarities(self, sentences: Sequence[str], prompts: Sequence[str]) -> NDArray[np.float64]:
        """Cosines, a row for each sentence and a column for each prompt; 0 where a side has no known word."""


@dataclass(frozen=True)
class TfIdf:
    """The cosine of lemma counts times the index's idf."""

    terms: TermStatistics

    def similarities(self, sentences: Sequence[str], prompts: Sequence[str]) -> NDArray[np.float64]:
        texts = [analyse(text) for text in chain(sentences, prompts)]
        names = sorted(set(chain.from_iterable(texts)))
        if not names:
            return np.zeros((len(sentences), len(prompts)))
        column = {name: number for number, name in enumerate(names)}
        ids = self.terms.ids(names)
        df = np.where(ids < 0, 0, self.terms.df[ids])
        columns = np.array([column[term] for text in texts for term in text])
        starts = np.cumsum([0, *map(len, texts)])
        weights = np.log(self.terms.documents / (1 + df))[columns]
        vectors = sparse.csr_array((weights, columns, starts), shape=(len(texts), len(names)))
        vectors.sum_duplicates()
        return matrices.cosines(vectors[: len(sentences)], vectors[len(sentences) :], df == 0)


@dataclass(frozen=True)
class Embedded:
    """The cosine of the vectors that an encoder gives two texts."""

    encoder: SummedEmbeddings | SkipThoughts

    def similarities(self, sentences: Sequence[str], prompts: Sequence[str]) -> NDArray[np.float64]:
        left, right = self.encoder.encode(sentences), self.encoder.encode(prompts)
        cosines: NDArray[np.float64] = left @ right.T / row_lengths(left) / row_lengths(right).T
        return np.clip(cosines, -1, 1)


def check_measure(name: str, *others: str) -> None:
    if name not in (choices := (*others, *MEASURES)):
        raise OnpromptError(f"There is no sentence measure {name!r}. Choose from {', '.join(choices)}.")


def load_measure(name: str, index: Index) -> Measure:
    """One of `MEASURES`, from what is stored with the index."""
    check_measure(name)
    if name == "tfidf":
        return TfIdf(index.terms)
    if name == "skip-thoughts":
        return Embedded(load_skip_thoughts(index))
    model = load_word_model(index)
    weights = {"word2vec": np.ones_like(model.idf), "idf-embeddings": model.idf}.get(name, model.weights)
    return Embedded(model.weighted_by(weights))

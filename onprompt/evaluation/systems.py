"""The systems that are compared. Each gives a score for every text and every prompt."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from indexes.store.index import Index
from indexes.vectors import trained_methods
from onprompt.scorer import Scorer
from onprompt.settings import Settings
from prf.expansion import Expansion
from scoring.encoder.onnx import FULL_PRECISION, OnnxEncoder
from scoring.encoder.protocol import Encoder
from scoring.published.overlap import Overlap, overlap
from scoring.text import matrices
from scoring.text.cleaning import clean, for_analyser
from scoring.text.lexicon import Lexicon
from scoring.text.matrices import Floats
from scoring.text.sentences import Sentence, split_sentences

TFIDF, ENCODER = "tf-idf", "all-MiniLM-L6-v2"
RELEVANCE, FAST, COHORT = "relevance", "relevance --fast", "relevance --cohort"
_TEXTS_AT_ONCE = 1000


def in_pieces(count: int, size: int, score: Callable[[slice], Floats]) -> Floats:
    """Rows worked out a piece at a time, to bound memory."""
    return np.vstack([score(slice(start, start + size)) for start in range(0, count, size)])


@dataclass(frozen=True)
class Contestants:
    """`settings` are those of our own system. `peer_encoder` is None to leave the encoders out."""

    index: Index
    settings: Settings
    methods: Sequence[str]
    peer_encoder: Encoder | None

    @classmethod
    def of(cls, index: Index, settings: Settings) -> "Contestants":
        """Every expander that is ready. An evaluation never falls back to --fast unasked."""
        methods = ["robust", "prf", *trained_methods(index)]
        encoder = None if settings.fast else OnnxEncoder(FULL_PRECISION)
        return cls(index, replace(settings, require_encoder=not settings.fast), methods, encoder)

    @cached_property
    def scorers(self) -> dict[str, Scorer]:
        fast = Scorer.of(self.index, replace(self.settings, fast=True, require_encoder=False))
        return (
            {FAST: fast}
            if self.settings.fast
            else {FAST: fast, RELEVANCE: Scorer.of(self.index, self.settings)}
        )

    def expansions(self, prompts: Sequence[str], method: str) -> list[Expansion]:
        scorer = Scorer.of(self.index, Settings(replace(self.settings.expansion, method=method)))
        return [scorer.expand(prompt) for prompt in prompts]


@dataclass(frozen=True)
class Texts:
    """Texts and prompts, with the steps that several systems share done once."""

    contestants: Contestants
    texts: Sequence[str]
    prompts: Sequence[str]

    @cached_property
    def _lexicon(self) -> Lexicon:
        return Lexicon(self.contestants.index.terms)

    @cached_property
    def _counts(self) -> tuple[csr_array, csr_array]:
        tokens = self._lexicon.read([for_analyser(text) for text in (*self.texts, *self.prompts)])
        counts = matrices.term_counts(tokens, len(self._lexicon))
        return counts[: len(self.texts)], counts[len(self.texts) :]

    @cached_property
    def split(self) -> list[list[Sentence]]:
        return [split_sentences(text) for text in self.texts]

    @cached_property
    def lengths(self) -> NDArray[np.int64]:
        return self._lexicon.read([for_analyser(text) for text in self.texts]).lengths

    def tfidf(self) -> Floats:
        """The peer: a cosine with sublinear tf, the index's idf and no expansion."""
        texts, prompts = (
            matrices.scaled(matrices.with_values(counts, 1 + np.log(counts.data)), self._lexicon.idf())
            for counts in self._counts
        )
        return matrices.cosines(matrices.widened(texts, len(self._lexicon)), prompts, self._lexicon.df == 0)

    def encoder(self, encoder: Encoder) -> Floats:
        """The peer: the cosine of the first 256 word pieces."""
        texts, prompts = (
            encoder.encode([clean(text) for text in each]) for each in (self.texts, self.prompts)
        )
        return texts.astype(np.float64) @ prompts.T

    def peers(self) -> Iterator[tuple[str, Floats]]:
        yield TFIDF, self.tfidf()
        if self.contestants.peer_encoder:
            yield ENCODER, self.encoder(self.contestants.peer_encoder)

    def overlap(self, expansions: Sequence[Expansion]) -> Overlap:
        return overlap(self._lexicon, self._counts[0], expansions)

    def z_scores(self, scorer: Scorer) -> Floats:
        expansions = [scorer.expand(prompt) for prompt in self.prompts]
        with scorer.model.space() as space:
            return in_pieces(
                len(self.texts), _TEXTS_AT_ONCE, lambda rows: space.all_z_scores(self.split[rows], expansions)
            )

"""Texts and prompts in both spaces at once, and how they stand against the reference bank."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, pairwise

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from indexes.analysis.analyser import words
from indexes.store.terms import TermStatistics
from prf.expansion import Expansion
from scoring.encoder.protocol import Encoder
from scoring.relevance.calibration import ZNorm
from scoring.relevance.copying import Copying, find_copying
from scoring.relevance.meaning import Passages, SemanticSpace, sentence_shares
from scoring.relevance.recipe import Recipe
from scoring.relevance.references import Arrays
from scoring.relevance.words import LexicalBank, LexicalSpace
from scoring.text.cleaning import for_analyser
from scoring.text.lexicon import Tokens
from scoring.text.matrices import Floats, stacked
from scoring.text.sentences import Sentence, split_sentences

_ESSAYS_AT_ONCE = 256


@dataclass(frozen=True, eq=False)
class ReferenceBank:
    """The references in both spaces. `encoded` is None without an encoder."""

    lexical: LexicalBank
    encoded: Arrays | None


@dataclass(frozen=True, eq=False)
class Points:
    """Sentences or prompts in the two spaces. Without the encoder, `semantic` has no columns."""

    lexical: csr_array
    semantic: Floats

    def __getitem__(self, rows: slice | NDArray[np.int64]) -> "Points":
        return Points(self.lexical[rows], self.semantic[rows])


@dataclass(frozen=True, eq=False)
class Essays:
    """Essays as words, and where they were split, as sentences: essay i's start at `firsts[i]`."""

    tokens: Tokens
    sentences: Sequence[Sentence]
    sentence_tokens: Tokens
    firsts: NDArray[np.int64]

    @property
    def spans(self) -> list[slice]:
        """Each essay's sentences."""
        return [slice(start, end) for start, end in pairwise(self.firsts.tolist())]


@dataclass(frozen=True, eq=False)
class Profiles:
    """What whole essays say in their writers' own words."""

    lexical: csr_array
    passages: Passages | None
    # Each sentence's share of its essay's words, for `_share_on_topic`.
    extents: csr_array | None = None

    @property
    def points(self) -> Points:
        return Points(self.lexical, self.passages.means) if self.passages else _lexical_only(self.lexical)


def _lexical_only(rows: csr_array) -> Points:
    return Points(rows, np.empty((rows.shape[0], 0)))


class JointSpace:
    """The tf-idf space and the encoder's together. Not for several threads, because its lexicon grows."""

    def __init__(
        self, statistics: TermStatistics, bank: ReferenceBank, encoder: Encoder | None, recipe: Recipe
    ) -> None:
        self.recipe, self._bank = recipe, bank.lexical
        self.lexical = LexicalSpace(statistics, self._bank.names, self._bank.uses, self.recipe)
        self.lexicon = self.lexical.lexicon
        self.semantic = None
        if encoder is None or bank.encoded is None:
            self.bank_prompts = _lexical_only(self._bank.prompts)
            self.bank_sentences = _lexical_only(self._bank.sentences)
            self._bank_responses = Profiles(self._bank.responses, None)
        else:
            self.semantic = SemanticSpace(encoder, bank.encoded, self.recipe)
            self.bank_prompts = Points(self._bank.prompts, self.semantic.bank_prompts)
            self.bank_sentences = Points(self._bank.sentences, self.semantic.bank_responses.vectors)
            self._bank_responses = Profiles(self._bank.responses, self.semantic.bank_responses)
        self.bank_responses = self._bank_responses.points
        self._lexical_weight = self.recipe.lexical if self.semantic else 1

    def read(self, texts: Sequence[str], split: bool = False) -> Essays:
        """Essays as words, which is all that `--fast` needs, and with `split` as sentences too."""
        if split:
            return self.read_sentences([split_sentences(text) for text in texts])
        tokens = self.lexicon.read([for_analyser(text) for text in texts])
        return Essays(tokens, (), self.lexicon.read([]), np.zeros(len(texts) + 1, np.int64))

    def read_sentences(self, split: Sequence[Sequence[Sentence]]) -> Essays:
        sentences = [sentence for essay in split for sentence in essay]
        tokens = self.lexicon.read([sentence.text for sentence in sentences])
        firsts = np.cumsum([0, *map(len, split)], dtype=np.int64)
        return Essays(tokens.regrouped(firsts), sentences, tokens, firsts)

    def prompts(self, expansions: Sequence[Expansion]) -> Points:
        rows = self.lexical.prompts(expansions)
        if self.semantic is None:
            return _lexical_only(rows)
        return Points(rows, self.semantic.prompts([each.prompt for each in expansions]))

    def sentences(self, texts: Sequence[str], tokens: Tokens | None = None) -> Points:
        rows = self.lexical.texts(self.lexicon.read(texts) if tokens is None else tokens)
        return Points(rows, self.semantic.sentences(texts)) if self.semantic else _lexical_only(rows)

    def copying(self, essays: Essays, expansions: Sequence[Expansion], own: NDArray[np.int64]) -> Copying:
        return find_copying(self.lexicon, essays.tokens, [each.prompt for each in expansions], own)

    def profiles(self, essays: Essays, copied: NDArray[np.bool_]) -> Profiles:
        """The essays without the words that they copied."""
        kept = ~copied if self.recipe.ignore_copying else np.ones_like(copied)
        rows = self.lexical.texts(essays.tokens, kept, opening=True)
        if self.semantic is None:
            return Profiles(rows, None)
        tokens = essays.sentence_tokens
        lengths = tokens.count(kept)
        texts = [
            sentence.text
            if left == end - start
            else " ".join(compress(words(sentence.text), kept[start:end]))
            for sentence, left, (start, end) in zip(
                essays.sentences, lengths.tolist(), pairwise(tokens.offsets.tolist()), strict=True
            )
        ]
        shares = sentence_shares(lengths, essays.firsts, self.recipe.opening)
        extents = sentence_shares(lengths**2, essays.firsts, opening=False)
        return Profiles(rows, Passages(self.semantic.sentences(texts), shares), extents)

    def essay_points(
        self, texts: Sequence[str], expansions: Sequence[Expansion], own: NDArray[np.int64]
    ) -> Points:
        """Whole essays in both spaces, as a cohort compares them."""
        parts = []
        for start in range(0, len(texts), _ESSAYS_AT_ONCE):
            rows = slice(start, start + _ESSAYS_AT_ONCE)
            essays = self.read(texts[rows], split=self.semantic is not None)
            parts.append(self.profiles(essays, self.copying(essays, expansions, own[rows]).words).points)
        return Points(stacked([part.lexical for part in parts]), np.vstack([part.semantic for part in parts]))

    def similarities(self, left: Points, right: Points) -> Floats:
        lexical = self.lexical.similarities(left.lexical, right.lexical)
        return np.asarray(left.semantic @ right.semantic.T + self._lexical_weight * lexical)

    def _pooled(self, essays: Profiles, prompts: Points) -> Floats:
        lexical = self._lexical_weight * self.lexical.similarities(essays.lexical, prompts.lexical)
        if essays.passages is None:
            return lexical
        return lexical + essays.passages.similarities(prompts.semantic, self.recipe.temperature)

    def z_scores(self, essays: Profiles, prompts: Points) -> Floats:
        """Each essay's z-score on each prompt."""
        similarities = self._pooled(essays, prompts)
        if not self.recipe.calibrate:
            return similarities
        of_essay = ZNorm.of(self._pooled(essays, self.bank_prompts), axis=1).z_scores(similarities)
        of_prompt = ZNorm.of(self._pooled(self._bank_responses, prompts), axis=0).z_scores(similarities)
        z_scores = (1 - self.recipe.prompt_side) * of_essay + self.recipe.prompt_side * of_prompt
        above = np.maximum(z_scores - self.recipe.knee, 0)
        return z_scores - above * (1 - self._share_on_topic(essays, prompts))

    def _share_on_topic(self, essays: Profiles, prompts: Points) -> Floats | float:
        """From 0.1 to 1. Unrelated sentences average 0.2 on their scale, and those of a sound essay 0.8."""
        if essays.passages is None or essays.extents is None:
            return 1.0
        norm = ZNorm.of(self.bank_sentences.semantic @ prompts.semantic.T, axis=0)
        near = np.clip(norm.z_scores(essays.passages.vectors @ prompts.semantic.T) / 2, 0, 1)
        return np.asarray(np.clip((essays.extents @ near - 0.2) / 0.6, 0.1, 1))

    def sentence_z_scores(self, sentences: Points, prompts: Points) -> Floats:
        """Each sentence's z-score on each prompt, against the sentences of the reference responses."""
        norm = ZNorm.of(self.similarities(self.bank_sentences, prompts), axis=0)
        return norm.z_scores(self.similarities(sentences, prompts))

    def all_z_scores(self, split: Sequence[Sequence[Sentence]], expansions: Sequence[Expansion]) -> Floats:
        """What each essay's z-score would be, had it been handed in for each prompt."""
        essays, prompts = self.read_sentences(split), self.prompts(expansions)
        z_scores = self.z_scores(self.profiles(essays, np.zeros(essays.tokens.offsets[-1], bool)), prompts)
        for column, expansion in enumerate(expansions):
            copied = self.copying(essays, [expansion], np.zeros(len(split), np.int64)).words
            if len(rows := np.flatnonzero(essays.tokens.count(copied))):
                copiers = self.read_sentences([split[row] for row in rows.tolist()])
                profiles = self.profiles(copiers, copied[np.isin(essays.tokens.rows, rows)])
                z_scores[rows, column] = self.z_scores(profiles, prompts[column : column + 1])[:, 0]
        return z_scores

"""An essay, read once in every way that the features need."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from indexes.analysis.analyser import words
from indexes.store.terms import TermStatistics
from indexes.trigrams import Trigrams
from scoring.encoder.protocol import Encoder
from scoring.holistic.parser import Parser, Token
from scoring.text.cleaning import clean
from scoring.text.sentences import split_sentences

PARSER, TRIGRAMS, ENCODER = "parser", "trigram table", "encoder"


@dataclass(frozen=True, eq=False)
class Tools:
    """What essays are read with. None stands for a tool that is missing or not wanted."""

    terms: TermStatistics
    parser: Parser | None = None
    trigrams: Trigrams | None = None
    encoder: Encoder | None = None

    @property
    def missing(self) -> list[str]:
        tools = {PARSER: self.parser, TRIGRAMS: self.trigrams, ENCODER: self.encoder}
        return [name for name, tool in tools.items() if tool is None]


@dataclass(frozen=True, eq=False)
class Script:
    """An essay as it was given, and its relevance scores. No feature sees its line breaks or typography."""

    essay: str
    tools: Tools
    relevance: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def text(self) -> str:
        return clean(self.essay)

    @cached_property
    def sentences(self) -> list[str]:
        return [each.text for each in split_sentences(self.text)]

    @cached_property
    def sentence_words(self) -> list[list[str]]:
        return [each for each in map(words, self.sentences) if each]

    @cached_property
    def words(self) -> list[str]:
        return list(chain.from_iterable(self.sentence_words))

    @cached_property
    def tokens(self) -> list[Token]:
        assert self.tools.parser
        return self.tools.parser.parse(self.sentences)

    @cached_property
    def unseen(self) -> dict[int, NDArray[np.bool_]]:
        assert self.tools.trigrams
        return self.tools.trigrams.unseen(self.sentence_words)

    @cached_property
    def vectors(self) -> NDArray[np.float32]:
        assert self.tools.encoder
        return self.tools.encoder.encode(self.sentences)

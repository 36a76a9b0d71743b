"""Part-of-speech tags and grammatical relations, from spaCy's small English model."""

import threading
from collections.abc import Iterator, Sequence
from functools import cache
from importlib import import_module
from typing import NamedTuple

import numpy as np

from indexes.errors import OnpromptError

MODEL = "en_core_web_sm"
INSTALL = f"Run `make parser`, or install the `parser` extra and run `python -m spacy download {MODEL}`."
# The parser's memory grows with its input, so a very long text goes in pieces.
_MOST_SENTENCES = 200


class ParserUnavailableError(OnpromptError):
    """spaCy or its model is not installed."""


class Token(NamedTuple):
    """A lower-case word or punctuation mark. `head` is the position of the token that it depends on.

    `certainty` is how far the tagger's score for this tag leads its score for the next best.
    """

    word: str
    tag: str
    relation: str
    head: int
    certainty: float


class Parser:
    """A text's parse never depends on other texts. Threads may share it."""

    def __init__(self) -> None:
        try:
            self._pipeline = import_module(MODEL).load(exclude=["attribute_ruler", "lemmatizer", "ner"])
        except (ImportError, OSError, ValueError) as error:
            raise ParserUnavailableError(f"The parser ({MODEL}) cannot be loaded. {INSTALL}") from error
        self.version = f"{MODEL} {self._pipeline.meta['version']}"
        self._lock = threading.Lock()

    def _tokens(self, text: str, first: int) -> Iterator[Token]:
        # Outside a memory zone spaCy keeps every word that it has ever seen.
        with self._lock, self._pipeline.memory_zone():
            if not (document := self._pipeline(text[: self._pipeline.max_length])):
                return
            scores = np.sort(self._pipeline.get_pipe("tagger").model.predict([document])[0])
            for token, lead in zip(document, (scores[:, -1] - scores[:, -2]).tolist(), strict=True):
                yield Token(token.text.lower(), token.tag_, token.dep_, first + token.head.i, lead)

    def parse(self, sentences: Sequence[str]) -> list[Token]:
        """The tokens of one text. The parser finds clause boundaries itself, as learners often omit them."""
        tokens: list[Token] = []
        for start in range(0, len(sentences), _MOST_SENTENCES):
            tokens += self._tokens(" ".join(sentences[start : start + _MOST_SENTENCES]), len(tokens))
        return tokens


@cache
def load_parser() -> Parser:
    """This process's parser."""
    return Parser()

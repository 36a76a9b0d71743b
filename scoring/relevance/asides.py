"""Words that speak to the reader and not to the topic: a greeting, and saying that one cannot answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from indexes.analysis.analyser import words
from scoring.text.cleaning import for_analyser
from scoring.text.lexicon import Tokens
from scoring.text.refusals import opens_with_refusal, refuses
from scoring.text.sentences import split_sentences

_GREETING = re.compile(
    r"\W*(?:my )?(?:dear|hi|hello|hey|good (?:morning|afternoon|evening)|to whom it)\b"
    r"(?: +(?:mrs?|ms|dr)\.)?[^,.!?:;\n]{0,30}[,.!?:;\n]",
    re.IGNORECASE,
)


@dataclass(frozen=True, eq=False)
class Asides:
    """Which words are a greeting, and which are in a sentence that declines to answer."""

    greeting: NDArray[np.bool_]
    refusal: NDArray[np.bool_]


def find_asides(texts: Sequence[str], tokens: Tokens) -> Asides:
    greeting, refusal = np.zeros((2, len(tokens.hashes)), bool)
    for text, start in zip(texts, tokens.offsets.tolist(), strict=False):
        if found := _GREETING.match(text):
            greeting[start : start + len(words(for_analyser(found[0])))] = True
        if opens_with_refusal(text):
            end = start
            for sentence in split_sentences(text):
                begin, end = end, end + len(words(sentence.text))
                refusal[begin:end] = refuses(sentence.text)
    return Asides(greeting, refusal)

"""Topic words to offer a writer.

An expansion can afford stray terms, since essays do not use them. Advice cannot: Wikipedia's articles on
curfews are about wars, and a pupil should not be offered "sniper".
"""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import islice

import numpy as np

from indexes.analysis.analyser import is_common_word
from prf.expansion import Expansion
from prf.prompt import INSTRUCTION_WORDS, topic_terms
from scoring.relevance.space import JointSpace
from scoring.text.variants import other_spellings

SUGGESTED_TERMS = 10
_CONSIDERED = 100
_LEAST_COSINE = 0.22


@dataclass(frozen=True)
class Suggestions:
    """The best words first, each with its other spelling, or with itself."""

    words: dict[str, str]

    def unused(self, used: Collection[str]) -> tuple[str, ...]:
        fresh = (word for word, other in self.words.items() if word not in used and other not in used)
        return tuple(islice(fresh, SUGGESTED_TERMS))


def suggestions(space: JointSpace, expansion: Expansion) -> Suggestions:
    """The expansion's terms that the encoder finds near the prompt; without it, those of everyday writing."""
    own = dict.fromkeys(topic_terms(expansion.prompt_terms), 1.0)
    weights = {term.term: term.weight for term in expansion.terms[:_CONSIDERED]} or own
    terms = [
        term for term in weights if term not in INSTRUCTION_WORDS and (term in own or is_common_word(term))
    ]
    if space.semantic is None:
        fitness = space.lexical.is_everyday(terms) | np.array([term in own for term in terms], bool)
    else:
        fitness = space.semantic.sentences(terms) @ space.semantic.prompts([expansion.prompt])[0]
    worth = {
        term: weights[term] * fit
        for term, fit in zip(terms, fitness.tolist(), strict=True)
        if fit >= _LEAST_COSINE
    }
    others = other_spellings(list(worth), space.lexicon.statistics)
    words: dict[str, str] = {}
    for term in sorted(worth, key=lambda term: -worth[term]):
        if others.get(term) not in words:
            words[term] = others.get(term, term)
    return Suggestions(words)

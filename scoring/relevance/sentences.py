"""The default sentence measure.

It is the essay's sum with two more terms, because one sentence takes up only a piece of its topic: its
likeness to the prompt's nearest sentence, and to the expansion as the encoder sees it.
"""

from collections.abc import Sequence

import numpy as np

from prf.expansion import Expansion
from scoring.encoder.protocol import unit
from scoring.relevance.calibration import ZNorm
from scoring.relevance.meaning import SemanticSpace
from scoring.relevance.space import JointSpace, Points
from scoring.text.matrices import Floats
from scoring.text.sentences import split_sentences

_NEAREST_SENTENCE, _EXPANSION = 0.35, 0.25
_TEMPERATURE = 0.1
_TERMS = 100
# Any word has about this cosine with any prompt.
_BY_CHANCE = 0.1


def _pieces(semantic: SemanticSpace, sentences: Floats, expansion: Expansion, prompt: Floats) -> Floats:
    parts = semantic.sentences(
        [each.text for each in split_sentences(expansion.prompt)] or [expansion.prompt]
    )
    nearest = _TEMPERATURE * np.log(np.exp(sentences @ parts.T / _TEMPERATURE).mean(axis=1))
    terms = expansion.terms[:_TERMS]
    vectors = semantic.sentences([term.term for term in terms])
    weights = np.array([term.weight for term in terms]) * np.maximum(vectors @ prompt - _BY_CHANCE, 0)
    return np.asarray(_NEAREST_SENTENCE * nearest + _EXPANSION * (sentences @ unit(weights @ vectors)))


def prompt_z_scores(space: JointSpace, sentences: Points, expansions: Sequence[Expansion]) -> Floats:
    """Each sentence's z-score on each prompt, against the sentences of the reference responses."""
    prompts = space.prompts(expansions)

    def sums(rows: Points) -> Floats:
        total = space.similarities(rows, prompts)
        if space.semantic:
            for at, expansion in enumerate(expansions):
                total[:, at] += _pieces(space.semantic, rows.semantic, expansion, prompts.semantic[at])
        return total

    return ZNorm.of(sums(space.bank_sentences), axis=0).z_scores(sums(sentences))

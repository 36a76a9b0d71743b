"""From similarities to a scale that means the same on every prompt.

An essay's *z-score* is the number of standard deviations by which it is nearer to its prompt than unrelated
writing is. It is measured from both sides, as in the S-norm of speaker verification: the essay against all
reference prompts, and the prompt against all reference responses.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.text.matrices import Floats

# Keeps a text that matches no reference at all from getting an unbounded z-score.
_LEAST_SPREAD = 0.01
# The z-score of a text with no words of its own.
_NO_WORDS = -1.5
# Neither drift nor missed parts take an essay below this z-score: it still outranks unrelated writing.
PARTLY_RELATED = 2.0


@dataclass(frozen=True, eq=False)
class ZNorm:
    """The mean and standard deviation of similarities to unrelated texts."""

    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, similarities: Floats, axis: int) -> "ZNorm":
        return cls(
            similarities.mean(axis=axis, keepdims=True),
            similarities.std(axis=axis, keepdims=True) + _LEAST_SPREAD,
        )

    def z_scores(self, similarities: Floats) -> Floats:
        return (similarities - self.mean) / self.spread


def shrunk(z_scores: ArrayLike, words: ArrayLike, half_weight_words: float) -> Floats:
    """A few words are weak evidence, however well they match: a z-score is drawn towards that of no words."""
    weight = np.divide(words, np.add(words, half_weight_words))
    return np.asarray(_NO_WORDS + weight * np.subtract(z_scores, _NO_WORDS))


def _logistic(x: ArrayLike) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(np.divide(x, 2)), np.float64)


def essay_relevance(z_score: ArrayLike) -> Floats:
    """0.15 at chance, 0.5 at three standard deviations above it, and 0.85 at six."""
    return _logistic(np.subtract(z_score, 3) / 1.75)


def sentence_relevance(z_score: ArrayLike) -> Floats:
    """0.18 at chance and 0.5 at 1.5 standard deviations above it: one sentence is weaker evidence."""
    return _logistic(np.subtract(z_score, 1.5))

"""From similarities to a scale that means the same on every prompt, and the bar for `off_topic`.

An essay's *standing* is the number of standard deviations by which it is nearer to its prompt than unrelated
writing is. It is measured from both sides, as in the S-norm of speaker verification: the essay against all
reference prompts, and the prompt against all reference responses.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from indexes.analysis.analyser import words
from scoring.text.matrices import Floats

# Keeps a text that matches no reference at all from getting an unbounded standing.
_LEAST_SPREAD = 0.01
# Tasks in which the writer invents or chooses the subject.
_OPEN_TASKS = frozenset({"story", "stories", "narrative", "novel", "book", "film", "movie"})


@dataclass(frozen=True, eq=False)
class Chance:
    """The mean and standard deviation of similarities to unrelated texts."""

    mean: Floats
    spread: Floats

    @classmethod
    def of(cls, similarities: Floats, axis: int) -> "Chance":
        return cls(
            similarities.mean(axis=axis, keepdims=True),
            similarities.std(axis=axis, keepdims=True) + _LEAST_SPREAD,
        )

    def standing(self, similarities: Floats) -> Floats:
        return (similarities - self.mean) / self.spread


def _logistic(x: ArrayLike) -> Floats:
    return np.asarray(0.5 + 0.5 * np.tanh(np.divide(x, 2)), np.float64)


def essay_relevance(standing: ArrayLike) -> Floats:
    """0.15 at chance, 0.5 at three standard deviations above it, and 0.85 at six."""
    return _logistic(np.subtract(standing, 3) / 1.75)


def sentence_relevance(standing: ArrayLike) -> Floats:
    """0.18 at chance and 0.5 at 1.5 standard deviations above it: one sentence is weaker evidence."""
    return _logistic(np.subtract(standing, 1.5))


def definiteness(prompts: Sequence[str]) -> Floats:
    """How far each prompt fixes the subject: 0 for a title or short question, 1 for a full task."""
    texts = [words(prompt) for prompt in prompts]
    by_length = np.interp([len(text) for text in texts], [12, 30], [0, 1])
    return np.asarray(by_length * [1 if _OPEN_TASKS.isdisjoint(text) else 0.4 for text in texts])


def off_topic_bar(definite: Floats, lengths: ArrayLike, fast: bool) -> Floats:
    """The standing below which an essay is off topic. A fuller prompt and a longer essay justify more."""
    floor, short, long = (-1.15, -0.85, 1.25) if fast else (-0.2, 0.4, 2.0)
    return np.asarray(floor + definite * (np.interp(np.asarray(lengths), [0, 400], [short, long]) - floor))

"""Every rule that turns scores into a verdict. `score`, the report and `evaluate` all decide here."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from indexes.analysis.analyser import words
from scoring.relevance.calibration import essay_relevance
from scoring.text.matrices import Floats

# What each level adds to the threshold, in standard deviations.
STRICTNESS = {"lenient": -0.7, "normal": 0.0, "strict": 1.0}
OFF_TOPIC = "Off topic: it is hardly nearer to this prompt than to unrelated ones."

# Tasks in which the writer invents or chooses the subject.
_OPEN_TASKS = frozenset({"story", "stories", "narrative", "novel", "book", "film", "movie"})
# An essay stands out if it is under both this share of its prompt's median and this relevance.
_OUTLIER_SHARE, _OUTLIER_RELEVANCE = 0.4, 0.3


def definiteness(prompts: Sequence[str]) -> Floats:
    """How far each prompt fixes the subject: 0 for a title or short question, 1 for a full task."""
    texts = [words(prompt) for prompt in prompts]
    by_length = np.interp([len(text) for text in texts], [12, 30], [0, 1])
    return np.asarray(by_length * [1 if _OPEN_TASKS.isdisjoint(text) else 0.4 for text in texts])


@dataclass(frozen=True)
class OffTopicRule:
    """The z-score below which an essay is off topic. `fast` says that no encoder was used."""

    fast: bool
    strictness: str = "normal"
    # The user's own threshold, which replaces ours.
    fixed: float | None = None

    def _as_relevance(self, z_scores: Floats) -> Floats:
        """Rounded as `relevance` is, so that a row's verdict follows from its own two numbers."""
        ours = essay_relevance(z_scores)
        return np.round(ours if self.fixed is None else np.full_like(ours, self.fixed), 6)

    def threshold(self, definite: Floats, lengths: ArrayLike) -> Floats:
        return self._as_relevance(self.alone(definite, lengths))

    def cohort_threshold(self, lengths: ArrayLike) -> Floats:
        return self._as_relevance(self.in_cohort(lengths))

    @property
    def reason(self) -> str:
        """The message for an essay that is off topic."""
        if self.fixed is None:
            return OFF_TOPIC
        return f"Off topic: its relevance is below the threshold that was set, {self.fixed:g}."

    def alone(self, definite: Floats, lengths: ArrayLike) -> Floats:
        """A more definite prompt and a longer essay justify a higher threshold."""
        floor, short, long = (-1.15, -0.85, 1.25) if self.fast else (-0.2, 0.4, 2.0)
        full = np.interp(np.asarray(lengths), [0, 400], [short, long])
        return np.asarray(floor + definite * (full - floor) + STRICTNESS[self.strictness])

    def in_cohort(self, lengths: ArrayLike) -> Floats:
        """A cohort fixes the subject even of a short prompt."""
        ends = [1.4, 2.5] if self.fast else [2.8, 3.2]
        return np.asarray(np.interp(np.asarray(lengths), [100, 400], ends) + STRICTNESS[self.strictness])


def off_topic(relevance: ArrayLike, thresholds: ArrayLike) -> NDArray[np.bool_]:
    return np.asarray(np.less(relevance, thresholds))


def needs_review(is_off_topic: bool, flags: Collection[str]) -> bool:
    """Whether a person should read the essay. Its row's message says why."""
    return is_off_topic or bool(flags)


def low_for_prompt(relevance: float, median: float) -> str:
    """Why an essay stands out from the others on its prompt, if it does.

    On a short prompt `off_topic` is slow to accuse, and the other essays are a better guide.
    """
    if relevance >= min(_OUTLIER_SHARE * median, _OUTLIER_RELEVANCE):
        return ""
    return f"Far below the other essays on this prompt, whose median is {median:.2f}."

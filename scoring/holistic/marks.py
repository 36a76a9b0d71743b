"""From the ranker's scores to the user's marks."""

from dataclasses import dataclass

import numpy as np

from scoring.holistic.scaling import Floats

_MOST_KNOTS = 50


@dataclass(frozen=True, eq=False)
class MarkScale:
    """A rising line through the points (`scores`, `marks`), level beyond its ends."""

    scores: Floats
    marks: Floats

    def __call__(self, scores: Floats) -> Floats:
        return np.asarray(np.interp(scores, self.scores, self.marks))


def fit_scale(scores: Floats, marks: Floats) -> MarkScale:
    """Equipercentile equating: the share of scores that round to each mark is the share that markers gave it.

    A regression would pull every mark towards the middle, and never give the highest or the lowest.
    """
    levels, counts = np.unique(marks, return_counts=True)
    shares = np.concatenate([[0], np.cumsum(counts) / len(marks)])
    borders = np.concatenate([levels[:1], (levels[1:] + levels[:-1]) / 2, levels[-1:]])
    kept = np.linspace(0, len(levels), min(len(levels) + 1, _MOST_KNOTS)).round().astype(int)
    return MarkScale(np.quantile(scores, shares[kept]), borders[kept])


def nearest_marks(predicted: Floats, marks: Floats) -> Floats:
    """Each prediction rounded to a mark that occurs in `marks`."""
    levels = np.unique(marks)
    return levels[np.searchsorted((levels[1:] + levels[:-1]) / 2, predicted)]

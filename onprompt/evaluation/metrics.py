"""Error rates, ranks and correlations, and their bootstrap intervals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Rows = NDArray[np.int64]


@dataclass(frozen=True)
class Estimate:
    """A figure and its 95% bootstrap interval. None stands for a figure that the data leave undefined."""

    value: float | None
    low: float | None = None
    high: float | None = None

    def show(self, percent: bool = False) -> str:
        scale, decimals = (100, 1) if percent else (1, 3)
        value, low, high = (
            "n/a" if x is None else f"{x * scale:.{decimals}f}" for x in (self.value, self.low, self.high)
        )
        return value if self.low is None else f"{value} [{low}, {high}]"


def bootstrap(
    statistic: Callable[[Rows], float], size: int, resamples: int, draws: int | None = None
) -> Estimate:
    """A statistic of `size` rows. Every call draws the same resamples, so methods are compared alike."""
    value = statistic(np.arange(size))
    if np.isnan(value):
        return Estimate(None)
    random = np.random.default_rng(0)
    values = np.array([statistic(random.integers(size, size=draws or size)) for _ in range(resamples)])
    if np.isnan(values).all():
        return Estimate(value)
    low, high = np.nanpercentile(values, [2.5, 97.5])
    return Estimate(value, float(low), float(high))


def own_and_others(scores: Floats, own: Rows) -> tuple[Floats, Floats]:
    """Split a texts × prompts matrix into each text's score on its own prompt, and its scores on the rest."""
    is_own = np.arange(scores.shape[1]) == own[:, None]
    return scores[is_own], scores[~is_own].reshape(len(scores), -1)


def equal_error_rate(on_topic: Floats, off_topic: Floats) -> float:
    """The error rate where as many on-topic scores fall below one threshold as off-topic ones reach it.

    Between two thresholds the rates are interpolated, so that tied scores are shared.
    """
    on, off = np.sort(on_topic, axis=None), np.sort(off_topic, axis=None)
    thresholds = np.unique(np.concatenate([on, np.nextafter(on, np.inf)]))
    rejected = np.append(0.0, np.searchsorted(on, thresholds) / len(on))
    accepted = np.append(1.0, 1 - np.searchsorted(off, thresholds) / len(off))
    return float(np.interp(0.0, rejected - accepted, rejected))


def rank_credit(scores: Floats, own: Rows) -> tuple[Floats, Floats]:
    """For each text, the chance that its own prompt ranks first and its reciprocal rank, with ties shared."""
    mine = scores[np.arange(len(own)), own][:, None]
    above, tied = (scores > mine).sum(axis=1), (scores == mine).sum(axis=1)
    harmonic = np.append(0.0, np.cumsum(1 / np.arange(1, scores.shape[1] + 1)))
    return (above == 0) / tied, (harmonic[above + tied] - harmonic[above]) / tied


def pearson(x: Floats, y: Floats) -> float:
    """Pearson's r, or NaN where either side is constant."""
    if len(x) < 2 or np.ptp(x) == 0 or np.ptp(y) == 0:
        return float("nan")
    x, y = x - x.mean(), y - y.mean()
    return float(x @ y / np.sqrt((x @ x) * (y @ y)))


def _ranks(values: Floats) -> Floats:
    """Tied values share their mean rank. A bootstrap calls this too often for scipy's overhead."""
    ordered = np.sort(values)
    return np.asarray((np.searchsorted(ordered, values) + np.searchsorted(ordered, values, "right")) / 2)


def spearman(x: Floats, y: Floats) -> float:
    return pearson(_ranks(x), _ranks(y))


def partial_spearman(x: Floats, y: Floats, control: Floats) -> float:
    """Spearman's rho between x and y, with what each shares with `control` taken out."""
    xy, xc, yc = spearman(x, y), spearman(x, control), spearman(y, control)
    unshared = (1 - xc**2) * (1 - yc**2)
    return float((xy - xc * yc) / np.sqrt(unshared)) if unshared > 1e-12 else float("nan")

"""A linear preference ranker (Joachims 2002; Yannakoudakis et al. 2011), on sampled pairs of essays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.sparse import csr_array

from scoring.holistic.scaling import Floats

PAIRS_PER_ESSAY = 50


@dataclass(frozen=True, eq=False)
class Pairs:
    """Essay `better[i]` should outscore `worse[i]` by `margins[i]`."""

    better: NDArray[np.int64]
    worse: NDArray[np.int64]
    margins: Floats


def sample_pairs(marks: Floats) -> Pairs:
    """For each essay, some others with a different mark. Their margin is that gap, in standard deviations."""
    order = np.argsort(marks, kind="stable")
    first = np.repeat(np.arange(len(marks)), PAIRS_PER_ESSAY)
    below = np.searchsorted(marks[order], marks)[first]
    tied = np.searchsorted(marks[order], marks, "right")[first] - below
    drawn = np.random.default_rng(0).integers(len(marks) - tied)
    second = order[drawn + tied * (drawn >= below)]
    gaps = (marks[first] - marks[second]) / marks.std()
    return Pairs(np.where(gaps > 0, first, second), np.where(gaps > 0, second, first), np.abs(gaps))


def pair_loss(scores: Floats, pairs: Pairs) -> tuple[float, Floats]:
    """The mean of max(0, margin - (s_better - s_worse))², and its gradient by each essay's score."""
    short = np.maximum(pairs.margins - scores[pairs.better] + scores[pairs.worse], 0)
    pull = np.bincount(pairs.worse, short, len(scores)) - np.bincount(pairs.better, short, len(scores))
    return float(np.mean(short**2)), 2 * pull / len(short)


def fit_ranker(rows: csr_array, marks: Floats, penalty: float, start: Floats | None = None) -> Floats:
    """The w that minimises essays * pair_loss(rows @ w) + penalty * |w|². The marks must differ.

    The gradient goes through the essays' scores, so no pair's difference vector is ever formed.
    """
    pairs, columns = sample_pairs(marks), rows.T

    def objective(weights: Floats) -> tuple[float, Floats]:
        loss, gradient = pair_loss(rows @ weights, pairs)
        value = len(marks) * loss + penalty * float(np.sum(weights**2))
        return value, len(marks) * (columns @ gradient) + 2 * penalty * weights

    start = np.zeros(rows.shape[1]) if start is None else start
    options = {"maxiter": 300, "ftol": 1e-5, "maxcor": 6}
    return np.asarray(minimize(objective, start, jac=True, method="L-BFGS-B", options=options).x)

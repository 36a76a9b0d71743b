"""Agreement between two markers, and whether one system agrees better than another."""

from math import atanh, erfc, nan, sqrt

import numpy as np

from onprompt.evaluation.metrics import Floats


def quadratic_weighted_kappa(first: Floats, second: Floats) -> float:
    """Cohen's (1968) kappa, with a disagreement weighted by the square of the gap between the two marks.

    That is 1 - (mean squared gap) / (the same for marks paired by chance). NaN where nothing varies.
    """
    by_chance = first.var() + second.var() + (first.mean() - second.mean()) ** 2
    return float(1 - np.mean((first - second) ** 2) / by_chance) if by_chance > 0 else nan


def steiger_test(r_jk: float, r_jh: float, r_kh: float, n: int) -> tuple[float, float]:
    """z and its two-sided p, for whether j correlates as strongly with k as with h, in one sample of n.

    Steiger (1980), equation 14, with the covariance estimated from the mean of the two correlations.
    """
    if r_jk == r_jh:
        return 0.0, 1.0
    if n < 4 or not all(abs(r) < 1 for r in (r_jk, r_jh, r_kh)):
        return nan, nan
    square = ((r_jk + r_jh) / 2) ** 2
    covariance = (r_kh * (1 - 2 * square) - square * (1 - 2 * square - r_kh**2) / 2) / (1 - square) ** 2
    z = (atanh(r_jk) - atanh(r_jh)) * sqrt((n - 3) / (2 - 2 * covariance)) if covariance < 1 else nan
    return z, erfc(abs(z) / sqrt(2))

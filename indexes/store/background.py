"""The mass of SPUD's background model (Cummins, Paik and Lv 2015)."""

from collections.abc import Mapping

import numpy as np

_START = 250.0
# The estimate has no finite limit when no document repeats a word, as in a corpus of a few short lines.
_MOST_STEPS = 2_000


def background_mass(length_counts: Mapping[int, int], distinct_sum: int) -> float:
    """m_c, the fixed point of  m_c <- sum_d m_d / (sum_d digamma(|d| + m_c) - N digamma(m_c)).

    `length_counts` gives the number of documents of each length |d|, and `distinct_sum` is sum_d m_d.
    """
    from scipy.special import digamma

    lengths, counts = np.array(sorted(length_counts.items()), np.float64).T
    mass = _START
    for _ in range(_MOST_STEPS):
        previous, mass = (
            mass,
            distinct_sum / float(np.sum(counts * (digamma(lengths + mass) - digamma(mass)))),
        )
        if abs(mass - previous) < 1e-10 * mass:
            break
    return mass

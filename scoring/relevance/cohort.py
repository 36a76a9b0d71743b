"""Learning a prompt's topic from the other essays written to it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from scoring.relevance.calibration import Chance
from scoring.relevance.space import Matcher, Points
from scoring.text.matrices import Floats

FEWEST_ESSAYS = 10
_MOST_PEERS = 200
_NEAREST_PEERS = 5
_PEERS_SHARE = 0.65
_TYPICAL_STANDING = 8.0
# Below this the better half is itself off topic, and would teach the wrong one.
_TRUSTED_STANDING = 2.0
_ROWS_AT_ONCE = 2000


@dataclass(frozen=True, eq=False)
class Cohort:
    """New standings, or else the old ones and the reason why."""

    standings: Floats
    refusal: str = ""


def cohort_bar(lengths: ArrayLike, fast: bool) -> Floats:
    """The standing below which an essay is off topic. A cohort fixes the subject even of a short prompt."""
    return np.asarray(np.interp(np.asarray(lengths), [100, 400], [1.4, 2.5] if fast else [2.8, 3.2]))


def _likeness(matcher: Matcher, left: Points, right: Points) -> Floats:
    """Two essays have many words in common, so here words count as much as the encoder does."""
    return np.asarray(
        left.semantic @ right.semantic.T + matcher.lexical.similarities(left.lexical, right.lexical)
    )


def cohort_standings(matcher: Matcher, essays: Points, standings: Floats) -> Cohort:
    """Add each essay's likeness to its nearest peers in the better half, and scale by the batch's median.

    The essays are distinct, so that a text handed in twice does not vouch for itself.
    """
    count = len(standings)
    if count < FEWEST_ESSAYS:
        return Cohort(
            standings, f"A cohort needs {FEWEST_ESSAYS} different essays on a prompt; this has {count}."
        )
    better = np.argsort(-standings, kind="stable")[: count // 2 + 1]
    if np.median(standings[better]) < _TRUSTED_STANDING:
        return Cohort(standings, "The cohort was not used: too few of the essays on this prompt keep to it.")
    peers = better[:: -(-len(better) // _MOST_PEERS)]
    chosen = essays[peers]
    among_peers = np.empty(count)
    for start in range(0, count, _ROWS_AT_ONCE):
        rows = slice(start, start + _ROWS_AT_ONCE)
        likeness = _likeness(matcher, essays[rows], chosen)
        likeness[np.arange(count)[rows, None] == peers] = -np.inf
        nearest = np.sort(likeness, axis=1)[:, -_NEAREST_PEERS:].mean(axis=1, keepdims=True)
        chance = Chance.of(_likeness(matcher, essays[rows], matcher.bank_responses), axis=1)
        among_peers[rows] = chance.standing(nearest)[:, 0]
    mixed = (1 - _PEERS_SHARE) * standings + _PEERS_SHARE * among_peers
    return Cohort(mixed * (_TYPICAL_STANDING / max(float(np.median(mixed)), _TYPICAL_STANDING / 2)) ** 0.75)

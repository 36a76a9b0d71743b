"""Raw features to the ranker's input, by statistics of the training essays."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from scoring.holistic.features import Block, Group

Floats = NDArray[np.float64]

# Rarer n-grams teach nothing, and a model should not quote one writer.
FEWEST_ESSAYS = 4
# One freak value, such as a word of 300 letters, must not decide a mark.
_MOST_DEVIATIONS = 4
_CURVATURE = 0.3


@dataclass(frozen=True, eq=False)
class Scaling:
    """Counts become tf-idf rows of length `weight`, with idf in `factors`.

    Measures become (value - `centres`) * `factors`, a standard score, times `weight`. If `curved`, the
    scores' squares follow them.
    """

    counted: bool
    weight: float
    names: Sequence[str]
    centres: Floats
    factors: Floats
    curved: bool = False

    @property
    def labels(self) -> list[str]:
        """A name for each column that `apply` gives."""
        return [*self.names, *(f"{name}, far from the usual" for name in self.names if self.curved)]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    def _known(self, block: Block) -> csr_array:
        """The block in this scaling's columns, without the features that training did not keep."""
        used = np.flatnonzero(np.bincount(block.values.indices, minlength=len(block.names)))
        columns = np.full(len(block.names), -1, np.int32)
        columns[used] = [self._columns.get(block.names[at], -1) for at in used.tolist()]
        kept = columns[block.values.indices] >= 0
        ends = np.append(0, np.cumsum(kept))[block.values.indptr].astype(np.int32)
        arrays = block.values.data[kept].astype(np.float64), columns[block.values.indices[kept]], ends
        return csr_array(arrays, shape=(block.values.shape[0], len(self.names)))

    def apply(self, block: Block) -> csr_array:
        rows = self._known(block)
        if not self.counted:
            scores = (rows.toarray() - self.centres) * self.factors
            scores = np.clip(scores, -_MOST_DEVIATIONS, _MOST_DEVIATIONS)
            squares = [_CURVATURE * (np.minimum(scores**2, 2 * _MOST_DEVIATIONS) - 1)] * self.curved
            return csr_array(self.weight * np.hstack([scores, *squares]))
        rows.data = (1 + np.log(rows.data)) * self.factors[rows.indices]
        row = np.repeat(np.arange(rows.shape[0]), np.diff(rows.indptr))
        rows.data *= self.weight / np.sqrt(np.bincount(row, rows.data**2))[row]
        return rows


def fit_scaling(block: Block, group: Group) -> Scaling:
    if not group.counted:
        values = block.values.toarray().astype(np.float64)
        spread = values.std(axis=0)
        factors = np.divide(1, spread, out=np.zeros_like(spread), where=spread > 1e-6)
        return Scaling(False, group.weight, block.names, values.mean(axis=0), factors, group.curved)
    essays = np.bincount(block.values.indices, minlength=len(block.names))
    kept = sorted(np.flatnonzero(essays >= FEWEST_ESSAYS).tolist(), key=block.names.__getitem__)
    idf = 1 + np.log(block.values.shape[0] / essays[kept])
    return Scaling(True, group.weight, [block.names[at] for at in kept], np.zeros(len(kept)), idf)

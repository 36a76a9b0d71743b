"""Terms as vectors, and the two questions asked of them: how alike, and which are nearest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class WordVectors:
    """A row of `matrix` for each term. It is a float32 array, or for PPMI a scipy CSR array.

    Only the first `candidates` terms are offered as neighbours: the rest are not in the index.
    """

    terms: Sequence[str]
    matrix: Any
    candidates: int

    @cached_property
    def row_of(self) -> dict[str, int]:
        """The terms that have a direction. A word that was never seen in a context has none."""
        return {self.terms[row]: row for row in np.flatnonzero(self._lengths).tolist()}

    @cached_property
    def _lengths(self) -> NDArray[np.float32]:
        if isinstance(self.matrix, np.ndarray):
            squares = np.einsum("ij,ij->i", self.matrix, self.matrix)
        else:
            squares = self.matrix.power(2).sum(axis=1)
        return np.asarray(np.sqrt(squares), np.float32)

    def total(self, terms: Sequence[str]) -> NDArray[np.float32]:
        """The sum of the terms' vectors, repeats included. Terms without a vector add nothing."""
        rows = np.array([self.row_of[term] for term in terms if term in self.row_of], np.intp)
        return np.asarray(self.matrix[rows].sum(axis=0), np.float32)

    def similarity(self, first: str, second: str) -> float | None:
        """The cosine of two terms (equation 1), or None if either has no vector."""
        if first not in self.row_of or second not in self.row_of:
            return None
        lengths = self._lengths[self.row_of[first]] * self._lengths[self.row_of[second]]
        return float((self.total([first]) * self.total([second])).sum() / lengths)

    def nearest(self, vector: NDArray[np.float32], count: int) -> list[tuple[str, float]]:
        """Up to `count` terms whose cosine with the vector is positive, nearest first."""
        lengths = self._lengths * np.linalg.norm(vector)
        cosines = np.divide(self.matrix @ vector, lengths, out=np.zeros_like(lengths), where=lengths > 0)
        rows = np.flatnonzero(cosines[: self.candidates] > 0)
        if 0 < count < len(rows):
            rows = rows[cosines[rows] >= np.partition(cosines[rows], -count)[-count]]
        rows = rows[np.argsort(-cosines[rows], kind="stable")[:count]]
        return [(self.terms[row], min(float(cosines[row]), 1.0)) for row in rows.tolist()]

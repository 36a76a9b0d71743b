"""What scoring needs of a sentence encoder."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]


class Encoder(Protocol):
    """Threads share one, and it is sent to a cluster's workers."""

    @property
    def name(self) -> str:
        """What tables and run records call it."""

    @property
    def revision(self) -> str:
        """Which weights it has, for a run's record."""

    @property
    def fingerprint(self) -> str:
        """Differs whenever the vectors do. Whatever is cached from them is filed under it."""

    def encode(self, texts: Sequence[str]) -> Vectors:
        """A unit vector for each text, which does not depend on the other texts."""


def unit(vectors: NDArray[np.floating]) -> NDArray[np.float64]:
    """Rows scaled to length 1. A row of zeros stays so."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float64)

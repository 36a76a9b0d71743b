"""Random Indexing (section 3.3): a word's vector is the sum of the random vectors of the words around it."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from indexes.vectors.cooccurrence import Text, count_bands

WINDOW = 5
DIMENSIONS = 400
NONZERO = 8


def index_vectors(words: int, dimensions: int, seed: int) -> csr_array:
    """Nearly orthogonal rows. Each has a +1 or -1 in each of NONZERO stretches, so no two fall together."""
    random = np.random.default_rng(seed)
    nonzero = min(NONZERO, dimensions)
    edges = np.arange(nonzero + 1) * dimensions // nonzero
    columns = random.integers(edges[:-1], edges[1:], (words, nonzero))
    signs = random.choice(np.array([-1, 1], np.float32), words * nonzero)
    return csr_array((signs, columns.ravel(), np.arange(words + 1) * nonzero), shape=(words, dimensions))


def random_indexing_vectors(text: Text, dimensions: int = DIMENSIONS, seed: int = 1) -> NDArray[np.float32]:
    """Multiplying the counts by the index vectors gives the same sums as adding them token by token."""
    labels = index_vectors(len(text.counts), dimensions, seed)
    vectors = np.empty((len(text.counts), dimensions), np.float32)
    for rows, band in count_bands(text):
        vectors[rows] = (band @ labels).toarray()
    return vectors

"""Traditional distributional vectors (section 3.2): co-occurrence counts weighted by PPMI."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from indexes.vectors.cooccurrence import Text, context_totals, count_bands

WINDOW = 2
THRESHOLD = 2.0


def pmi(
    together: NDArray[np.float32], word: NDArray[np.int64], context: NDArray[np.int64], pairs: int
) -> NDArray[np.float32]:
    """ln(P(w, c) / (P(w) P(c))), from the counts of the pair, of its two halves and of all pairs."""
    return np.asarray(np.log(together * (pairs / word) / context), np.float32)


def ppmi_vectors(text: Text, threshold: float = THRESHOLD) -> csr_array:
    """A sparse row for each word, which keeps only the contexts whose PMI is above the threshold."""
    totals = context_totals(text)
    bands = []
    for rows, band in count_bands(text):
        word_totals = np.repeat(totals[rows], np.diff(band.indptr))
        band.data = pmi(band.data, word_totals, totals[band.indices], int(totals.sum()))
        band.data[band.data <= threshold] = 0
        band.eliminate_zeros()
        bands.append(band.copy())  # The copy lets go of the room that the zeros took.
    return vstack(bands, format="csr")

"""The sparse tf-idf space: rows are texts, and columns are a lexicon's terms."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from scoring.text.lexicon import NO_TERM, Lexicon, Tokens

Floats = NDArray[np.float64]


def term_counts(tokens: Tokens, width: int, chosen: NDArray[np.bool_] | None = None) -> csr_array:
    """How often each text has each term, among the chosen words."""
    counted = tokens.columns != NO_TERM
    if chosen is not None:
        counted &= chosen
    places = np.flatnonzero(counted)
    return summed(tokens.rows[places], tokens.columns[places], (len(tokens), width))


def summed(rows: NDArray[np.int32], columns: NDArray[np.int32], shape: tuple[int, int]) -> csr_array:
    """A matrix that counts (row, column) pairs. One sort does it, in half the time that scipy takes."""
    kind: Any = np.uint32 if shape[0] * shape[1] < 2**32 else np.int64
    keys = np.sort(rows.astype(kind) * kind(shape[1]) + columns.astype(kind))
    firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
    keys = keys[firsts]
    starts = np.searchsorted(keys, np.arange(shape[0] + 1).astype(kind) * kind(shape[1]))
    counts = np.diff(firsts, append=len(rows)).astype(np.float64)
    return csr_array((counts, (keys % kind(max(shape[1], 1))).astype(np.int32), starts), shape=shape)


def from_weights(lexicon: Lexicon, rows: Sequence[Mapping[str, float]]) -> csr_array:
    """A matrix with a row for each mapping. It may add terms to the lexicon."""
    columns = lexicon.columns(term for row in rows for term in row)
    values = np.fromiter((value for row in rows for value in row.values()), np.float64)
    return csr_array((values, columns, np.cumsum([0, *map(len, rows)])), shape=(len(rows), len(lexicon)))


def widened(matrix: csr_array, width: int) -> csr_array:
    """The same rows, in a lexicon that has grown."""
    return csr_array((matrix.data, matrix.indices, matrix.indptr), shape=(matrix.shape[0], width))


def stacked(matrices: Sequence[csr_array]) -> csr_array:
    """The rows of matrices that were made as a lexicon grew."""
    width = max(matrix.shape[1] for matrix in matrices)
    return csr_array(vstack([widened(matrix, width) for matrix in matrices], format="csr"))


def with_values(matrix: csr_array, values: NDArray[np.floating]) -> csr_array:
    return csr_array((values, matrix.indices, matrix.indptr), shape=matrix.shape)


def scaled(matrix: csr_array, by_column: Floats) -> csr_array:
    return with_values(matrix, matrix.data * by_column[matrix.indices])


def ratio(top: NDArray[np.number], bottom: NDArray[np.number]) -> Floats:
    """top / bottom, and 0 where there is nothing to divide by."""
    return np.asarray(np.divide(top, np.where(bottom > 0, bottom, np.inf)), np.float64)


def unit_rows(matrix: csr_array) -> csr_array:
    lengths = np.sqrt(with_values(matrix, matrix.data**2).sum(axis=1))
    return with_values(matrix, ratio(matrix.data, np.repeat(lengths, np.diff(matrix.indptr))))


def products(left: csr_array, right: csr_array) -> Floats:
    width = max(left.shape[1], right.shape[1])
    return np.asarray((widened(left, width) @ widened(right, width).T).toarray(), np.float64)


def _squared_lengths(essays: csr_array, prompts: csr_array, unknown: NDArray[np.bool_]) -> Floats:
    """Each essay's squared length as each prompt sees it.

    Words that no article has are mostly misspellings, and at their full idf they would penalise weak
    spellers. They count only against a prompt that has them too.
    """
    squares = with_values(essays, essays.data**2)
    lengths: Floats = (squares @ (~unknown).astype(np.float64))[:, None]
    shared = with_values(prompts, unknown[prompts.indices].astype(np.float64)).copy()
    shared.eliminate_zeros()
    return lengths + products(squares, shared) if shared.nnz else lengths


def cosines(essays: csr_array, prompts: csr_array, unknown: NDArray[np.bool_]) -> Floats:
    """Equation 1, for every essay and prompt. `unknown` marks the columns whose df is 0."""
    prompt_lengths = with_values(prompts, prompts.data**2).sum(axis=1)
    lengths = np.sqrt(_squared_lengths(essays, prompts, unknown) * prompt_lengths)
    return np.minimum(ratio(products(essays, prompts), lengths), 1)


def coverages(essays: csr_array, prompts: csr_array, unknown: NDArray[np.bool_]) -> tuple[Floats, Floats]:
    """|s∩p| / |s| and |s∩p| / |p| over distinct terms, for every essay and prompt."""
    essays, prompts = with_values(essays, np.ones(essays.nnz)), with_values(prompts, np.ones(prompts.nnz))
    shared = products(essays, prompts)
    return ratio(shared, _squared_lengths(essays, prompts, unknown)), ratio(shared, np.diff(prompts.indptr))

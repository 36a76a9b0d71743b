import math
import tempfile
from itertools import chain

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexes.vectors import cooccurrence
from indexes.vectors.cooccurrence import context_totals, count_bands, write_text
from indexes.vectors.ppmi import pmi, ppmi_vectors
from indexes.vectors.random_indexing import index_vectors, random_indexing_vectors

# Term 5 is too rare to have a row.
ROW_OF = np.array([0, 1, 2, 3, 4, -1], np.int32)
ARTICLES = st.lists(st.lists(st.integers(0, 5), max_size=12), min_size=1, max_size=6)


def text_of(articles, window):
    tokens = np.array(list(chain(*articles)), np.uint32)
    with tempfile.TemporaryFile() as file:
        return write_text(tokens, np.cumsum([0, *map(len, articles)]), ROW_OF, window, file)


def pairs_one_by_one(articles, window):
    for article in articles:
        kept = [term for term in article if term != 5]
        for i, word in enumerate(kept):
            yield from ((word, other) for j, other in enumerate(kept) if 0 < abs(i - j) <= window)


@given(ARTICLES, st.integers(1, 3), st.integers(1, 20))
def test_counts_equal_a_plain_loop_however_the_work_is_cut(articles, window, at_once):
    expected = np.zeros((5, 5))
    for pair in pairs_one_by_one(articles, window):
        expected[pair] += 1
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(cooccurrence, "_TOKENS_AT_ONCE", at_once)
        patch.setattr(cooccurrence, "_PAIRS_AT_ONCE", 3 * at_once)
        text = text_of(articles, window)
        assert np.array_equal(np.vstack([band.toarray() for _, band in count_bands(text)]), expected)
        assert np.array_equal(context_totals(text), expected.sum(axis=1))


def test_pmi_compares_a_pair_with_chance():
    # ZNorm would give 10 * 20 / 100 = 2 pairs, and there are 8.
    assert pmi(np.array([8.0]), np.array([10]), np.array([20]), 100) == pytest.approx([math.log(4)])


def test_ppmi_keeps_only_values_above_two():
    # Of 20 ordered pairs, (0, 1) has PMI ln(1 * 20 / 1) = 3.0, and (2, 3) has ln(9 * 20 / 81) = 0.8.
    matrix = ppmi_vectors(text_of([[0, 1]] + [[2, 3]] * 9, 2))
    assert matrix.nnz == 2
    assert [matrix[0, 1], matrix[1, 0]] == pytest.approx([math.log(20)] * 2)


def test_index_vectors_are_sparse_and_nearly_orthogonal():
    labels = index_vectors(300, 400, seed=1).toarray()
    assert set(np.unique(labels)) == {-1, 0, 1}
    products = labels @ labels.T
    assert (np.diag(products) == 8).all()
    assert np.abs(products[np.triu_indices(300, 1)]).mean() / 8 < 0.03


def test_random_indexing_equals_adding_token_by_token():
    articles = [[0, 1, 5, 2, 1, 3], [4, 0, 0]]
    labels, expected = index_vectors(5, 16, seed=7).toarray(), np.zeros((5, 16))
    for word, context in pairs_one_by_one(articles, 2):
        expected[word] += labels[context]
    assert np.array_equal(random_indexing_vectors(text_of(articles, 2), 16, seed=7), expected)

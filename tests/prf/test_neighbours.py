import math
import shutil

import numpy as np
import pytest
from scipy.sparse import csr_array

from indexes.store.index import open_index
from indexes.vectors.manifest import Cost
from indexes.vectors.space import WordVectors
from indexes.vectors.storage import save_vectors
from prf.expansion import Expansion, ExpansionSettings, Term
from prf.neighbours import expand_by_vectors

VECTORS = {"car": [3, 0], "city": [0, 4], "road": [6, 8], "bus": [1, 1], "moon": [-1, 0], "unseen": [0, 0]}


@pytest.fixture(scope="module", params=[np.array, csr_array])
def expand(request, sample_index, tmp_path_factory):
    index = open_index(shutil.copytree(sample_index, tmp_path_factory.mktemp("vectors") / "index"))
    matrix = request.param(np.array(list(VECTORS.values()), np.float32))
    save_vectors(index, "ds", WordVectors(list(VECTORS), matrix, len(VECTORS)), {}, Cost(0, 0, None))

    def terms_of(prompt, terms=200):
        plain = Expansion(prompt, "ds", tuple(prompt.split()), ())
        return expand_by_vectors(index, plain, ExpansionSettings("ds", terms)).terms

    return terms_of


def test_terms_are_weighted_by_their_cosine_with_the_summed_prompt(expand):
    # The sum is (3, 4). "moon" points away from it, and a frequency cannot be negative.
    assert expand("car city unknown") == (
        Term("road", pytest.approx(1), False),
        Term("bus", pytest.approx(7 / (5 * math.sqrt(2))), False),
        Term("city", pytest.approx(4 / 5), True),
        Term("car", pytest.approx(3 / 5), True),
    )


def test_a_repeated_word_counts_each_time(expand):
    assert expand("car car car car city city city", 1) == (Term("bus", pytest.approx(1), False),)


@pytest.mark.parametrize("terms", [0, 1, 3])
def test_only_the_nearest_are_kept(expand, terms):
    assert expand("car city", terms) == expand("car city")[:terms]


def test_a_prompt_without_vectors_has_no_neighbours(expand):
    assert expand("unknown unseen") == ()

import json
import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction import DictVectorizer
from sklearn.metrics.pairwise import cosine_similarity

from indexes.analysis.analyser import analyse
from indexes.build.builder import build_index
from indexes.store.index import open_index
from prf.expansion import Expansion, Term
from scoring.published.overlap import overlap
from scoring.text.lexicon import Lexicon
from scoring.text.matrices import term_counts

# Of N = 8 articles, "cat" is in 1, "dog" in 3 and "fish" in 1, so their idf is log 4, log 2 and log 4.
ARTICLES = ["cat dog", "dog", "dog", "fish", "tree", "stone", "river", "cloud"]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    lines = (json.dumps({"id": str(at), "title": "", "text": text}) for at, text in enumerate(ARTICLES))
    (folder / "articles.jsonl").write_text("\n".join(lines))
    return build_index([folder / "articles.jsonl"], folder / "index")


def measures(index, texts, prompt, terms=()):
    lexicon = Lexicon(index.terms)
    tokens = lexicon.read(texts)
    expansion = Expansion(prompt, "prf", tuple(analyse(prompt)), tuple(terms))
    return overlap(lexicon, term_counts(tokens, len(lexicon)), [expansion])


def test_equation_1_and_the_coverages_worked_by_hand(tiny):
    # In units of log 2, over (cat, dog, fish):
    # s = (2, 2, 2), p = (2, 0, 0), p+e = (3, 0, 1), e\p = (0, 0, 1).
    found = measures(
        tiny,
        ["The cat, the dogs, a dog and fish."],
        "cat",
        [Term("cat", 0.5, True), Term("fish", 0.5, False)],
    )
    assert {name: value.item() for name, value in found._asdict().items()} == pytest.approx(
        {
            "cosine": 4 / math.sqrt(12 * 4),
            "expanded_cosine": 8 / math.sqrt(12 * 10),
            "expansion_cosine": 2 / math.sqrt(12 * 1),
            "essay_coverage": 1 / 3,
            "prompt_coverage": 1,
            "expanded_essay_coverage": 2 / 3,
            "expanded_prompt_coverage": 1,
        }
    )


def test_a_word_in_no_article_counts_only_if_the_prompt_has_it(tiny):
    assert measures(tiny, ["cat zorblax"], "cat").cosine.item() == pytest.approx(1)
    # In units of log 2, over (cat, zorblax): p = (2, 3) and s = (0, 3).
    assert measures(tiny, ["zorblax"], "cat zorblax").cosine.item() == pytest.approx(3 / math.sqrt(13))


def test_a_text_of_stop_words_overlaps_with_nothing(tiny):
    assert [value.item() for value in measures(tiny, ["it is as it was"], "cat")] == [0] * 7


def test_the_cosine_equals_scikit_learns(sample_index, sample_essays):
    index, prompt, texts = (
        open_index(sample_index),
        "traffic and pollution in a city",
        list(sample_essays.values()),
    )
    vectorizer = DictVectorizer()
    counts = vectorizer.fit_transform([Counter(analyse(text)) for text in [prompt, *texts]]).toarray()
    ids = index.terms.ids(vectorizer.feature_names_)
    rows = counts * np.where(ids < 0, 0, np.log(index.terms.documents / (1 + index.terms.df[ids])))
    expected = cosine_similarity(rows[1:], rows[:1])
    assert expected.max() > 0.1
    np.testing.assert_allclose(measures(index, texts, prompt).cosine, expected, atol=1e-12)


@given(st.lists(st.text("ab cars'’é.\n漢", max_size=30), min_size=1, max_size=5))
def test_a_large_batch_is_read_as_a_small_one_is(sample_index, texts):
    lexicon = Lexicon(open_index(sample_index).terms)
    small = lexicon.read(texts)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("scoring.text.lexicon._BULK_CHARACTERS", 0)
        large = lexicon.read(texts)
    for name in ("hashes", "columns", "kinds", "offsets"):
        assert getattr(large, name).tolist() == getattr(small, name).tolist()

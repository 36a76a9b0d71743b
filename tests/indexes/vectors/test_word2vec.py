import sys
from collections import Counter
from dataclasses import replace
from itertools import chain

import numpy as np
import pytest

from indexes.errors import OnpromptError
from indexes.vectors.space import WordVectors
from indexes.vectors.word2vec import Word2VecSettings, train_on_sentences

SMALL = Word2VecSettings(dimensions=16, epochs=2, sample=0, workers=1)
TOPICS = [["cat", "dog", "pet", "paw"], ["sun", "moon", "star", "sky"]]


@pytest.mark.parametrize("settings", [SMALL, replace(SMALL, skip_gram=True, add_contexts=True)])
def test_words_of_one_topic_end_up_together_even_on_very_long_lines(need, settings):
    need("gensim")
    random = np.random.default_rng(0)
    lines = [["filler"] * 10_000 + random.choice(topic, 3000).tolist() for topic in TOPICS] + [["rare"]]
    words, matrix = train_on_sentences(lambda: lines, Counter(chain(*lines)), settings)
    assert (words[0], matrix.shape, matrix.dtype) == ("filler", (9, 16), np.float32)
    vectors = WordVectors(words, matrix, len(words))
    for topic in TOPICS:
        assert {word for word, _ in vectors.nearest(vectors.total(topic[:1]), 4)} == set(topic)


def test_a_failure_while_reading_is_raised(need):
    need("gensim")

    def sentences():
        yield ["cat", "dog"]
        raise OSError("unplugged")

    with pytest.raises(OSError, match="unplugged"):
        train_on_sentences(sentences, {"cat": 9, "dog": 9}, SMALL)


def test_too_little_text_is_explained():
    with pytest.raises(OnpromptError, match="No word occurs 5 times"):
        train_on_sentences(list, {"cat": 1}, SMALL)


def test_missing_gensim_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "gensim.models", None)
    with pytest.raises(OnpromptError, match="EXTRAS=vectors"):
        train_on_sentences(list, {"cat": 9}, SMALL)

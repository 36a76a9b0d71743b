import math

import numpy as np
import pytest
from scipy.stats import norm

from indexes.errors import OnpromptError
from indexes.sentence_models.corpus import read_corpus
from indexes.sentence_models.weights import cost_and_gradient, draw_triples, learn_weights


def topical_corpus(random):
    """Each article draws on the words of one topic, and every sentence on the same fillers."""

    def sentence(topic):
        return " ".join(
            [f"topic{topic}x{n}" for n in random.integers(4, size=2)]
            + [f"filler{n}" for n in random.integers(6, size=5)]
        )

    return read_corpus(["\n".join(sentence(n % 8) for _ in range(10)) for n in range(40)], 10**6)


def test_the_cost_of_a_triple_worked_by_hand():
    corpus = read_corpus(["a a b\nb b b\na a a"], 100)
    weights, vectors = np.array([2.0, 3.0]), np.eye(2)
    # u = (4, 3) / 5, and the other two lie along the axes.
    assert cost_and_gradient(weights, vectors, corpus, np.array([[0], [1], [2]]))[0] == pytest.approx(1 / 5)
    cost, tokens, _ = cost_and_gradient(weights, vectors, corpus, np.array([[0], [2], [1]]))
    assert (cost, len(tokens)) == (0, 0)


@pytest.mark.parametrize("seed", range(3))
def test_the_gradient_agrees_with_central_differences(seed):
    random = np.random.default_rng(seed)
    corpus = topical_corpus(random)
    vectors, weights = random.normal(size=(len(corpus.words), 7)), random.normal(1, 1, len(corpus.words))
    triples = draw_triples(corpus, 40, random)

    def cost(change):
        return cost_and_gradient(weights + change, vectors, corpus, triples)[0]

    numerical = [(cost(step) - cost(-step)) / 2e-6 for step in 1e-6 * np.eye(len(weights))]
    _, tokens, slopes = cost_and_gradient(weights, vectors, corpus, triples)
    assert np.abs(numerical).max() > 0.1
    assert np.bincount(tokens, slopes, len(weights)) == pytest.approx(numerical, abs=1e-6)


def test_a_sentence_that_sums_to_nothing_spoils_no_weight():
    corpus = read_corpus(["a a a\nb b b\nb b a"], 100)
    assert np.isfinite(learn_weights(corpus, np.array([[0.0, 0.0], [1.0, 2.0]]), 500, seed=1)).all()


def test_neighbours_are_other_sentences_of_the_same_article():
    corpus = read_corpus(["a b c\n" * size for size in (1, 2, 1, 5, 3)], 1000)
    main, nearby, anywhere = draw_triples(corpus, 2000, np.random.default_rng(0))
    article = np.repeat(range(5), (1, 2, 1, 5, 3))
    assert (main != nearby).all()
    assert (article[main] == article[nearby]).all()
    assert set(anywhere) == set(range(12))


def test_offsets_follow_a_normal_of_sd_two_and_a_half_without_zero():
    main, nearby, _ = draw_triples(read_corpus(["a b c\n" * 5000], 10**6), 50_000, np.random.default_rng(0))
    for offset in (-4, -1, 1, 2, 6):
        expected = (norm.cdf(offset + 0.5, 0, 2.5) - norm.cdf(offset - 0.5, 0, 2.5)) / (2 * norm.sf(0.2))
        assert math.isclose(np.mean(nearby - main == offset), expected, abs_tol=0.006)


def test_topic_words_end_up_heavier_than_fillers_and_a_seed_repeats():
    random = np.random.default_rng(0)
    corpus = topical_corpus(random)
    vectors = random.normal(size=(len(corpus.words), 30)).astype(np.float32)
    weights = learn_weights(corpus, vectors, 5000, seed=1)
    is_filler = np.array([word.startswith("filler") for word in corpus.words])
    assert np.abs(weights[is_filler]).mean() < weights[~is_filler].mean() / 2
    assert (weights == learn_weights(corpus, vectors, 5000, seed=1)).all()
    assert (weights != learn_weights(corpus, vectors, 5000, seed=2)).any()


def test_texts_of_one_sentence_are_refused():
    with pytest.raises(OnpromptError, match="two sentences"):
        learn_weights(read_corpus(["a b c", "c b a"], 100), np.eye(3), 10, seed=1)

import math

import numpy as np
import pytest

from indexes.errors import OnpromptError
from indexes.sentence_models.corpus import read_corpus
from indexes.sentence_models.settings import ThoughtSettings
from indexes.sentence_models.thought_training import learn_thoughts, middle_sentences, padded
from indexes.sentence_models.thoughts import PADDING, SkipThoughts

TOPICS = 6


@pytest.fixture(scope="module")
def corpus():
    """Sentences of one article share a topic. Their vectors are random, so only training can show it."""
    random = np.random.default_rng(0)

    def sentence(topic):
        return " ".join(f"t{topic}w{n}" for n in random.integers(6, size=random.integers(3, 6)))

    return read_corpus(["\n".join(sentence(n % TOPICS) for _ in range(8)) for n in range(120)], 10**6)


@pytest.fixture(scope="module")
def trained(need, corpus):
    need("jax")
    vectors = np.random.default_rng(1).normal(size=(len(corpus.words), 24)).astype(np.float32)
    return learn_thoughts(corpus, vectors, ThoughtSettings(size=16, sentences=25_000, length=5))


def test_two_steps_of_the_gru_worked_by_hand():
    # Both gates are half open, and the candidate is tanh(word + 2 * reset * state).
    from_word, from_state = np.eye(2, 6, 4), 2 * np.eye(2, 6, 4)
    model = SkipThoughts({"a": 0, "b": 1}, np.eye(2), from_word, from_state, np.zeros(6))
    first = math.tanh(1) / 2
    state = np.array([(first + math.tanh(first)) / 2, math.tanh(1) / 2])
    assert model.encode(["a unknown b"])[0] == pytest.approx(state / np.linalg.norm(state))


def test_runs_of_three_sentences_stay_inside_an_article():
    assert middle_sentences(read_corpus(["a b c\n" * n for n in (1, 4, 2, 3)], 100)).tolist() == [2, 3, 8]
    with pytest.raises(OnpromptError, match="three sentences"):
        middle_sentences(read_corpus(["a b c\n" * 2], 100))


def test_sentences_are_cut_or_padded_to_one_length():
    columns = padded(read_corpus(["a b c d e\nc b a"], 100), np.array([0, 1]), 4)
    assert columns.T.tolist() == [[0, 1, 2, 3], [2, 1, 0, PADDING]]


def test_the_decoders_predict_better_as_training_goes_on(trained):
    _, losses = trained
    assert np.mean(losses[-20:]) < losses[0] - 0.7 * math.log(TOPICS)


def test_sentences_with_the_same_neighbours_come_together_without_sharing_a_word(trained):
    model, _ = trained
    left, right = (
        model.encode([" ".join(f"t{topic}w{n}" for n in half) for topic in range(TOPICS)])
        for half in ((0, 1, 2), (3, 4, 5))
    )
    assert (left @ right.T).argmax(axis=1).tolist() == list(range(TOPICS))


def test_numpy_encodes_as_jax_does(trained, corpus):
    import jax.numpy as jnp

    from indexes.sentence_models.network import Gru, encode

    model, _ = trained
    columns = padded(corpus, np.arange(40), 7)
    gru = Gru(model.from_word, model.from_state, model.bias)
    expected = np.asarray(encode(gru, jnp.asarray(model.vectors, jnp.float32), columns))
    texts = [" ".join(corpus.words[token] for token in row if token != PADDING) for row in columns.T]
    assert model.encode(texts) == pytest.approx(
        expected / np.linalg.norm(expected, axis=1)[:, None], abs=1e-5
    )


def test_word_order_matters_and_a_text_is_the_sum_of_its_sentences(trained):
    forward, backward, both = trained[0].encode(["t0w0 t1w1", "t1w1 t0w0", "t0w0 t1w1. T1w1 t0w0."])
    assert np.abs(forward - backward).max() > 0.01
    assert both == pytest.approx(forward + backward)

"""Skip-thoughts in JAX: a GRU encoder, and GRU decoders of the previous and the next sentence.

Equations are those of Kiros et al. (2015). Word vectors stay fixed, at the input and at the output, and the
softmax is sampled. That leaves few enough parameters to learn on a CPU, and every word that has a vector can
be read, as after the paper's vocabulary expansion.
"""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from numpy.typing import NDArray

from indexes.sentence_models.thoughts import PADDING
from indexes.sentence_models.weights import Floats

_PEAK_RATE = 0.003
_LARGEST_GRADIENT = 1.0
# Predictions are multiplied by this over a word vector's length, so that logits can grow in few steps.
_OUTPUT_GAIN = 4


class Gru(NamedTuple):
    from_word: jax.Array
    from_state: jax.Array
    bias: jax.Array


class Decoder(NamedTuple):
    gru: Gru
    from_thought: jax.Array
    to_word: jax.Array


class Network(NamedTuple):
    encoder: Gru
    previous: Decoder
    next: Decoder


class Batch(NamedTuple):
    """Word numbers, as positions by sentences, and the words drawn by frequency for the sampled softmax."""

    previous: NDArray[np.int32]
    middle: NDArray[np.int32]
    next: NDArray[np.int32]
    rivals: NDArray[np.int32]


def new_network(dimensions: int, size: int, random: np.random.Generator) -> Network:
    def matrix(rows: int, columns: int, scale: float = 1.0) -> jax.Array:
        return jnp.asarray(random.normal(0, scale / np.sqrt(rows), (rows, columns)), jnp.float32)

    def gru(update_bias: float) -> Gru:
        bias = jnp.zeros(3 * size).at[size : 2 * size].set(update_bias)
        return Gru(matrix(dimensions, 3 * size, 0.5), matrix(size, 3 * size, 0.5), bias)

    def decoder() -> Decoder:
        return Decoder(gru(0.0), matrix(size, 3 * size), matrix(size, dimensions, 0.1))

    # With its update gate nearly shut, the encoder remembers a sentence's first words from the start.
    return Network(gru(-3.0), decoder(), decoder())


def _states(gru: Gru, inputs: jax.Array, present: jax.Array) -> jax.Array:
    """The state after each position (equations 1 to 4, and 5 to 8). Padding leaves a state as it is."""
    size = len(gru.from_state)
    to_gates, to_candidate = jnp.split(gru.from_state, [2 * size], axis=1)

    def step(state: jax.Array, position: tuple[jax.Array, jax.Array]) -> tuple[jax.Array, jax.Array]:
        word, is_word = position
        reset, update = jnp.split(jax.nn.sigmoid(word[:, : 2 * size] + state @ to_gates), 2, axis=1)
        candidate = jnp.tanh(word[:, 2 * size :] + (reset * state) @ to_candidate)
        state += is_word[:, None] * update * (candidate - state)
        return state, state

    return jax.lax.scan(step, jnp.zeros((inputs.shape[1], size)), (inputs + gru.bias, present))[1]


def encode(encoder: Gru, vectors: jax.Array, sentences: NDArray[np.int32]) -> jax.Array:
    """Each sentence's thought: the state after its last word."""
    return _states(encoder, vectors[sentences] @ encoder.from_word, jnp.not_equal(sentences, PADDING))[-1]


def _surprise(
    decoder: Decoder, thoughts: jax.Array, words: jax.Array, present: jax.Array, rivals: jax.Array
) -> jax.Array:
    """Minus the log probability of the sentences, given the thoughts (equation 9).

    P(w) is proportional to frequency(w) * exp(prediction . w). Rivals are drawn by frequency, which cancels.
    """
    words_before = jnp.concatenate([jnp.zeros_like(words[:1]), words[:-1]])
    inputs = words_before @ decoder.gru.from_word + thoughts @ decoder.from_thought
    predictions = _states(decoder.gru, inputs, present) @ decoder.to_word
    predictions *= _OUTPUT_GAIN / np.sqrt(words.shape[-1])
    right = (predictions * words).sum(axis=-1)
    total = jnp.logaddexp(right, jax.nn.logsumexp(predictions @ rivals.T, axis=-1))
    return jnp.sum((total - right) * present)


def loss(network: Network, vectors: jax.Array, batch: Batch) -> jax.Array:
    """Equation 10, negated, for each predicted word."""
    thoughts = encode(network.encoder, vectors, batch.middle)
    surprise, words = jnp.zeros(()), jnp.zeros(())
    for decoder, sentences in (network.previous, batch.previous), (network.next, batch.next):
        present = jnp.not_equal(sentences, PADDING)
        surprise += _surprise(decoder, thoughts, vectors[sentences], present, vectors[batch.rivals])
        words += present.sum()
    return surprise / words


def descend(
    network: Network, vectors: Floats, batches: Iterable[Batch], steps: int
) -> Iterator[tuple[Network, float]]:
    """The network after each step of Adam, with the loss that the step's batch had before it."""
    rate = optax.linear_onecycle_schedule(max(steps, 20), _PEAK_RATE, pct_start=0.05, pct_final=0.95)
    optimiser = optax.chain(optax.clip_by_global_norm(_LARGEST_GRADIENT), optax.adam(rate))
    state, table = optimiser.init(network), jnp.asarray(vectors, jnp.float32)
    for batch in batches:
        network, state, value = _step(optimiser, network, state, table, batch)
        yield network, float(value)


@partial(jax.jit, static_argnums=0)
def _step(
    optimiser: Any, network: Network, state: Any, vectors: jax.Array, batch: Batch
) -> tuple[Network, Any, jax.Array]:
    value, gradient = jax.value_and_grad(loss)(network, vectors, batch)
    updates, state = optimiser.update(gradient, state)
    return optax.apply_updates(network, updates), state, value

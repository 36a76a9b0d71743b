"""Training skip-thoughts on runs of three sentences."""

from collections.abc import Iterator
from importlib import import_module

import numpy as np
from numpy.typing import NDArray

from indexes.errors import OnpromptError
from indexes.progress import counting_bar
from indexes.sentence_models.corpus import Corpus
from indexes.sentence_models.settings import ThoughtSettings
from indexes.sentence_models.thoughts import PADDING, SkipThoughts
from indexes.sentence_models.weights import Floats, row_lengths

BATCH = 64
RIVALS = 256


def require_jax() -> None:
    try:
        import_module("indexes.sentence_models.network")
    except ImportError as error:
        raise OnpromptError(
            f"Training skip-thoughts needs JAX and optax ({error}). "
            "Install the `skip-thoughts` extra: `make install EXTRAS=skip-thoughts`."
        ) from None


def middle_sentences(corpus: Corpus) -> NDArray[np.int64]:
    """The sentences that have one before and one after them in the same article."""
    inside = np.ones(len(corpus), bool)
    inside[corpus.article_starts[:-1]] = inside[corpus.article_starts[1:] - 1] = False
    if not inside.any():
        raise OnpromptError("No text in the sources has three sentences of known words. Give running text.")
    return np.flatnonzero(inside)


def padded(corpus: Corpus, sentences: NDArray[np.int64], length: int) -> NDArray[np.int32]:
    """The sentences' first `length` words, a column for each sentence."""
    positions = corpus.sentence_starts[sentences] + np.arange(length)[:, None]
    present = positions < corpus.sentence_starts[sentences + 1]
    return np.where(present, corpus.tokens.take(positions, mode="clip"), np.int32(PADDING))


def standardised(vectors: Floats) -> Floats:
    """Word vectors centred and of equal length, with components of about 1, whoever trained them."""
    units = vectors / row_lengths(vectors)
    units -= units.mean(axis=0)
    units *= np.sqrt(units.shape[1]) / row_lengths(units)
    return units.astype(np.float16)


def learn_thoughts(
    corpus: Corpus, vectors: Floats, settings: ThoughtSettings
) -> tuple[SkipThoughts, list[float]]:
    """The trained encoder, and the loss at each step."""
    require_jax()
    from indexes.sentence_models.network import Batch, descend, new_network

    random = np.random.default_rng(settings.seed)
    middles = random.permutation(middle_sentences(corpus))
    steps = -(-settings.sentences // BATCH)

    def batches() -> Iterator[Batch]:
        for step in range(steps):
            chosen = middles.take(np.arange(step * BATCH, (step + 1) * BATCH), mode="wrap")
            before, middle, after = (padded(corpus, chosen + shift, settings.length) for shift in (-1, 0, 1))
            yield Batch(before, middle, after, random.choice(corpus.tokens, RIVALS))

    vectors = standardised(vectors)
    network, losses = new_network(vectors.shape[1], settings.size, random), []
    with counting_bar("Training skip-thoughts", "sentences", steps * BATCH) as progress:
        for trained, loss in descend(network, vectors, batches(), steps):
            network = trained
            losses.append(loss)
            progress.update(BATCH)
            progress.set_postfix_str(f"loss {np.mean(losses[-100:]):.3f}", refresh=False)
    rows = {word: row for row, word in enumerate(corpus.words)}
    return SkipThoughts(rows, vectors, *map(np.asarray, network.encoder)), losses

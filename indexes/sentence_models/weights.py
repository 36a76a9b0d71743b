"""A weight for each word: its IDF, or the one that Rei and Cummins (2016) learn from nearby sentences."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from indexes.errors import OnpromptError
from indexes.progress import counting_bar
from indexes.sentence_models.corpus import Corpus

Floats = NDArray[np.floating[Any]]

LEARNING_RATE = 0.1
NEIGHBOUR_SD = 2.5
# The authors update after every triple. Adding up this many updates at once lets numpy do the work.
BATCH = 128


def sentence_idf(corpus: Corpus) -> Floats:
    """IDF(w) = log(N / (1 + n_w)), where n_w of the N sentences have the word."""
    having = np.zeros(len(corpus.words), np.int64)
    for tokens, starts in corpus.blocks():
        shape = (len(starts) - 1, len(having))
        occurs = sparse.csr_array((np.ones(len(tokens), bool), tokens, starts), shape=shape, copy=True)
        occurs.sum_duplicates()
        having += np.bincount(occurs.indices, minlength=len(having))
    return np.log(len(corpus) / (1 + having))


def weighted_sums(
    weights: Floats, vectors: Floats, tokens: NDArray[np.int32], starts: NDArray[np.int64]
) -> Floats:
    """u = the sum of g_w * w over a sentence's words, for each sentence of `Corpus.gather`."""
    sentences = sparse.csr_array((weights[tokens], tokens, starts), shape=(len(starts) - 1, len(vectors)))
    sums: Floats = sentences @ vectors
    return sums


def row_lengths(rows: Floats) -> Floats:
    """A column of L2 norms to divide by, in which a row of zeros has 1 and so stays zero."""
    lengths = np.sqrt(np.einsum("ij,ij->i", rows, rows))[:, None]
    return np.where(lengths > 0, lengths, 1)


def cost_and_gradient(
    weights: Floats, vectors: Floats, corpus: Corpus, triples: NDArray[np.int64]
) -> tuple[float, NDArray[np.int32], Floats]:
    """cost = max(cos(u, z) - cos(u, v), 0), summed over the columns (u, v, z) of `triples`.

    The gradient comes as word numbers and a slope for each. A repeated word's slopes add up.
    """
    sums = weighted_sums(weights, vectors, *corpus.gather(triples.ravel()))
    lengths = row_lengths(sums)
    units = (sums / lengths).reshape(3, triples.shape[1], -1)
    costs = np.einsum("ij,ij->i", units[0], units[2] - units[1])
    wrong = costs > 0
    u, v, z = units[:, wrong]
    unit, by_unit = np.concatenate([u, v, z]), np.concatenate([z - v, -u, u])
    # Normalising discards whatever part of a change lies along the sum itself.
    by_sum = by_unit - unit * np.einsum("ij,ij->i", by_unit, unit)[:, None]
    by_sum /= lengths[np.tile(wrong, 3)]
    tokens, starts = corpus.gather(triples[:, wrong].ravel())
    slopes = np.einsum("ij,ij->i", vectors[tokens], np.repeat(by_sum, np.diff(starts), axis=0))
    return float(costs[wrong].sum()), tokens, slopes


def draw_triples(corpus: Corpus, count: int, random: np.random.Generator) -> NDArray[np.int64]:
    """Rows of main sentences u, nearby sentences v of the same article, and random sentences z."""
    sizes = np.diff(corpus.article_starts)
    with_neighbours = np.flatnonzero(np.repeat(sizes > 1, sizes))
    if not len(with_neighbours):
        raise OnpromptError("No text in the sources has two sentences of known words. Give running text.")
    main = random.choice(with_neighbours, count)
    article = np.searchsorted(corpus.article_starts, main, side="right") - 1
    first, end = corpus.article_starts[article], corpus.article_starts[article + 1]
    nearby, pending = main.copy(), np.arange(count)
    while len(pending):
        offsets = np.rint(random.normal(0, NEIGHBOUR_SD, len(pending))).astype(np.int64)
        drawn = nearby[pending] = main[pending] + offsets
        pending = pending[(offsets == 0) | (drawn < first[pending]) | (drawn >= end[pending])]
    return np.stack([main, nearby, random.integers(len(corpus), size=count)])


def learn_weights(corpus: Corpus, vectors: Floats, triples: int, seed: int) -> Floats:
    """Stochastic gradient descent on the weights alone, each from 1.0."""
    random = np.random.default_rng(seed)
    weights = np.ones(len(vectors), vectors.dtype)
    at_once = 1000 * BATCH
    with counting_bar("Learning weights", "triples", triples) as progress:
        for done in range(0, triples, at_once):
            drawn = draw_triples(corpus, min(at_once, triples - done), random)
            for first in range(0, drawn.shape[1], BATCH):
                batch = drawn[:, first : first + BATCH]
                _, tokens, slopes = cost_and_gradient(weights, vectors, corpus, batch)
                np.subtract.at(weights, tokens, LEARNING_RATE * slopes)
                progress.update(batch.shape[1])
    return weights

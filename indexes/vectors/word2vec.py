"""CBOW and skip-gram with negative sampling (section 3.4), trained by gensim."""

import io
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, redirect_stderr
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexes.cores import usable_cores
from indexes.errors import OnpromptError
from indexes.progress import counting_bar

# gensim silently drops the rest of a longer sentence.
_LONGEST_SENTENCE = 10_000
# One thread feeds all the others, so more than this only contend for it.
_MOST_WORKERS = 12


@dataclass(frozen=True)
class Word2VecSettings:
    """`window` is words either side, and `sample` the frequency above which a word is thinned out.

    `add_contexts` adds each word's context vector to its own (Levy, Goldberg and Dagan 2015).
    `workers` defaults to the number of cores; only with 1 does the seed fix the result.
    """

    skip_gram: bool = False
    dimensions: int = 400
    window: int = 5
    min_count: int = 5
    epochs: int = 5
    negative: int = 5
    sample: float = 1e-4
    learning_rate: float = 0.05
    add_contexts: bool = False
    seed: int = 1
    workers: int | None = None


def require_gensim() -> Any:
    """gensim's Word2Vec class, or an error that says how to get it."""
    try:
        from gensim.models import Word2Vec
    except ImportError as error:
        raise OnpromptError(
            f"Training word2vec needs gensim ({error}). "
            "Install the `vectors` extra: `make install EXTRAS=vectors`."
        ) from None
    return Word2Vec


def train_on_sentences(
    sentences: Callable[[], Iterable[list[str]]], counts: Mapping[str, int], settings: Word2VecSettings
) -> tuple[list[str], NDArray[np.float32]]:
    """Train on what `sentences` yields at each call, given the count of every word in it."""
    if max(counts.values(), default=0) < settings.min_count:
        raise OnpromptError(
            f"No word occurs {settings.min_count} times. Give more text, or a lower minimum count."
        )
    model = require_gensim()(
        sg=int(settings.skip_gram),
        vector_size=settings.dimensions,
        window=settings.window,
        min_count=settings.min_count,
        negative=settings.negative,
        sample=settings.sample,
        alpha=settings.learning_rate,
        seed=settings.seed,
        workers=settings.workers or min(usable_cores(), _MOST_WORKERS),
    )
    model.build_vocab_from_freq(dict(counts))
    total = sum(counts.values())
    name = "skip-gram" if settings.skip_gram else "CBOW"
    with (
        counting_bar(f"Training {name}", "words", total * settings.epochs) as progress,
        _without_false_alarms(),
    ):
        corpus = _Corpus(sentences, progress.update)
        model.train(corpus, total_words=total, epochs=settings.epochs)
    if corpus.failure:
        raise corpus.failure
    matrix = model.wv.vectors + model.syn1neg if settings.add_contexts else model.wv.vectors
    return list(model.wv.index_to_key), np.asarray(matrix, np.float32)


@dataclass
class _Corpus:
    """Sentences that gensim can read once per epoch. It reads them in a thread, and hangs if that raises."""

    sentences: Callable[[], Iterable[list[str]]]
    advance: Callable[[int], object]
    failure: Exception | None = None

    def __iter__(self) -> Iterator[list[str]]:
        try:
            for sentence in () if self.failure else self.sentences():
                for start in range(0, len(sentence), _LONGEST_SENTENCE):
                    yield sentence[start : start + _LONGEST_SENTENCE]
                self.advance(len(sentence))
        except Exception as error:
            self.failure = error


@contextmanager
def _without_false_alarms() -> Iterator[None]:
    """gensim 4.4 reports an "ignored exception" whenever a dot product happens to be exactly -1."""
    messages = io.StringIO()
    try:
        with redirect_stderr(messages):
            yield
    finally:
        lines = messages.getvalue().splitlines(keepends=True)
        sys.stderr.writelines(line for line in lines if "our_dot_" not in line and line.strip())

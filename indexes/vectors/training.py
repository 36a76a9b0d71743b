"""Train or import a method's vectors, and store them with the index."""

import math
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexes.errors import OnpromptError
from indexes.store.index import Index
from indexes.vectors import ppmi, random_indexing
from indexes.vectors.cooccurrence import write_text
from indexes.vectors.manifest import Cost, VectorsManifest, stored_vectors
from indexes.vectors.pretrained import term_vectors
from indexes.vectors.space import WordVectors
from indexes.vectors.storage import save_vectors
from indexes.vectors.word2vec import Word2VecSettings, train_on_sentences

PAPER_MIN_COUNT = 200
# Roughly the terms in the paper's 4.4 million articles.
_PAPER_TOKENS = 1_500_000_000

WORD2VEC = {
    "cbow": Word2VecSettings(window=5, epochs=5, sample=1e-5, learning_rate=0.075, add_contexts=True),
    "skip": Word2VecSettings(
        skip_gram=True, window=10, epochs=3, sample=1e-5, learning_rate=0.05, add_contexts=True
    ),
}
# A small corpus cannot spare tokens, and needs more passes.
_THINNED_ABOVE_COUNT = 400
_FEWEST_TOKENS_SEEN = 10_000_000
_MOST_EPOCHS = 30
_INAPPLICABLE = {"ds": ("dimensions", "epochs"), "ri": ("epochs",)}

_Made = tuple[WordVectors, dict[str, object]]


@dataclass(frozen=True)
class TrainingOptions:
    """Departures from a method's defaults. `window` is words either side."""

    min_count: int | None = None
    window: int | None = None
    dimensions: int | None = None
    epochs: int | None = None

    def __post_init__(self) -> None:
        for name, value in self.given().items():
            if value < 1:
                raise OnpromptError(f"--{name.replace('_', '-')} is {value}. Give 1 or more.")

    def given(self) -> dict[str, int]:
        return {name: value for name, value in asdict(self).items() if value is not None}

    def applying_to(self, method: str) -> "TrainingOptions":
        return replace(self, **dict.fromkeys(_INAPPLICABLE.get(method, ())))


def scaled_min_count(tokens: int) -> int:
    """The paper's 200, scaled by the square root of the corpus's size, as its vocabulary is (Heaps' law)."""
    return min(PAPER_MIN_COUNT, max(2, round(PAPER_MIN_COUNT * math.sqrt(tokens / _PAPER_TOKENS))))


def scaled_word2vec(settings: Word2VecSettings, tokens: int) -> Word2VecSettings:
    """Thin out less and train for longer on a small corpus, whose vectors would otherwise stay random."""
    return replace(
        settings,
        sample=max(settings.sample, min(_THINNED_ABOVE_COUNT / tokens, 0.01)),
        epochs=max(settings.epochs, min(_FEWEST_TOKENS_SEEN // tokens, _MOST_EPOCHS)),
    )


def train_vectors(index: Index, method: str, options: TrainingOptions | None = None) -> VectorsManifest:
    """Train on the index's own text. Earlier vectors stay in place until the new ones are complete."""
    options = options or TrainingOptions()
    for name in _INAPPLICABLE.get(method, ()):
        if name in options.given():
            raise OnpromptError(f"--{name} does not apply to {method}. Leave it out, or change --method.")
    options = replace(options, min_count=options.min_count or scaled_min_count(len(index.tokens)))
    train = _predicted if method in WORD2VEC else _counted
    return _store(index, method, lambda: train(index, method, options))


def import_vectors(index: Index, method: str, path: Path) -> VectorsManifest:
    """Store a word2vec or GloVe file's vectors as the method's own."""
    return _store(index, method, lambda: (term_vectors(path, index.terms), {"file": path.name}))


def _store(index: Index, method: str, make: Callable[[], _Made]) -> VectorsManifest:
    started, cpu_started = time.perf_counter(), time.process_time()
    with stored_vectors(index, method).writing():
        vectors, settings = make()
        index.check()
        cost = Cost(time.perf_counter() - started, time.process_time() - cpu_started, _peak_bytes())
        return save_vectors(index, method, vectors, settings, cost)


def _vocabulary(index: Index, min_count: int) -> NDArray[np.intp]:
    """The ids of the terms that are common enough, commonest first."""
    counts = np.asarray(index.terms.cf, np.int64)
    ids = np.flatnonzero(counts >= min_count)
    if len(ids) < 2:
        raise OnpromptError(
            f"Fewer than two terms of this index occur {min_count} times. "
            "Index more text, or lower --min-count."
        )
    return ids[np.argsort(-counts[ids], kind="stable")]


def _counted(index: Index, method: str, options: TrainingOptions) -> _Made:
    ids = _vocabulary(index, options.min_count or 1)
    row_of = np.full(len(index.terms), -1, np.int32)
    row_of[ids] = np.arange(len(ids))
    window = options.window or (ppmi.WINDOW if method == "ds" else random_indexing.WINDOW)
    settings: dict[str, object] = {"min_count": options.min_count, "window": window}
    # Beside the index, because the system's temporary folder is often held in memory.
    with tempfile.TemporaryFile(dir=index.store("")) as scratch:
        text = write_text(index.tokens, np.asarray(index.offsets, np.int64), row_of, window, scratch)
        if method == "ds":
            matrix = ppmi.ppmi_vectors(text)
            settings["threshold"] = ppmi.THRESHOLD
        else:
            dimensions = settings["dimensions"] = options.dimensions or random_indexing.DIMENSIONS
            matrix = random_indexing.random_indexing_vectors(text, dimensions)
    return WordVectors(index.terms.names(ids), matrix, len(ids)), settings


def _predicted(index: Index, method: str, options: TrainingOptions) -> _Made:
    defaults = scaled_word2vec(WORD2VEC[method], len(index.tokens))
    settings = replace(defaults, **options.given())  # type: ignore[arg-type]
    ids = _vocabulary(index, settings.min_count)
    terms = index.terms.names(ids)
    name_of = np.full(len(index.terms), "", object)
    name_of[ids] = terms
    common = np.asarray(index.terms.cf) >= settings.min_count
    random = np.random.default_rng(settings.seed)

    def articles() -> Iterator[list[str]]:
        # Sources come sorted by age or by wiki, and the last articles of an epoch would count the least.
        for doc in random.permutation(len(index.offsets) - 1):
            tokens = np.asarray(index.term_ids(doc))
            yield name_of[tokens[common[tokens]]].tolist()

    counts = dict(zip(terms, index.terms.cf[ids].tolist(), strict=True))
    terms, matrix = train_on_sentences(articles, counts, settings)
    return WordVectors(terms, matrix, len(terms)), asdict(settings)


def _peak_bytes() -> int | None:
    if sys.platform == "win32":
        return None
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)

"""From sources to stored models: what `train weights` and `train skip-thoughts` do."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np

from indexes.errors import OnpromptError
from indexes.sentence_models import storage
from indexes.sentence_models.corpus import Corpus, read_corpus
from indexes.sentence_models.embeddings import WordModel
from indexes.sentence_models.settings import ThoughtSettings, WeightSettings
from indexes.sentence_models.thought_training import learn_thoughts, require_jax
from indexes.sentence_models.thoughts import SkipThoughts
from indexes.sentence_models.weights import learn_weights, sentence_idf
from indexes.sentence_models.word_vectors import cbow_vectors, pretrained_vectors, trained_vocabulary
from indexes.sources import read_articles, source_name
from indexes.sources.download import EDITIONS
from indexes.store.index import Index
from indexes.vectors.word2vec import require_gensim

Sources = Sequence[str | Path]


def indexed_sources(index: Index) -> list[str]:
    """The sources that the index was built from, as `read_articles` takes them."""
    downloads = {source_name(edition): edition for edition in EDITIONS}
    for source in index.manifest.sources:
        if source not in downloads and not Path(source).exists():
            raise OnpromptError(
                f"The index was built from {source}, which is no longer there. "
                "Name the text to train on: any files or folders that `onprompt index` takes, or `simple`."
            )
    return [downloads.get(source, source) for source in index.manifest.sources]


def training_texts(index: Index, sources: Sources) -> Iterator[str]:
    """Damage that the user accepted with `index --allow-partial` is accepted here too."""
    accepted = bool(index.manifest.problems) and tuple(map(source_name, sources)) == index.manifest.sources
    return (article.text for article in read_articles(sources, accepted))


def _read(index: Index, sources: Sources, max_words: int) -> Corpus:
    return read_corpus(training_texts(index, sources), max_words)


def _record(sources: Sources, corpus: Corpus, started: float) -> dict[str, object]:
    return {
        "sources": [source_name(source) for source in sources],
        "running_words": len(corpus.tokens),
        "sentences": len(corpus),
        "vocabulary": len(corpus.words),
        "cpu_seconds": time.process_time() - started,
    }


def train_weights(
    index: Index, sources: Sources, settings: WeightSettings, vector_file: Path | None = None
) -> WordModel:
    """Train and store the vectors, IDF and learned weights. With no sources, read those of the index."""
    started = time.process_time()
    sources = sources or indexed_sources(index)
    storage.stored_model(index, "weights").check_writable()
    if vector_file:
        vocabulary, vectors = pretrained_vectors(vector_file)
        corpus = _read(index, sources, settings.max_words).over(vocabulary)
    else:
        require_gensim()
        corpus = _read(index, sources, settings.max_words)
        corpus = corpus.over(trained_vocabulary(corpus))
        vectors = cbow_vectors(corpus, settings)
    weights = learn_weights(corpus, vectors, settings.triples, settings.seed)
    model = WordModel(corpus.words, vectors, sentence_idf(corpus).astype(np.float32), weights)
    details = {"settings": asdict(settings), "vector_file": str(vector_file) if vector_file else None}
    storage.save_word_model(index, model, _record(sources, corpus, started) | details)
    return model


def train_skip_thoughts(index: Index, sources: Sources, settings: ThoughtSettings) -> SkipThoughts:
    """Train and store the encoder, over the word vectors that `train_weights` stored."""
    started = time.process_time()
    require_jax()
    sources = sources or indexed_sources(index)
    storage.stored_model(index, "skip-thoughts").check_writable()
    words = storage.load_word_model(index)
    corpus = _read(index, sources, settings.max_words).over(words.words)
    model, losses = learn_thoughts(corpus, words.vectors, settings)
    tenths = np.array_split(losses, min(10, len(losses)))
    details = {"settings": asdict(settings), "losses": [float(tenth.mean()) for tenth in tenths]}
    storage.save_skip_thoughts(index, model, _record(sources, corpus, started) | details)
    return model

"""Trained models, each in one file of arrays beside the index, so that it is replaced whole or not at all."""

from collections.abc import Iterable, Mapping
from typing import Any, Literal

import numpy as np

from indexes.errors import OnpromptError
from indexes.sentence_models.embeddings import WordModel
from indexes.sentence_models.thoughts import SkipThoughts
from indexes.store.artefact import Artefact
from indexes.store.index import Index

FORMAT_VERSION = 1

# A model is named after the `train` command that makes it.
Kind = Literal["weights", "skip-thoughts"]


def stored_model(index: Index, kind: Kind) -> Artefact:
    subject, remedy = f"The index's sentence model `{kind}`", f"run {index.command(f'train {kind}')}"
    return Artefact(
        index.store(f"sentence-{kind}.npz"), "about", FORMAT_VERSION, subject, remedy, zipped=True
    )


def is_trained(index: Index, kind: Kind) -> bool:
    return stored_model(index, kind).exists()


def _save(index: Index, kind: Kind, words: Iterable[str], training: Mapping[str, Any], **arrays: Any) -> None:
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise OnpromptError("Training diverged, so nothing was stored. Try another --seed or other vectors.")
    stored_model(index, kind).save({"training": training}, {"words": list(words), **arrays})


def training_record(index: Index, kind: Kind) -> dict[str, Any]:
    """The sources, settings and cost of a model's training."""
    with stored_model(index, kind).load() as (about, _):
        return dict(about["training"])


def save_word_model(index: Index, model: WordModel, training: Mapping[str, Any]) -> None:
    _save(
        index, "weights", model.words, training, vectors=model.vectors, idf=model.idf, weights=model.weights
    )


def load_word_model(index: Index) -> WordModel:
    with stored_model(index, "weights").load() as (_, read):
        return WordModel(*map(read, ("words", "vectors", "idf", "weights")))


def save_skip_thoughts(index: Index, model: SkipThoughts, training: Mapping[str, Any]) -> None:
    """The word vectors are stored again, so that training new ones leaves this model as it is."""
    gru = {"from_word": model.from_word, "from_state": model.from_state, "bias": model.bias}
    _save(index, "skip-thoughts", model.rows, training, vectors=model.vectors, **gru)


def load_skip_thoughts(index: Index) -> SkipThoughts:
    with stored_model(index, "skip-thoughts").load() as (_, read):
        rows = {word: row for row, word in enumerate(read("words"))}
        return SkipThoughts(rows, *map(read, ("vectors", "from_word", "from_state", "bias")))

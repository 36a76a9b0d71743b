"""Trained models, each in one file of arrays beside the index, so that it is replaced whole or not at all."""

import json
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from indexes.errors import OnpromptError
from indexes.sentence_models.embeddings import WordModel
from indexes.sentence_models.thoughts import SkipThoughts
from indexes.sentence_models.weights import Floats
from indexes.store.atomic import replace_file
from indexes.store.index import Index

FORMAT_VERSION = 1

# A model is named after the `train` command that makes it.
Kind = Literal["weights", "skip-thoughts"]


def model_path(index: Index, kind: Kind) -> Path:
    return index.store(f"sentence-{kind}.npz")


def is_trained(index: Index, kind: Kind) -> bool:
    return model_path(index, kind).is_file()


def require_writable(index: Index, kind: Kind) -> None:
    """Find out before training, not after it."""
    try:
        with replace_file(index.store(f"sentence-{kind}.probe")) as probe:
            probe.touch()
        index.store(f"sentence-{kind}.probe").unlink(missing_ok=True)
    except OSError as error:
        raise OnpromptError(
            f"Cannot store a model with the index at {index.location}: {error.strerror}. "
            "Make it writable, or copy it and name the copy with --index."
        ) from None


def _as_json(value: object) -> NDArray[np.uint8]:
    return np.frombuffer(json.dumps(value).encode(), np.uint8)


def _save(path: Path, words: Iterable[str], training: Mapping[str, Any], **arrays: Any) -> None:
    if not all(np.isfinite(array).all() for array in arrays.values()):
        raise OnpromptError("Training diverged, so nothing was stored. Try another --seed or other vectors.")
    with replace_file(path) as temporary, temporary.open("wb") as file:
        about = {"format_version": FORMAT_VERSION, "training": training}
        np.savez(file, about=_as_json(about), words=_as_json(list(words)), **arrays)


@contextmanager
def _opened(index: Index, kind: Kind) -> Iterator[Mapping[str, Floats]]:
    path, command = model_path(index, kind), f"`onprompt train {kind}`"
    if not path.is_file():
        raise OnpromptError(f"The index at {index.location} has no trained {kind}. Run {command}.")
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as stored:
            version = json.loads(stored["about"].tobytes())["format_version"]
            if version != FORMAT_VERSION:
                raise OnpromptError(
                    f"{path} has format {version!r}, and this onprompt reads format {FORMAT_VERSION}. "
                    f"Upgrade onprompt, or run {command} again."
                )
            yield stored
    except (zipfile.BadZipFile, ValueError, KeyError, EOFError, NotImplementedError) as error:
        raise OnpromptError(f"{path} is damaged. Run {command} again.") from error


def training_record(index: Index, kind: Kind) -> dict[str, Any]:
    """The sources, settings and cost of a model's training."""
    with _opened(index, kind) as stored:
        return dict(json.loads(stored["about"].tobytes())["training"])


def save_word_model(index: Index, model: WordModel, training: Mapping[str, Any]) -> None:
    arrays = {"vectors": model.vectors, "idf": model.idf, "weights": model.weights}
    _save(model_path(index, "weights"), model.words, training, **arrays)


def load_word_model(index: Index) -> WordModel:
    with _opened(index, "weights") as stored:
        words = json.loads(stored["words"].tobytes())
        return WordModel(words, stored["vectors"], stored["idf"], stored["weights"])


def save_skip_thoughts(index: Index, model: SkipThoughts, training: Mapping[str, Any]) -> None:
    """The word vectors are stored again, so that training new ones leaves this model as it is."""
    gru = {"from_word": model.from_word, "from_state": model.from_state, "bias": model.bias}
    _save(model_path(index, "skip-thoughts"), model.rows, training, vectors=model.vectors, **gru)


def load_skip_thoughts(index: Index) -> SkipThoughts:
    with _opened(index, "skip-thoughts") as stored:
        rows = {word: row for row, word in enumerate(json.loads(stored["words"].tobytes()))}
        return SkipThoughts(rows, *(stored[name] for name in ("vectors", "from_word", "from_state", "bias")))

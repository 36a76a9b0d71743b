"""The sentence encoder: all-MiniLM-L6-v2 on onnxruntime.

A text's vector is the same, to the last bit, in any batch: the int8 model is rescaled by token, and only
texts of equal length share a batch, so nothing is padded. Several batches run at once, each on one thread.
"""

import hashlib
import os
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from cachetools import FIFOCache
from platformdirs import user_cache_path

from indexes.cores import usable_cores
from indexes.errors import OnpromptError
from indexes.store.atomic import replace_file
from scoring.encoder.hub import FetchError, fetch_file
from scoring.encoder.protocol import Vectors, unit
from scoring.encoder.runtime import open_session

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
QUANTISED = "onnx/model_quantized.onnx"
FULL_PRECISION = "onnx/model.onnx"
DIMENSIONS = 384
LONGEST_INPUT = 256
# Enough to spread the cost of reading the weights, and few enough to stay in the processor's cache.
_TOKENS_AT_ONCE = 256
# Raise this whenever the vectors change: what was cached from them is then worked out afresh.
_VERSION = 2


class EncoderUnavailableError(OnpromptError):
    """The model's files can be neither found nor fetched."""


def model_file(name: str) -> Path:
    """One of the model's files: from ONPROMPT_ENCODER, else Hugging Face's cache, else downloaded."""
    if folder := os.environ.get("ONPROMPT_ENCODER"):
        if not (Path(folder) / name).is_file():
            raise EncoderUnavailableError(
                f"ONPROMPT_ENCODER is {folder}, which has no {name}. Copy that file from {REPOSITORY}."
            )
        return Path(folder) / name
    try:
        return fetch_file(REPOSITORY, name, REVISION)
    except FetchError as error:
        raise EncoderUnavailableError(
            f"The sentence encoder is missing: {error} "
            "Try again online, or set ONPROMPT_ENCODER to a folder with a copy."
        ) from error


def _rescaled_session(weights: Path, fingerprint: str) -> Any:
    """Rewriting the model takes a second, so the result is cached where that can be written."""
    name = hashlib.sha256(os.fsencode(fingerprint)).hexdigest()[:24]
    cached = user_cache_path("onprompt", appauthor=False) / f"{name}.onnx"
    with suppress(Exception):  # It is absent or damaged, and onnxruntime has no base class for its errors.
        return open_session(cached)
    from scoring.encoder.quantisation import scaled_by_token

    model = scaled_by_token(weights)
    with suppress(OSError), replace_file(cached) as temporary:
        temporary.write_bytes(model)
    return open_session(model)


def _batches(tokens: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """The texts' numbers. The longest come first, so that the threads finish together."""
    by_length: dict[int, list[int]] = {}
    for number, ids in enumerate(tokens):
        by_length.setdefault(len(ids), []).append(number)
    for length, numbers in sorted(by_length.items(), reverse=True):
        count = min(-(-len(numbers) * length // _TOKENS_AT_ONCE), len(numbers))
        yield from (numbers[first::count] for first in range(count))


class OnnxEncoder:
    """Texts in, unit vectors out. A text's vector never depends on the others. Threads may share it."""

    def __init__(self, model: str = QUANTISED, capacity: int = 10_000) -> None:
        tokenizer_file, weights_file = model_file("tokenizer.json"), model_file(model)
        from tokenizers import Tokenizer

        self.name, self._model = "all-MiniLM-L6-v2", model
        self.fingerprint = f"{_VERSION} {model} {weights_file.stat().st_size} {weights_file.resolve()}"
        try:
            self.tokenizer = Tokenizer.from_file(str(tokenizer_file))
            self.session = (
                _rescaled_session(weights_file, self.fingerprint)
                if model == QUANTISED
                else open_session(weights_file)
            )
        except ImportError:
            raise
        except Exception as error:  # These libraries have no error class of their own.
            raise EncoderUnavailableError(
                f"The sentence encoder in {tokenizer_file.parent} is damaged. Delete it and fetch it again."
            ) from error
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(LONGEST_INPUT)
        self._pool = ThreadPoolExecutor(usable_cores())
        # The latest vectors, by a digest of their text: the texts themselves are not kept.
        self.remembered: FIFOCache[bytes, Vectors] = FIFOCache(capacity)
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type["OnnxEncoder"], tuple[str]]:
        """A cluster's worker loads its own copy."""
        return OnnxEncoder, (self._model,)

    def _encode_batch(self, tokens: Sequence[Sequence[int]]) -> Vectors:
        ids = np.array(tokens, dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(self.session.run(None, feed)[0].sum(axis=1)).astype(np.float32)

    def _encode_new(self, texts: Sequence[str]) -> Iterator[tuple[int, Vectors]]:
        tokens = [self.tokenizer.encode(text).ids for text in texts]
        batches = list(_batches(tokens))
        encoded = self._pool.map(self._encode_batch, ([tokens[at] for at in batch] for batch in batches))
        for batch, vectors in zip(batches, encoded, strict=True):
            yield from zip(batch, map(np.copy, vectors), strict=True)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row a text. A text that occurs many times is encoded once."""
        keys = [hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=16).digest() for text in texts]
        with self._lock:
            vectors = {key: self.remembered[key] for key in keys if key in self.remembered}
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}
        new_keys = list(new)
        vectors.update((new_keys[at], vector) for at, vector in self._encode_new(list(new.values())))
        with self._lock:
            self.remembered.update(vectors)
        return np.array([vectors[key] for key in keys], dtype=np.float32).reshape(-1, DIMENSIONS)


@cache
def load_encoder() -> OnnxEncoder:
    """This process's encoder."""
    return OnnxEncoder()

"""The sentence encoder: all-MiniLM-L6-v2 on onnxruntime.

The int8 model is twice as fast as the fp32 one, but it scales its activations by whatever shares their batch.
So every text runs alone, on one thread, and the cores are filled by running several texts at once.
"""

import hashlib
import os
import threading
from collections import OrderedDict
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from indexes.cores import usable_cores
from indexes.errors import OnpromptError

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
QUANTISED = "onnx/model_quantized.onnx"
FULL_PRECISION = "onnx/model.onnx"
DIMENSIONS = 384
LONGEST_INPUT = 256

Vectors = NDArray[np.float32]


class EncoderUnavailableError(OnpromptError):
    """The model's files can be neither found nor fetched."""


def unit(vectors: NDArray[np.floating]) -> NDArray[np.float64]:
    """Rows scaled to length 1. A row of zeros stays so."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), np.float64)


def model_file(name: str) -> Path:
    """One of the model's files: from ONPROMPT_ENCODER, else Hugging Face's cache, else downloaded."""
    if folder := os.environ.get("ONPROMPT_ENCODER"):
        if not (Path(folder) / name).is_file():
            raise EncoderUnavailableError(
                f"ONPROMPT_ENCODER is {folder}, which has no {name}. Copy that file from {REPOSITORY}."
            )
        return Path(folder) / name
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if isinstance(cached := try_to_load_from_cache(REPOSITORY, name), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(REPOSITORY, name))
    except Exception as error:  # The client's network errors differ between its versions.
        raise EncoderUnavailableError(
            f"The sentence encoder {REPOSITORY} could not be downloaded ({type(error).__name__}). "
            "Try again online, or set ONPROMPT_ENCODER to a folder with a copy."
        ) from error


class Encoder:
    """Texts in, unit vectors out. A text's vector never depends on the others. Threads may share it."""

    def __init__(self, model: str = QUANTISED, capacity: int = 10_000) -> None:
        tokenizer_file, weights_file = model_file("tokenizer.json"), model_file(model)
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        try:
            self.tokenizer = Tokenizer.from_file(str(tokenizer_file))
            self.session = onnxruntime.InferenceSession(weights_file, options, ["CPUExecutionProvider"])
        except Exception as error:  # Neither library has an error class of its own.
            raise EncoderUnavailableError(
                f"The sentence encoder in {tokenizer_file.parent} is damaged. Delete it and fetch it again."
            ) from error
        self.tokenizer.no_padding()
        self.tokenizer.enable_truncation(LONGEST_INPUT)
        self.fingerprint = f"{model} {weights_file.stat().st_size} {weights_file.resolve()}"
        self._pool = ThreadPoolExecutor(usable_cores())
        # The latest vectors, by a digest of their text: the texts themselves are not kept.
        self.remembered: OrderedDict[bytes, Vectors] = OrderedDict()
        self.capacity = capacity
        self._lock = threading.Lock()

    def _encode_one(self, text: str) -> Vectors:
        ids = np.array([self.tokenizer.encode(text).ids], dtype=np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return unit(self.session.run(None, feed)[0][0].sum(axis=0)).astype(np.float32)

    def encode(self, texts: Sequence[str]) -> Vectors:
        """One row a text. A text that occurs many times is encoded once."""
        keys = [hashlib.blake2b(text.encode("utf-8", "replace"), digest_size=16).digest() for text in texts]
        with self._lock:
            vectors = {key: self.remembered[key] for key in keys if key in self.remembered}
        new = {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}
        vectors.update(zip(new, self._pool.map(self._encode_one, new.values()), strict=True))
        with self._lock:
            self.remembered.update(vectors)
            for key in vectors:
                self.remembered.move_to_end(key)
            while len(self.remembered) > self.capacity:
                self.remembered.popitem(last=False)
        return np.array([vectors[key] for key in keys], dtype=np.float32).reshape(-1, DIMENSIONS)


@cache
def load_encoder() -> Encoder:
    """This process's encoder."""
    return Encoder()

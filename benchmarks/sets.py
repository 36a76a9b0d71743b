"""The essay sets, and encoders that keep their vectors on disk between benchmarks."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache

import numpy as np
from cachetools import FIFOCache

from benchmarks.page import INDEX, ROOT, SHARED, WORK
from indexes.store.atomic import replace_file
from indexes.store.index import open_index
from onprompt.evaluation.metrics import Rows
from onprompt.evaluation.systems import Contestants, Texts
from onprompt.inputs import read_inputs
from onprompt.marked import Marked, marked_essays
from onprompt.reading import Columns
from onprompt.settings import Settings
from scoring.encoder.onnx import OnnxEncoder, load_encoder

# The targets are set on these four.
REAL = ("ellipse_titles", "ellipse", "persuade", "cefr_asag")
GENRES = "genres"


@dataclass(frozen=True, eq=False)
class EssaySet:
    marked: Marked
    texts: Texts
    own: Rows


@cache
def contestants() -> Contestants:
    return Contestants.of(open_index(INDEX), Settings())


@cache
def essay_set(name: str, score_column: str | None = None) -> EssaySet:
    folder = ROOT / "benchmarks" / GENRES if name == GENRES else SHARED / "essays" / name
    columns = Columns(keep=(score_column,) if score_column else ())
    essays, prompts = read_inputs([folder / "essays.csv"], None, folder / "prompts.csv", columns)
    marked = marked_essays((each for each in essays if all(each.extra.values())), prompts, score_column)
    distinct, own = marked.by_prompt()
    return EssaySet(marked, Texts(contestants(), marked.texts, distinct), own)


@contextmanager
def remembering(encoder: OnnxEncoder, name: str) -> Iterator[None]:
    path = WORK / f"{name}.npz"
    encoder.remembered = FIFOCache(sys.maxsize)
    if path.exists():
        with np.load(path) as file:
            if file["fingerprint"] == encoder.fingerprint:
                encoder.remembered.update(zip(map(bytes, file["keys"]), file["vectors"], strict=True))
    before = len(encoder.remembered)
    yield
    if len(encoder.remembered) > before:
        keys = np.frombuffer(b"".join(encoder.remembered), np.uint8).reshape(len(encoder.remembered), -1)
        with replace_file(path) as temporary, temporary.open("wb") as file:
            np.savez(
                file, fingerprint=encoder.fingerprint, keys=keys, vectors=list(encoder.remembered.values())
            )


@contextmanager
def stored_vectors() -> Iterator[None]:
    """Encoding is most of the quality benchmarks' time, and they share their texts."""
    peer = contestants().peer_encoder
    assert isinstance(peer, OnnxEncoder)
    with remembering(load_encoder(), "int8"), remembering(peer, "fp32"):
        yield

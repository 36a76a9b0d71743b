"""Save vectors with an index, whole or not at all, and keep the loaded ones warm."""

import json
import threading
import uuid
from pathlib import Path

import numpy as np

from indexes.store.atomic import replace_folder
from indexes.store.index import Index
from indexes.vectors.manifest import (
    METHODS,
    Cost,
    VectorsManifest,
    read_manifest,
    unusable,
    vectors_folder,
    write_manifest,
)
from indexes.vectors.space import WordVectors

_SPARSE_PARTS = ("data", "indices", "indptr")

_warm: dict[Path, tuple[str, WordVectors]] = {}
_loading = threading.Lock()


def save_vectors(
    index: Index, method: str, vectors: WordVectors, settings: dict[str, object], cost: Cost
) -> VectorsManifest:
    manifest = VectorsManifest(
        id=uuid.uuid4().hex,
        method=method,
        terms=len(vectors.terms),
        candidates=vectors.candidates,
        dimensions=int(vectors.matrix.shape[1]),
        sparse=not isinstance(vectors.matrix, np.ndarray),
        settings=settings,
        cost=cost,
    )
    with replace_folder(vectors_folder(index, method)) as folder:
        (folder / "terms.json").write_text(json.dumps(list(vectors.terms)), encoding="utf-8")
        if manifest.sparse:
            for part in _SPARSE_PARTS:
                np.save(folder / f"{part}.npy", getattr(vectors.matrix, part))
        else:
            np.save(folder / "matrix.npy", vectors.matrix)
        write_manifest(manifest, folder)
    return manifest


def load_vectors(index: Index, method: str) -> WordVectors:
    """The stored vectors. They are read from disk again only if they have been replaced."""
    folder = vectors_folder(index, method)
    with _loading:
        # The manifest is checked again after reading, in case a training finished in the meantime.
        while True:
            manifest = read_manifest(index, method)
            if folder in _warm and _warm[folder][0] == manifest.id:
                return _warm[folder][1]
            _warm.pop(folder, None)
            if len(_warm) >= len(METHODS):
                del _warm[next(iter(_warm))]
            try:
                _warm[folder] = manifest.id, _read(folder, manifest)
            except (OSError, ValueError, EOFError) as error:
                if read_manifest(index, method).id == manifest.id:
                    raise unusable(index, method, f"are damaged ({error})") from None


def _read(folder: Path, manifest: VectorsManifest) -> WordVectors:
    # Not memory-mapped: Windows could not replace the files while a server had them open.
    terms = json.loads((folder / "terms.json").read_text(encoding="utf-8"))
    shape = (manifest.terms, manifest.dimensions)
    if manifest.sparse:
        from scipy.sparse import csr_array

        matrix = csr_array(tuple(np.load(folder / f"{part}.npy") for part in _SPARSE_PARTS), shape=shape)
    else:
        matrix = np.load(folder / "matrix.npy")
    if matrix.shape != shape or len(terms) != manifest.terms:
        raise ValueError("their files disagree in size")
    return WordVectors(terms, matrix, manifest.candidates)

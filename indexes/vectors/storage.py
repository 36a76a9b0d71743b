"""Save vectors with an index, whole or not at all, and keep the loaded ones warm."""

import threading
import uuid
from dataclasses import asdict

import numpy as np
from cachetools import LRUCache, cached

from indexes.errors import OnpromptError
from indexes.store.artefact import Artefact
from indexes.store.index import Index
from indexes.vectors.manifest import METHODS, Cost, VectorsManifest, read_manifest, stored_vectors
from indexes.vectors.space import WordVectors

_SPARSE_PARTS = ("data", "indices", "indptr")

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
    arrays = (
        {f"{part}.npy": getattr(vectors.matrix, part) for part in _SPARSE_PARTS}
        if manifest.sparse
        else {"matrix.npy": vectors.matrix}
    )
    stored_vectors(index, method).save(asdict(manifest), {"terms.json": list(vectors.terms), **arrays})
    return manifest


def load_vectors(index: Index, method: str) -> WordVectors:
    """The stored vectors. They are read from disk again only if they have been replaced."""
    with _loading:
        # The manifest is checked again after reading, in case a training finished in the meantime.
        while True:
            manifest = read_manifest(index, method)
            try:
                vectors = _read(stored_vectors(index, method), manifest)
                if read_manifest(index, method).id == manifest.id:
                    return vectors
            except OnpromptError:
                if read_manifest(index, method).id == manifest.id:
                    raise


@cached(LRUCache(len(METHODS)), key=lambda artefact, manifest: (artefact.path, manifest.id))
def _read(artefact: Artefact, manifest: VectorsManifest) -> WordVectors:
    # Not memory-mapped: Windows could not replace the files while a server had them open.
    with artefact.load() as (_, read):
        terms, shape = read("terms.json"), (manifest.terms, manifest.dimensions)
        if manifest.sparse:
            from scipy.sparse import csr_array

            matrix = csr_array(tuple(read(f"{part}.npy") for part in _SPARSE_PARTS), shape=shape)
        else:
            matrix = read("matrix.npy")
        if matrix.shape != shape or len(terms) != manifest.terms:
            raise artefact.damaged("its files disagree in size")
        return WordVectors(terms, matrix, manifest.candidates)

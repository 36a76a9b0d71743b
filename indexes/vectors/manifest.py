"""Which vectors an index has, and how each set was made. Reading this loads no matrix."""

from dataclasses import dataclass

from indexes.errors import OnpromptError
from indexes.store.artefact import Artefact
from indexes.store.index import Index

METHODS = ("ds", "ri", "cbow", "skip")
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Cost:
    """What a training took. The peak is the whole process's, and is not known on Windows."""

    seconds: float
    cpu_seconds: float
    peak_bytes: int | None


@dataclass(frozen=True)
class VectorsManifest:
    """`id` is new at every training. `settings` has the training's settings, or the imported file's name."""

    id: str
    method: str
    terms: int
    candidates: int
    dimensions: int
    sparse: bool
    settings: dict[str, object]
    cost: Cost
    format_version: int = FORMAT_VERSION


def stored_vectors(index: Index, method: str) -> Artefact:
    if method not in METHODS:
        raise OnpromptError(f"There are no {method!r} word vectors. Choose one of: {', '.join(METHODS)}.")
    subject, command = (
        f"The index's set of {method} vectors",
        index.command(f"train vectors --method {method}"),
    )
    return Artefact(
        index.store("vectors") / method, "manifest.json", FORMAT_VERSION, subject, f"run {command}"
    )


def trained_methods(index: Index) -> list[str]:
    """The methods that have vectors in this index, trained or imported."""
    return [method for method in METHODS if stored_vectors(index, method).exists()]


def vectors_id(index: Index, method: str) -> str:
    """A name for the stored vectors that changes whenever they are replaced."""
    return read_manifest(index, method).id


def read_manifest(index: Index, method: str) -> VectorsManifest:
    artefact = stored_vectors(index, method)
    if not artefact.exists():
        raise OnpromptError(f"The {method} vectors of this index have not been trained: {artefact.remedy}.")
    with artefact.load() as (fields, _):
        return VectorsManifest(**{**fields, "cost": Cost(**fields["cost"])})

"""Which vectors an index has, and how each set was made. Reading this loads no matrix."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from indexes.errors import OnpromptError
from indexes.store.index import Index

METHODS = ("ds", "ri", "cbow", "skip")
FORMAT_VERSION = 1
_FILE = "manifest.json"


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


def vectors_folder(index: Index, method: str) -> Path:
    if method not in METHODS:
        raise OnpromptError(f"There are no {method!r} word vectors. Choose one of: {', '.join(METHODS)}.")
    return index.store("vectors") / method


def trained_methods(index: Index) -> list[str]:
    """The methods that have vectors in this index, trained or imported."""
    return [method for method in METHODS if (vectors_folder(index, method) / _FILE).is_file()]


def vectors_id(index: Index, method: str) -> str:
    """A name for the stored vectors that changes whenever they are replaced."""
    return read_manifest(index, method).id


def read_manifest(index: Index, method: str) -> VectorsManifest:
    try:
        fields = json.loads((vectors_folder(index, method) / _FILE).read_text(encoding="utf-8"))
        if (version := fields["format_version"]) != FORMAT_VERSION:
            raise unusable(index, method, f"have format {version}, which this onprompt cannot read")
        return VectorsManifest(**{**fields, "cost": Cost(**fields["cost"])})
    except FileNotFoundError:
        raise unusable(index, method, "have not been trained") from None
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise unusable(index, method, f"cannot be read ({error})") from None


def write_manifest(manifest: VectorsManifest, folder: Path) -> None:
    (folder / _FILE).write_text(json.dumps(asdict(manifest), indent=2), encoding="utf-8")


def unusable(index: Index, method: str, why: str) -> OnpromptError:
    """An error that ends with the command which trains these vectors."""
    location = str(index.location)
    quoted = f'"{location}"' if " " in location else location
    return OnpromptError(
        f"The {method} vectors of this index {why}. "
        f"Run: onprompt train vectors --method {method} --index {quoted}"
    )

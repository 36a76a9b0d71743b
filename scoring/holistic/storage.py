"""A model as a folder: model.json to read, features.json and arrays.npz to score with."""

import hashlib
import io
import json
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from indexes.errors import OnpromptError
from indexes.store.artefact import Artefact
from scoring.holistic.features import GROUPS
from scoring.holistic.marks import MarkScale
from scoring.holistic.model import Feature, Model
from scoring.holistic.scaling import Scaling

# Raise this when the files change, and also when any feature comes to be worked out differently.
FORMAT_VERSION = 1

_KIND = "onprompt holistic model"
_ABOUT, _NAMES, _ARRAYS = "model.json", "features.json", "arrays.npz"
_REPLACEABLE = {_ABOUT, _NAMES, _ARRAYS, ".DS_Store", "Thumbs.db", "desktop.ini"}


@dataclass(frozen=True)
class Training:
    """What a model was trained on and with. `left_out` has the groups that each missing tool cost."""

    feature_set: str
    essays: int
    prompts: int
    index_id: str
    index_sources: Sequence[str]
    trigrams_id: str | None
    parser: str | None
    encoder: bool
    left_out: Mapping[str, Sequence[str]]
    # Models stored before this was recorded all learned from the first version.
    relevance_version: int = 1


def _artefact(folder: Path) -> Artefact:
    remedy = "train it again with `onprompt train holistic`"
    return Artefact(folder, _ABOUT, FORMAT_VERSION, f"The model in {folder}", remedy)


def _is_model(folder: Path) -> bool:
    with suppress(FileNotFoundError, NotADirectoryError, ValueError, AttributeError):
        return bool(json.loads((folder / _ABOUT).read_bytes()).get("kind") == _KIND)
    return False


def check_destination(folder: Path) -> None:
    """Refuse a place where saving would destroy anything but an earlier model."""
    _artefact(folder).check_writable()
    if not folder.exists():
        return
    if not folder.is_dir():
        raise OnpromptError(f"{folder} is a file, and a model is a folder. Give -o another name.")
    names = {path.name for path in folder.iterdir()}
    if names and not _is_model(folder):
        raise OnpromptError(f"{folder} is not empty, and is not a model. Give -o a new or empty folder.")
    if others := names - _REPLACEABLE:
        raise OnpromptError(
            f"{folder} holds {min(others)}, which is not part of the model. Move it, or give -o a new folder."
        )


def save_model(folder: Path, model: Model, training: Training) -> None:
    check_destination(folder)
    scalings = model.scalings.values()
    arrays = io.BytesIO()
    np.savez_compressed(
        arrays,
        weights=model.weights,
        centres=np.concatenate([scaling.centres for scaling in scalings]),
        factors=np.concatenate([scaling.factors for scaling in scalings]),
        scores=model.scale.scores,
        marks=model.scale.marks,
    )
    groups = [
        {
            "group": group,
            "counted": each.counted,
            "curved": each.curved,
            "weight": each.weight,
            "names": list(each.names),
        }
        for group, each in model.scalings.items()
    ]
    about = {
        "kind": _KIND,
        "training": asdict(training),
        "marks": [model.scale.marks[0], model.scale.marks[-1]],
        "penalty": model.penalty,
        "fewest_words": model.fewest_words,
        "features": {group: len(scaling.labels) for group, scaling in model.scalings.items()},
        "strongest": [feature._asdict() for feature in model.strongest],
        "checksum": _checksum(groups, arrays.getvalue()),
    }
    _artefact(folder).save(about, {_ARRAYS: arrays.getvalue(), _NAMES: groups})


def _checksum(groups: object, arrays: bytes) -> str:
    """Of the names as parsed, so that a change of line endings is no damage."""
    return hashlib.sha256(json.dumps(groups).encode() + arrays).hexdigest()


def _read_model(folder: Path, about: Mapping[str, Any], read: Callable[[str], Any]) -> Model:
    groups, packed = read(_NAMES), read(_ARRAYS)
    if _checksum(groups, packed) != about["checksum"]:
        raise _artefact(folder).damaged("its files do not belong together")
    arrays = dict(np.load(io.BytesIO(packed), allow_pickle=False))
    scalings, start = {}, 0
    for each in groups:
        if each["group"] not in GROUPS:
            raise OnpromptError(
                f"The model in {folder} has features from a later onprompt. Upgrade onprompt."
            )
        own = slice(start, start := start + len(each["names"]))
        scalings[each["group"]] = Scaling(
            each["counted"],
            each["weight"],
            each["names"],
            arrays["centres"][own],
            arrays["factors"][own],
            each["curved"],
        )
    scale = MarkScale(arrays["scores"], arrays["marks"])
    strongest = [Feature(**feature) for feature in about["strongest"]]
    return Model(scalings, arrays["weights"], scale, about["fewest_words"], about["penalty"], strongest)


def load_model(folder: Path) -> tuple[Model, Training]:
    if not _is_model(folder):
        raise OnpromptError(
            f"There is no readable model in {folder}. Name the folder that `onprompt train holistic` wrote."
        )
    with _artefact(folder).load() as (about, read):
        return _read_model(folder, about, read), Training(**about["training"])

"""The file that describes an index. Replacing it is the one step that puts a new index in place."""

import json
import os
import re
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from indexes.analysis.analyser import ANALYSER_VERSION
from indexes.errors import OnpromptError
from indexes.store.atomic import replace_file

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
MARKER = "onprompt-index.txt"
UNFINISHED = "unfinished"
GENERATION = re.compile(r"data-[0-9a-f]{12}")
REBUILD = "Rebuild it with `onprompt index`."


@dataclass(frozen=True)
class Manifest:
    """`id` is a hash of the indexed content and the analyser. `generation` is the folder with the data."""

    id: str
    format_version: int
    analyser_version: str
    sources: tuple[str, ...]
    built: str
    documents: int
    tokens: int
    terms: int
    df_sum: int
    m_c: float
    left_out: dict[str, int]
    problems: tuple[str, ...]
    generation: str
    sizes: dict[str, int]
    checksums: dict[str, str]

    def __hash__(self) -> int:
        return hash(self.generation)


def describe_left_out(left_out: dict[str, int]) -> str:
    return ", ".join(f"{reason} ({number:,})" for reason, number in left_out.items())


def damaged(location: Path, reason: str) -> OnpromptError:
    return OnpromptError(f"The index at {location} is damaged: {reason}. {REBUILD}")


def _absent(location: Path) -> OnpromptError:
    if (location / UNFINISHED).is_dir():
        return OnpromptError(
            f"The index at {location} is unfinished. Let `onprompt index` finish, or run it again to resume."
        )
    if location.is_dir() and any(GENERATION.fullmatch(path.name) for path in location.iterdir()):
        return damaged(location, f"{MANIFEST} is missing")
    return OnpromptError(
        f"There is no index at {location}. Build one with `onprompt index simple` (or `make index-wiki`), "
        "or name yours with --index."
    )


def _is_sound(manifest: Manifest) -> bool:
    counts = (manifest.documents, manifest.tokens, manifest.terms, manifest.df_sum)
    return (
        all(isinstance(count, int) and count > 0 for count in counts)
        and 0 < manifest.m_c < float("inf")
        and all(isinstance(table, dict) for table in (manifest.left_out, manifest.sizes, manifest.checksums))
        and bool(GENERATION.fullmatch(manifest.generation) and re.fullmatch("[0-9a-f]+", manifest.id))
    )


def read_manifest(location: Path) -> Manifest:
    """The manifest of a finished index that this version can use."""
    try:
        stored = json.loads((location / MANIFEST).read_bytes())
        if stored["format_version"] != FORMAT_VERSION:
            raise OnpromptError(
                f"The index at {location} has format {stored['format_version']!r}, and this onprompt reads "
                f"format {FORMAT_VERSION}. Upgrade onprompt, or rebuild the index with `onprompt index`."
            )
        if stored["analyser_version"] != ANALYSER_VERSION:
            raise OnpromptError(
                f"The index at {location} was built with analyser {stored['analyser_version']!r}, and this "
                f"onprompt has {ANALYSER_VERSION!r}, so their terms would not match. {REBUILD}"
            )
        values = {field.name: stored[field.name] for field in fields(Manifest)}
        values.update(sources=tuple(stored["sources"]), problems=tuple(stored["problems"]))
        manifest = Manifest(**values)
        if _is_sound(manifest):
            return manifest
    except (FileNotFoundError, NotADirectoryError):
        raise _absent(location) from None
    except (ValueError, KeyError, TypeError) as error:
        raise damaged(location, f"{MANIFEST} cannot be read") from error
    raise damaged(location, f"{MANIFEST} holds impossible values")


def write_manifest(location: Path, manifest: Manifest) -> None:
    with replace_file(location / MANIFEST) as path, path.open("w", encoding="utf-8") as file:
        json.dump(asdict(manifest), file, indent=2)
        file.flush()
        os.fsync(file.fileno())

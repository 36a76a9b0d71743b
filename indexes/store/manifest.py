"""The file that describes an index. Replacing it is the one step that puts a new index in place."""

import hashlib
import re
from dataclasses import asdict, dataclass, fields
from pathlib import Path

from indexes.analysis.analyser import ANALYSER_VERSION
from indexes.errors import OnpromptError
from indexes.store.artefact import Artefact

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
MARKER = "onprompt-index.txt"
UNFINISHED = "unfinished"
GENERATION = re.compile(r"data-[0-9a-f]{12}")
# The other files follow from these.
_CONTENT = ("terms", "terms.ends", "tokens", "offsets", "titles", "titles.ends", "urls", "urls.ends")


@dataclass(frozen=True)
class Manifest:
    """`id` is a hash of the indexed content and the analyser. `generation` is the folder with the data.

    `built` is in UTC, and `m_c` is SPUD's background mass. `left_out` counts records by reason, and
    `problems` are warnings. `sizes` and `checksums` (SHA-256) are by file.
    """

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


def content_id(checksums: dict[str, str]) -> str:
    content = " ".join([ANALYSER_VERSION, *(checksums[name] for name in _CONTENT)])
    return hashlib.sha256(content.encode()).hexdigest()[:16]


def describe_left_out(left_out: dict[str, int]) -> str:
    return ", ".join(f"{reason} ({number:,})" for reason, number in left_out.items())


def _artefact(location: Path) -> Artefact:
    return Artefact(
        location, MANIFEST, FORMAT_VERSION, f"The index at {location}", "rebuild it with `onprompt index`"
    )


def damaged(location: Path, reason: str) -> OnpromptError:
    return _artefact(location).damaged(reason)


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
        and manifest.sizes.keys() == manifest.checksums.keys()
        and bool(GENERATION.fullmatch(manifest.generation) and re.fullmatch("[0-9a-f]+", manifest.id))
    )


def read_manifest(location: Path) -> Manifest:
    """The manifest of a finished index that this version can use."""
    artefact = _artefact(location)
    if not artefact.exists():
        raise _absent(location)
    with artefact.load() as (stored, _):
        if stored["analyser_version"] != ANALYSER_VERSION:
            raise artefact.error(
                f"was built with analyser {stored['analyser_version']!r}, and this onprompt has "
                f"{ANALYSER_VERSION!r}, so their terms would not match"
            )
        values = {field.name: stored[field.name] for field in fields(Manifest)}
        values.update(sources=tuple(stored["sources"]), problems=tuple(stored["problems"]))
        manifest = Manifest(**values)
        if not _is_sound(manifest):
            raise artefact.damaged(f"{MANIFEST} holds impossible values")
        return manifest


def write_manifest(location: Path, manifest: Manifest) -> None:
    _artefact(location).save(asdict(manifest), {})

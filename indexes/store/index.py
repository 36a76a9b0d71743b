"""Open a finished index. This needs numpy only: Java starts when postings are first read."""

import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from indexes.errors import OnpromptError
from indexes.lucene.postings import read_postings
from indexes.store.arrays import DTYPES, Strings, mapped, mapped_strings
from indexes.store.disk import size_of
from indexes.store.integrity import Stamps, check_files, stamps
from indexes.store.manifest import UNFINISHED, Manifest, damaged, read_manifest
from indexes.store.terms import TermStatistics

LUCENE = "lucene"
STORE = "store"
# What is in the store only to save time. A rebuild drops it, in case it came from a damaged index.
CACHES = ("bank", "expansions")


@dataclass(frozen=True, eq=False)
class Index:
    """An indexed collection. Documents are numbered from 0, in the order of their sources."""

    location: Path
    manifest: Manifest
    # Absolute, so that the index outlives a change of working directory.
    data: Path = field(repr=False)
    terms: TermStatistics = field(repr=False)
    tokens: NDArray[np.uint32] = field(repr=False)
    offsets: NDArray[np.int64] = field(repr=False)
    # m_d: the number of distinct terms in each document.
    distinct: NDArray[np.int32] = field(repr=False)
    titles: Strings = field(repr=False)
    urls: Strings = field(repr=False)
    # How the files stood when they were last found sound. Empty once damage has been seen.
    _sound: Stamps = field(repr=False)

    def check(self) -> bool:
        """Refuse an index that was damaged while open. Call this before storing anything derived from it.

        False if a rebuild has replaced it. Its files can then no longer be checked, so store nothing.
        """
        location = self.data.parent
        try:
            if stamps(location, self.manifest) != self._sound:
                if read_manifest(location).generation != self.manifest.generation:
                    return False
                self._sound.clear()
                self._sound.update(check_files(location, self.manifest))
        except FileNotFoundError as error:
            if not self._sound:
                raise OnpromptError(
                    f"The index at {self.location} was damaged while in use. Start again."
                ) from None
            if self.data.exists():
                raise damaged(self.location, f"{Path(error.filename).name} is missing") from error
            return False
        return True

    def term_ids(self, doc: int) -> NDArray[np.uint32]:
        """An article's lemmas in order, its title's first."""
        return self.tokens[self.offsets[doc] : self.offsets[doc + 1]]

    def title(self, doc: int) -> str:
        return self.titles[doc].decode("utf-8", "replace")

    def url(self, doc: int) -> str:
        return self.urls[doc].decode("utf-8", "replace")

    def postings(self, term_id: int) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
        """From Lucene: the documents that hold a term, in rising order, and its frequency in each."""
        docs, tf = read_postings(self.data / LUCENE, self.terms.spellings[term_id].decode("utf-8", "replace"))
        if len(docs) != self.terms.df[term_id] or tf.sum() != self.terms.cf[term_id]:
            raise damaged(self.location, "Lucene and the term table disagree")
        return docs, tf

    def store(self, name: str) -> Path:
        """A path for data derived from this index. It is gone once other content is indexed here."""
        folder = self.data.parent / STORE / self.manifest.id
        with suppress(OSError):  # A read-only index can still be read from.
            folder.mkdir(parents=True, exist_ok=True)
        return folder / name

    def command(self, arguments: str) -> str:
        """For a message: an onprompt command that works on this index."""
        location = f'"{self.location}"' if " " in str(self.location) else self.location
        return f"`onprompt {arguments} --index {location}`"


def index_location(location: os.PathLike[str] | str | None = None) -> Path:
    """The folder named, else ONPROMPT_INDEX, else the user's data directory."""
    if named := location or os.environ.get("ONPROMPT_INDEX"):
        return Path(named).expanduser()
    from platformdirs import user_data_path

    return user_data_path("onprompt", appauthor=False) / "index"


def _map(location: Path, manifest: Manifest) -> Index:
    data = location.absolute() / manifest.generation
    for name in sorted({*DTYPES, *manifest.sizes}):
        if (data / name).stat().st_size != manifest.sizes.get(name):
            raise damaged(location, f"{name} has the wrong size")
    df, cf, keys, by_df = (mapped(data, name) for name in ("df", "cf", "keys", "commonest"))
    terms = TermStatistics(
        manifest.documents, manifest.df_sum, df, cf, keys, mapped_strings(data, "terms"), by_df
    )
    tokens, offsets, distinct = (mapped(data, name) for name in ("tokens", "offsets", "distinct"))
    if (len(distinct), len(tokens), len(terms)) != (manifest.documents, manifest.tokens, manifest.terms):
        raise damaged(location, "its manifest and its data disagree")
    titles, urls = mapped_strings(data, "titles"), mapped_strings(data, "urls")
    return Index(
        location,
        manifest,
        data,
        terms,
        tokens,
        offsets,
        distinct,
        titles,
        urls,
        check_files(location, manifest),
    )


def open_index(location: os.PathLike[str] | str | None = None) -> Index:
    """Open an index, or say why it cannot be used."""
    location = index_location(location)
    manifest = read_manifest(location)
    try:
        return _map(location, manifest)
    except FileNotFoundError as error:
        if read_manifest(location) != manifest:  # A build has just finished.
            return open_index(location)
        raise damaged(location, f"{Path(error.filename).name} is missing") from error


def describe(index: Index) -> dict[str, Any]:
    """The manifest's facts, the index's size, and what is in its store."""
    facts = asdict(index.manifest)
    del facts["generation"], facts["sizes"], facts["checksums"]
    stored = sorted((index.data.parent / STORE / index.manifest.id).glob("[!.]*"))
    return {
        "location": str(index.location),
        **facts,
        "bytes": sum(index.manifest.sizes.values()),
        "store": [{"name": path.name, "bytes": size_of(path)} for path in stored if path.suffix != ".lock"],
        "unfinished_build": (index.data.parent / UNFINISHED).exists(),
    }


def verify(index: Index) -> None:
    """Read the whole index, and refuse it if any byte has changed since it was built."""
    check_files(index.location, index.manifest, everything=True)

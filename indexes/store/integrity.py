"""Notice damage to an index without reading all of it at every use.

A file is hashed once, and a record keeps the size and times that it had then. It is hashed again whenever the
system reports others, as it does after any write, copy or restore, even one that sets the old date again.
"""

import hashlib
import json
import math
import os
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import numpy as np

from indexes.store.arrays import mapped
from indexes.store.atomic import replace_file
from indexes.store.background import background_mass
from indexes.store.disk import checksum
from indexes.store.manifest import MANIFEST, Manifest, content_id, damaged

RECORD = "checked.json"

Stamps = dict[str, list[int]]


def stamps(location: Path, manifest: Manifest) -> Stamps:
    """By path within the index: each file's size, time of last write and time of last change."""
    names = [MANIFEST, *(f"{manifest.generation}/{name}" for name in manifest.sizes)]
    found = ((name, os.stat(f"{location}/{name}")) for name in names)  # noqa: PTH116 (thrice as quick)
    return {name: [each.st_size, each.st_mtime_ns, each.st_ctime_ns] for name, each in found}


def _records(location: Path) -> Iterable[Path]:
    """In the index, or for a read-only one in the user's cache."""
    yield location / RECORD
    from platformdirs import user_cache_path

    name = hashlib.sha256(os.fsencode(location.resolve())).hexdigest()[:16]
    yield user_cache_path("onprompt", appauthor=False) / "checked" / f"{name}.json"


def record(location: Path, sound: Stamps) -> None:
    for path in _records(location):
        with suppress(OSError):
            with replace_file(path) as temporary:
                temporary.write_text(json.dumps(sound), encoding="utf-8")
            return


def _unchecked(location: Path, now: Stamps) -> set[str]:
    names = set(now)
    for path in _records(location):
        with suppress(OSError, ValueError, AttributeError):
            then = json.loads(path.read_bytes())
            names = {name for name in names if then.get(name) != now[name]}
        if not names:
            break
    return names


def _check_manifest(location: Path, manifest: Manifest) -> None:
    """It has no checksum, so the figures that scores depend on are worked out again."""
    data = location / manifest.generation
    df_sum = int(mapped(data, "distinct").sum(dtype=np.int64))
    m_c = background_mass(Counter(np.diff(mapped(data, "offsets")).tolist()), df_sum)
    agrees = (manifest.id, manifest.df_sum) == (content_id(manifest.checksums), df_sum)
    if not (agrees and math.isclose(manifest.m_c, m_c, rel_tol=1e-6)):
        raise damaged(location, "its manifest and its data disagree")


def check_files(location: Path, manifest: Manifest, everything: bool = False) -> Stamps:
    """Refuse an index whose files are not those built. Return their stamps."""
    now = stamps(location, manifest)
    if unchecked := set(now) if everything else _unchecked(location, now):
        from indexes.progress import progress_bar

        names = [name for name in manifest.sizes if f"{manifest.generation}/{name}" in unchecked]
        for name in progress_bar("Checking the index", os.isatty(2), iterable=names, leave=False):
            if checksum(location / manifest.generation / name) != manifest.checksums[name]:
                record(location, {})  # So that damage which only `everything` finds is refused from now on.
                raise damaged(location, f"{name} has changed")
        _check_manifest(location, manifest)
        record(location, now)
    return now

"""Download Wikipedia from Hugging Face, into that client's own cache."""

import logging
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from fnmatch import fnmatchcase
from functools import partial
from pathlib import Path
from typing import Any

from indexes.errors import OnpromptError
from indexes.rate_limits import asked_wait, patiently
from indexes.store.disk import check_room

DATA_SET = "wikimedia/wikipedia"
# A commit of the data set, so that everybody indexes the same articles.
REVISION = "b04c8d1ceb2f5cd4588862100d08de323dccfbaa"
EDITIONS = {"simple": "20231101.simple", "en": "20231101.en"}
# Seconds to connect, which the client spends on each of the hub's addresses, and to answer.
_TIMEOUT: Any = (3, 15)
_SHARD = re.compile(r".*-\d+-of-(\d+)\.parquet")


def _downloaded(edition: str) -> list[Path]:
    from huggingface_hub import snapshot_download

    try:
        folder = snapshot_download(
            DATA_SET, repo_type="dataset", revision=REVISION, allow_patterns=[], local_files_only=True
        )
    except FileNotFoundError:
        return []
    return sorted(path for path in Path(folder, edition).glob("*.parquet") if path.exists())


def _is_complete(shards: list[Path]) -> bool:
    shard = _SHARD.fullmatch(shards[0].name) if shards else None
    return shard is not None and int(shard[1]) == len(shards)


@contextmanager
def _silent_client() -> Iterator[None]:
    """Keep the client from logging each retry, and from drawing bars."""
    from huggingface_hub.utils.tqdm import (
        are_progress_bars_disabled,
        disable_progress_bars,
        enable_progress_bars,
    )

    logger = logging.getLogger("huggingface_hub")
    level, hidden = logger.level, are_progress_bars_disabled()
    logger.setLevel(logging.ERROR)
    if not hidden:
        disable_progress_bars()
    try:
        yield
    finally:
        logger.setLevel(level)
        if not hidden:
            enable_progress_bars()


def _fetch(edition: str, held: list[Path], say: Callable[[str], None]) -> list[Path]:
    from huggingface_hub import HfApi, constants, get_hf_file_metadata, hf_hub_download, hf_hub_url

    say(f"Fetching {DATA_SET} {edition} from Hugging Face.")
    # This request is tried only once, so with no network it fails before the client's long retries begin.
    describe = partial(
        HfApi().dataset_info, DATA_SET, revision=REVISION, files_metadata=True, timeout=_TIMEOUT
    )
    files = {file.rfilename: file.size or 0 for file in patiently(describe, say).siblings or ()}
    sizes = {name: size for name, size in files.items() if fnmatchcase(name, f"{edition}/*.parquet")}
    if not sizes:
        raise FileNotFoundError(f"{edition} has no Parquet files")
    needed = sum(sizes.values()) - sum(path.stat().st_size for path in held)
    check_room(Path(constants.HF_HUB_CACHE), needed)
    say(f"Files to fetch: {len(sizes) - len(held)} of {len(sizes)}, {needed / 1e6:,.0f} MB.")
    paths = []
    for name in sorted(sizes):
        file: dict[str, Any] = {"filename": name, "repo_type": "dataset", "revision": REVISION}
        if Path(name).name not in (path.name for path in held):
            # The client would meet a 429 to this request by asking again at once.
            patiently(partial(get_hf_file_metadata, hf_hub_url(DATA_SET, **file), timeout=_TIMEOUT), say)
        paths.append(Path(patiently(partial(hf_hub_download, DATA_SET, **file), say)))
        # The client neither continues nor removes the part of a file that a killed run left.
        blob = paths[-1].resolve()
        for part in blob.parent.glob(f"{blob.name}*.incomplete"):
            with suppress(OSError):
                part.unlink()
    return paths


def download(wiki: str, progress: bool = False) -> list[Path]:
    """The Parquet files of `simple` or `en`. Those already here are kept, and need no network."""
    edition = EDITIONS[wiki]
    if _is_complete(held := _downloaded(edition)):
        return held
    try:
        if progress:
            return _fetch(edition, held, partial(print, file=sys.stderr))
        with _silent_client():
            return _fetch(edition, held, lambda _: None)
    except OnpromptError:
        raise
    except Exception as error:  # The client's errors have no common base, and change with its HTTP library.
        reason = str(error).strip().partition("\n")[0][:150] or type(error).__name__
        if seconds := asked_wait(error):
            reason = f"it is busy, and asks for a wait of {seconds} s"
        kept = len(_downloaded(edition))
        again = f"Run this again to fetch the rest (whole files kept: {kept})" if kept else "Try again later"
        raise OnpromptError(
            f"Cannot download {DATA_SET} {edition} from Hugging Face ({reason}). {again}, "
            "or index local files: `make index-wiki SOURCE=path` or `onprompt index PATH`."
        ) from error

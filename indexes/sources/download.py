"""Download Wikipedia from Hugging Face, into that client's own cache."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager
from fnmatch import fnmatchcase
from pathlib import Path

from indexes.errors import OnpromptError
from indexes.store.disk import check_room

DATA_SET = "wikimedia/wikipedia"
EDITIONS = {"simple": "20231101.simple", "en": "20231101.en"}
_TIMEOUT = 30
_SHARD = re.compile(r".*-\d+-of-(\d+)\.parquet")


def _downloaded(edition: str) -> list[Path]:
    from huggingface_hub import snapshot_download

    try:
        folder = snapshot_download(DATA_SET, repo_type="dataset", local_files_only=True)
    except FileNotFoundError:
        return []
    return sorted(path for path in Path(folder, edition).glob("*.parquet") if path.exists())


def _is_complete(shards: list[Path]) -> bool:
    shard = _SHARD.fullmatch(shards[0].name) if shards else None
    return shard is not None and int(shard[1]) == len(shards)


@contextmanager
def _client(progress: bool) -> Iterator[None]:
    """Keep the client from logging each retry, and from drawing bars that were not asked for."""
    from huggingface_hub.utils.tqdm import (
        are_progress_bars_disabled,
        disable_progress_bars,
        enable_progress_bars,
    )

    logger = logging.getLogger("huggingface_hub")
    level, hide = logger.level, not progress and not are_progress_bars_disabled()
    logger.setLevel(logging.ERROR)
    if hide:
        disable_progress_bars()
    try:
        yield
    finally:
        logger.setLevel(level)
        if hide:
            enable_progress_bars()


def _fetch(edition: str, held: list[Path]) -> list[Path]:
    from huggingface_hub import HfApi, constants, hf_hub_download

    listing = HfApi().dataset_info(DATA_SET, files_metadata=True, timeout=_TIMEOUT)
    files = {file.rfilename: file.size or 0 for file in listing.siblings or ()}
    sizes = {name: size for name, size in files.items() if fnmatchcase(name, f"{edition}/*.parquet")}
    if not sizes:
        raise FileNotFoundError(f"{edition} has no Parquet files")
    check_room(Path(constants.HF_HUB_CACHE), sum(sizes.values()) - sum(path.stat().st_size for path in held))
    return [Path(hf_hub_download(DATA_SET, name, repo_type="dataset")) for name in sorted(sizes)]


def download(wiki: str, progress: bool = False) -> list[Path]:
    """The Parquet files of `simple` or `en`. Those already here are kept, and need no network."""
    held = _downloaded(EDITIONS[wiki])
    if _is_complete(held):
        return held
    try:
        with _client(progress):
            return _fetch(EDITIONS[wiki], held)
    except OnpromptError:
        raise
    except Exception as error:  # The client's errors have no common base, and change with its HTTP library.
        reason = str(error).strip().partition("\n")[0][:150] or type(error).__name__
        raise OnpromptError(
            f"Cannot download {DATA_SET} {EDITIONS[wiki]} from Hugging Face ({reason}). Run this again "
            "to resume, or index local files: `make index-wiki SOURCE=path` or `onprompt index PATH`."
        ) from error

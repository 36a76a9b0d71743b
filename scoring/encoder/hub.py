"""Pretrained models' files, from Hugging Face's cache or else from its hub."""

import logging
from contextlib import suppress
from functools import partial
from pathlib import Path

from indexes.errors import OnpromptError
from indexes.rate_limits import patiently

_PATIENCE_SECONDS = 5
_log = logging.getLogger("onprompt")


class FetchError(OnpromptError):
    """A model's file is not cached, and cannot be downloaded."""


class NoSuchFileError(FetchError):
    """The hub answered that it has no such model or file."""


def _in_cache(repository: str, name: str, revision: str | None) -> object:
    """A path as text, the client's mark for a file that the model lacks, or None."""
    from huggingface_hub import try_to_load_from_cache

    with suppress(ValueError):  # No model can have such a name.
        return try_to_load_from_cache(repository, name, revision=revision)
    return None


def cached_file(repository: str, name: str, revision: str | None = None) -> Path | None:
    return Path(cached) if isinstance(cached := _in_cache(repository, name, revision), str) else None


def fetch_file(repository: str, name: str, revision: str | None = None) -> Path:
    """A file that is cached, or known to be absent, costs no request.

    Without a `revision`, the cached one or else the latest is taken.
    """
    if isinstance(cached := _in_cache(repository, name, revision), str):
        return Path(cached)
    if cached is not None:
        raise NoSuchFileError(f"{repository} has no {name}.")
    from huggingface_hub import get_hf_file_metadata, hf_hub_download, hf_hub_url
    from huggingface_hub.errors import EntryNotFoundError

    try:
        # With no network the client would retry for minutes, so one short request goes first.
        url = hf_hub_url(repository, name, revision=revision)
        with suppress(EntryNotFoundError):  # The download fails likewise, and notes that in the cache.
            patiently(partial(get_hf_file_metadata, url, timeout=_PATIENCE_SECONDS), _log.warning)
            _log.warning("Fetching %s of %s from Hugging Face. This is needed only once.", name, repository)
        return Path(patiently(partial(hf_hub_download, repository, name, revision=revision), _log.warning))
    except Exception as error:  # The client's network errors differ between its versions.
        kind = NoSuchFileError if _status(error) in (401, 403, 404) else FetchError
        cause = f"HTTP {_status(error)}" if _status(error) else type(error).__name__
        raise kind(f"{name} of {repository} could not be downloaded from Hugging Face ({cause}).") from error


def _status(error: Exception) -> int | None:
    return getattr(getattr(error, "response", None), "status_code", None)

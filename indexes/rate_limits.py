"""Wait as long as Hugging Face asks when it is busy."""

import re
import time
from collections.abc import Callable
from typing import TypeVar

# The hub counts requests over five minutes, so it has no reason to ask for a longer wait than this.
_LONGEST_WAIT, _UNSTATED_WAIT, _WAITS = 600, 10, 3

_T = TypeVar("_T")


def asked_wait(error: BaseException) -> int | None:
    """The seconds that a 429 answer asks for, in `Retry-After` or in the hub's own `RateLimit` header."""
    response = getattr(error, "response", None)
    if response is None or response.status_code != 429:
        return asked_wait(error.__cause__) if error.__cause__ else None
    stated = re.fullmatch(r"(\d+)", response.headers.get("Retry-After", ""))
    stated = stated or re.search(r"\bt=(\d+)", response.headers.get("RateLimit", ""))
    return int(stated[1]) if stated else _UNSTATED_WAIT


def patiently(request: Callable[[], _T], say: Callable[[str], None]) -> _T:
    """The client waits out a 429 only for some kinds of request, and in some versions."""
    for _ in range(_WAITS):
        try:
            return request()
        except Exception as error:
            if (seconds := asked_wait(error)) is None or seconds > _LONGEST_WAIT:
                raise
        say(f"Hugging Face is busy, and asks for a wait of {seconds} s.")
        time.sleep(seconds)
    return request()

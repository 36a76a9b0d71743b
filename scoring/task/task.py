"""What writers were set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Task:
    """A prompt as it was typed, the user's own `points` in place of its parts, and a reading passage."""

    prompt: str
    points: tuple[str, ...] = ()
    source: str = ""

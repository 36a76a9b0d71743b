"""What a writer was set."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Task:
    """`points` take the place of the prompt's own parts. `source` is the reading passage, if there is one."""

    prompt: str
    points: tuple[str, ...] = ()
    source: str = ""

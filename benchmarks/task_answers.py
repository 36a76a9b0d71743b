"""The model-written tasks, each answer whole and with one point left out at a time."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass

from benchmarks.page import ROOT
from scoring.task.task import Task

_MARKED = re.compile(r"\{(\d) ([^}]*)\}")


@dataclass(frozen=True)
class Answer:
    """`passages[i]` are the offsets of what answers point i, or None if that is left out."""

    name: str
    task: Task
    text: str
    passages: tuple[tuple[int, int] | None, ...]


def _without(marked: str, left_out: int) -> tuple[str, dict[int, tuple[int, int]]]:
    text, done, passages = "", 0, {}
    for match in _MARKED.finditer(marked):
        text, done = text + marked[done : match.start()], match.end()
        if int(match[1]) != left_out:
            passages[int(match[1])] = (len(text), len(text) + len(match[2]))
            text += match[2]
    return text + marked[done:], passages


def answers(half: str) -> Iterator[Answer]:
    """`half` is "tuning" or "held_out"."""
    with (ROOT / "benchmarks" / "task_set" / f"{half}.toml").open("rb") as file:
        entries = tomllib.load(file)["task"]
    for entry in entries:
        task = Task(entry["prompt"], tuple(entry["points"]))
        numbers = range(1, len(task.points) + 1)
        for writer, marked in enumerate(entry["answers"], 1):
            for left_out in (0, *numbers):
                text, passages = _without(marked, left_out)
                yield Answer(
                    f"{entry['id']}-{writer}-{left_out}", task, text, tuple(map(passages.get, numbers))
                )

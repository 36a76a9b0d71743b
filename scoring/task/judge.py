"""What a judge is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from indexes.errors import OnpromptError


class JudgeError(OnpromptError):
    """The judge cannot be asked at all. No verdict is given, so a resumed run asks again."""


@dataclass(frozen=True)
class Case:
    """One part of a prompt, and the writer's own sentences with each one's cosine to that part."""

    prompt: str
    part: str
    sentences: tuple[str, ...]
    nearness: tuple[float, ...]

    @property
    def nearest(self) -> int:
        return self.nearness.index(max(self.nearness))


@dataclass(frozen=True)
class Finding:
    """The chance that the part is met, and which sentences show it. Without a chance, `note` says why."""

    probability: float | None
    evidence: range = range(0)
    note: str = ""


class Judge(Protocol):
    """Threads may share a judge, and it can be sent to another process."""

    @property
    def name(self) -> str:
        """Shown to users. Two judges of one name give the same findings."""

    def prepare(self) -> None:
        """Raise now the `JudgeError` that the first essay would meet."""

    def decide(self, cases: Sequence[Case]) -> list[Finding]:
        """A finding for each case, which does not depend on the others."""

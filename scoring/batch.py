"""What the scoring model is asked to assess."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from indexes.analysis.analyser import analyse
from prf.expansion import Expansion
from scoring.task.task import Task
from scoring.text.cleaning import clean


@dataclass(frozen=True)
class Topic:
    """A task, and the expansion of its prompt."""

    task: Task
    expansion: Expansion

    @cached_property
    def subject(self) -> Expansion:
        """What essays are compared with. "Summarise the passage" says nothing without its passage."""
        if not (source := clean(self.task.source)):
            return self.expansion
        prompt, terms = self.expansion.prompt, self.expansion.prompt_terms
        return replace(self.expansion, prompt=f"{source} {prompt}", prompt_terms=(*analyse(source), *terms))


@dataclass(frozen=True)
class Batch:
    """Essay i was written to `topics[own[i]]`. `detail` asks for feedback, `check_task` for the judge."""

    texts: Sequence[str]
    topics: Sequence[Topic]
    own: Sequence[int]
    detail: bool = False
    check_task: bool = False

    @property
    def expansions(self) -> list[Expansion]:
        return [topic.expansion for topic in self.topics]

    @property
    def subjects(self) -> list[Expansion]:
        return [topic.subject for topic in self.topics]

"""Essays in batches, each paired with its prompt."""

import re
from collections import OrderedDict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from onprompt.essay import OK, Essay
from prf.expand import PromptError
from scoring.model import Assessment, Batch, Topic
from scoring.published.measures import Measure

# One prompt for all essays, prompts by id, or None where the essays' table has its own prompt column.
Prompts = str | Mapping[str, str] | None
Assess = Callable[[Batch], list[Assessment]]

_MOST_CHARACTERS = 3_000_000
_MOST_PROMPTS = 200
_REMEMBERED_ESSAYS = 20_000
_TASK_NUMBER = re.compile(r"(?:[pqt]|task|prompt|question|set|topic)[ _#.-]*\d+[a-z]?", re.IGNORECASE)


@dataclass(frozen=True)
class Pending:
    """Essay i is `batch.texts[places[i]]`, or cannot be scored. Equal essays share a place."""

    essays: Sequence[Essay]
    places: Sequence[int | None]
    batch: Batch

    def asking(self, detail: bool, measure: Measure | None, min_words: int) -> "Pending":
        return replace(self, batch=replace(self.batch, detail=detail, measure=measure, min_words=min_words))


def batched(essays: Iterable[Essay], size: int) -> Iterator[list[Essay]]:
    """Up to `size` essays at a time; fewer if they are long or have many prompts, to bound memory."""
    batch: list[Essay] = []
    characters, prompts = 0, set()
    for essay in essays:
        batch.append(essay)
        characters += len(essay.text)
        prompts.add(essay.prompt or essay.prompt_id)
        if len(batch) == size or characters > _MOST_CHARACTERS or len(prompts) == _MOST_PROMPTS:
            yield batch
            batch, characters, prompts = [], 0, set()
    if batch:
        yield batch


def prompt_of(essay: Essay, prompts: Prompts) -> tuple[Essay, str]:
    """The essay and its prompt. Where it has none, its status says why."""
    if isinstance(prompts, str):
        return essay, prompts
    if prompts and essay.prompt_id in prompts:
        return essay, prompts[essay.prompt_id]
    if not prompts and essay.status == OK and _TASK_NUMBER.fullmatch(essay.prompt):
        message = (
            f"Its prompt is {essay.prompt!r}, which is only an id. Give the prompts' texts with --prompts."
        )
        return replace(essay, prompt_id=essay.prompt, status="no_prompt", message=message), ""
    if essay.prompt or essay.status != OK:
        return essay, essay.prompt
    if prompts and essay.prompt_id:
        alike = [each for each in prompts if each.casefold() == essay.prompt_id.casefold()]
        if len(alike) == 1:
            return essay, prompts[alike[0]]
        known = ", ".join(list(prompts)[:5]) + ", ..." * (len(prompts) > 5)
        message = f"The prompt table has no id {essay.prompt_id!r}. It has: {known}."
        return replace(essay, status="unknown_prompt", message=message), ""
    if prompts and len(prompts) == 1:
        [(prompt_id, prompt)] = prompts.items()
        return replace(essay, prompt_id=prompt_id), prompt
    message = "It has no prompt. Give it a prompt id (a column, or its folder's name), or give one for all."
    return replace(essay, status="no_prompt", message=message), ""


def plan(essays: Sequence[Essay], prompts: Prompts, topic_of: Callable[[str], Topic]) -> Pending:
    """A bad prompt in a table spoils only its own essays; the one prompt of a run is an error."""
    if isinstance(prompts, str):
        topic_of(prompts)
    topics: list[Topic] = []
    numbers: dict[str, int | PromptError] = {}
    distinct: dict[tuple[str, int], int] = {}
    paired: list[Essay] = []
    places: list[int | None] = []
    for given in essays:
        essay, prompt = prompt_of(given, prompts)
        if essay.status == OK and prompt not in numbers:
            try:
                topics.append(topic_of(prompt))
                numbers[prompt] = len(topics) - 1
            except PromptError as error:
                numbers[prompt] = error
        number = numbers[prompt] if essay.status == OK else None
        if isinstance(number, PromptError):
            essay = replace(essay, status="bad_prompt", message=str(number))
        paired.append(essay)
        places.append(
            distinct.setdefault((essay.text, number), len(distinct)) if isinstance(number, int) else None
        )
    return Pending(
        paired, places, Batch([text for text, _ in distinct], topics, [own for _, own in distinct])
    )


def remembering(assess: Assess) -> Assess:
    """The same function, which does not assess again an essay that it met lately with the same prompt."""
    recent: OrderedDict[tuple[int, int, str], Assessment] = OrderedDict()

    def assess_new(batch: Batch) -> list[Assessment]:
        keys = [
            (hash(text), len(text), batch.topics[own].prompt)
            for text, own in zip(batch.texts, batch.own, strict=True)
        ]
        new = [at for at, key in enumerate(keys) if key not in recent]
        rest = replace(batch, texts=[batch.texts[at] for at in new], own=[batch.own[at] for at in new])
        recent.update(zip([keys[at] for at in new], assess(rest), strict=True))
        assessments = [recent[key] for key in keys]
        while len(recent) > _REMEMBERED_ESSAYS:
            recent.popitem(last=False)
        return assessments

    return assess_new

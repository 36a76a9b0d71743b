"""What a teacher sends from the page besides files."""

from typing import Any, Literal

from pydantic import Field, ValidationError
from starlette.datastructures import FormData
from starlette.exceptions import HTTPException

from indexes.errors import OnpromptError
from onprompt.reading import Columns, split_points
from onprompt.scorer import Scorer
from onprompt.server import limits
from onprompt.server.schema import Strict
from scoring.task.task import Task

FIELDS = ("prompt", "choices")
_Picked = dict[Literal["id", "text", "prompt_id", "prompt", "student", "sheet"], str]


class Additions(Strict):
    """A task's own points, one to a line, and its reading passage."""

    points: str = ""
    source: str = ""

    def task(self, prompt: str) -> Task:
        for what, text, most in (
            ("prompt", prompt, limits.PROMPT_CHARACTERS),
            ("list of points", self.points, limits.PROMPT_CHARACTERS),
            ("reading passage", self.source, limits.SOURCE_CHARACTERS),
        ):
            if len(text) > most:
                raise OnpromptError(f"The {what} is over the limit of {most:,} characters. Shorten it.")
        return Task(prompt, split_points(self.points), self.source.strip())


class Choices(Additions):
    """`use` says which wins, where a prompt is pasted and the files have their own.

    `corrections` are for the files' tasks, by the keys that the preview gave them.
    """

    prompt: str = ""
    use: Literal["", "pasted", "files"] = ""
    columns: _Picked = Field(default_factory=dict)
    prompt_columns: _Picked = Field(default_factory=dict)
    corrections: dict[str, Additions] = Field(default_factory=dict)
    strictness: str | None = None
    cohort: bool | None = None
    check_task: bool | None = None

    @classmethod
    def of(cls, form: FormData) -> "Choices":
        prompt, rest = (each if isinstance(each := form.get(name), str) else "" for name in FIELDS)
        try:
            choices = cls.model_validate_json(rest or "{}")
        except ValidationError:
            raise HTTPException(400, "The server did not understand this page. Load it again.") from None
        return choices.model_copy(update={"prompt": prompt.replace("\r\n", "\n").strip()})

    def picked(self, for_prompts: bool = False) -> Columns:
        picked: dict[Any, Any] = self.prompt_columns if for_prompts else self.columns
        return Columns(**picked)

    def applied_to(self, scorer: Scorer) -> Scorer:
        changes = self.model_dump(include={"strictness", "cohort", "check_task"}, exclude_none=True)
        return scorer.varied(**changes)

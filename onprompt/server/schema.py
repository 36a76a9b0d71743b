"""What the JSON API takes and gives. These names are a promise to other people's programs."""

from typing import TYPE_CHECKING, Annotated, Any

from pydantic import BaseModel, ConfigDict, Field, create_model

from onprompt.output.columns import Row, columns_of
from onprompt.server import limits
from prf.expansion import Document, Term
from scoring.feedback.feedback import Feedback

Prompt = Annotated[
    str, Field(max_length=limits.PROMPT_CHARACTERS, description="The task as the writers were given it.")
]


class Strict(BaseModel):
    """A misspelt field is refused, where it would otherwise be ignored."""

    model_config = ConfigDict(extra="forbid", strict=True)


class ExpandRequest(Strict):
    prompt: Prompt


class ExpandResponse(BaseModel):
    """What `onprompt expand --json` prints."""

    prompt_terms: list[str]
    terms: list[Term]
    documents: list[Document]


class EssayText(Strict):
    essay_id: str | None = Field(None, max_length=500, description="By default its place, counted from 1.")
    text: str


class ScoreRequest(Strict):
    prompt: Prompt
    essays: list[EssayText] = Field(min_length=1, max_length=limits.API_ESSAYS)
    feedback: bool = Field(False, description="Also score each sentence, and say what the essay leaves out.")


# A request names neither students nor prompts' ids.
_COLUMNS: dict[str, Any] = {
    column.name: (column.type, Field(description=column.meaning))
    for column in columns_of(Row)
    if column.name not in ("student", "prompt_id")
}
if TYPE_CHECKING:
    EssayScores = BaseModel
else:
    EssayScores = create_model(
        "EssayScores",
        __doc__='The columns of `onprompt score`. The scores are null unless `status` is "ok".',
        **_COLUMNS,
        feedback=(
            Feedback | None,
            Field(description="Null unless asked for. Offsets count Unicode code points."),
        ),
    )


class ScoreResponse(BaseModel):
    essays: list[EssayScores] = Field(description="One for each essay sent, in the same order.")


class Info(BaseModel):
    version: str
    method: str = Field(description='What is really used, such as "robust+encoder".')
    articles: int = Field(description="The size of the index.")
    sample: bool = Field(
        description="True if the index is the bundled sample, which is unfit for real essays."
    )


class Refusal(BaseModel):
    detail: str = Field(description="One line with the cause and the fix.")

"""An essay as it was handed in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

OK = "ok"


@dataclass(frozen=True, slots=True)
class Essay:
    """One essay, or the reason why a file or row could not be read as one.

    `prompt`, `points` (one to a line) and `source_text` are its task, where its own table holds that.
    `message` is a cause and a fix when `status` is not "ok", and may be a remark otherwise. `extra` holds
    other input columns, as typed. `row` is its row in a table, as a spreadsheet counts them. `platform_id`
    is a learning platform's id or address for the student.
    """

    essay_id: str
    text: str
    prompt_id: str = ""
    prompt: str = ""
    student: str = ""
    status: str = OK
    message: str = ""
    extra: Mapping[str, str] = field(default_factory=dict)
    row: int | None = None
    points: str = ""
    source_text: str = ""
    platform_id: str = ""

"""Which column of a table holds what."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from onprompt.reading.checks import BAD_TABLE, FileProblem


@dataclass(frozen=True)
class Columns:
    """The user's names for columns, where the usual headers do not serve.

    `keep` names columns to copy into `Essay.extra`, and `sheet` the sheet of a workbook.
    """

    id: str | None = None
    text: str | None = None
    prompt_id: str | None = None
    prompt: str | None = None
    student: str | None = None
    keep: tuple[str, ...] = ()
    sheet: str | None = None

    def __post_init__(self) -> None:
        keep: Iterable[str] = self.keep
        object.__setattr__(self, "keep", (keep,) if isinstance(keep, str) else tuple(keep))


@dataclass(frozen=True)
class Role:
    """Something that a column can hold. Earlier groups of `usual` headers win; two of one group are a tie."""

    option: str
    what: str
    usual: tuple[str, ...]
    named: str | None = None
    required: bool = False


Roles = Mapping[str, Role]

_PROMPT_IDS = (
    "prompt_id",
    "essay_set",
    "question_id topic_id task_id assignment_id",
    "prompt_no prompt_number",
)
_PROMPT_NAMES = ("prompt_name", "prompt_title")
_PROMPTS = ("prompt_question", "prompt_text", "prompt essay_prompt writing_prompt", "assignment", "question")
_TEXTS = (
    "text essay full_text essay_text response response_text answer answer_text student_response",
    "body content submission writing composition essays texts responses answers",
)
_IDS = ("essay_id", "essay_id_comp", "text_id", "text_id_kaggle", "id", "response_id", "submission_id")
_OTHER_IDS = ("file_name", "file", "student_id", "candidate_id", "candidate_number")
_STUDENTS = ("student", "student_name", "full_name", "name", "author", "candidate", "student_id")


def essay_roles(columns: Columns) -> Roles:
    return {
        "text": Role("--text-column", "the essays", _TEXTS, columns.text, required=True),
        "id": Role("--id-column", "the essays' ids", _IDS + _OTHER_IDS, columns.id),
        "prompt_id": Role(
            "--prompt-id-column", "the prompts' ids", _PROMPT_IDS + _PROMPT_NAMES, columns.prompt_id
        ),
        "prompt": Role("--prompt-column", "the prompts", (*_PROMPTS, "topic"), columns.prompt),
        "student": Role("--student-column", "the students", _STUDENTS, columns.student),
    }


def for_essay_table(columns: Columns, header: Sequence[str]) -> Columns:
    """The options, less those that by an essay table's header must name the prompt table's columns."""
    keys = set(map(key, header))
    if columns.prompt and key(columns.prompt) not in keys:
        columns = replace(columns, prompt=None)
    has_usual_ids = keys & known_keys(essay_roles(Columns())["prompt_id"])
    if columns.prompt_id and key(columns.prompt_id) not in keys and has_usual_ids:
        columns = replace(columns, prompt_id=None)
    return columns


def prompt_roles(columns: Columns) -> Roles:
    """The options also serve the essay table, so here a name that is absent gives way to the usual ones."""
    ids = (key(columns.prompt_id or ""), *_PROMPT_IDS, "id", "set", *_PROMPT_NAMES, "name", "title", "topic")
    texts = (
        key(columns.prompt or ""),
        *_PROMPTS,
        "text",
        "question_text",
        "instructions",
        "description",
        "task",
    )
    return {
        "text": Role("--prompt-column", "the prompts", texts, required=True),
        "id": Role("--prompt-id-column", "the prompts' ids", ids, required=True),
    }


def key(header: str) -> str:
    """A header without its case, spaces and punctuation."""
    folded = unicodedata.normalize("NFKC", header).casefold()
    return "".join(filter(str.isalnum, folded)) or header.strip()


def known_keys(role: Role) -> set[str]:
    return {key(role.named)} if role.named else {key(name) for group in role.usual for name in group.split()}


def _found(header: Sequence[str]) -> str:
    names = [" ".join(name.split()) for name in header if name.strip()]
    shown = [repr(name if len(name) <= 40 else name[:37] + "...") for name in names[:40]]
    return f"Columns found: {', '.join(shown)}{', ...' if len(names) > 40 else ''}."


def named_column(header: Sequence[str], name: str, option: str) -> int:
    exact = [place for place, cell in enumerate(header) if cell.strip() == name.strip()]
    places = exact or [place for place, cell in enumerate(header) if key(cell) == key(name)]
    if not places:
        raise FileProblem(BAD_TABLE, f"There is no column {name!r}. {_found(header)} Give one to {option}.")
    if len(places) > 1:
        raise FileProblem(
            BAD_TABLE, f"{len(places)} columns are called {name!r}. {_found(header)} Rename one."
        )
    return places[0]


def _usual_column(header: Sequence[str], role: Role, taken: set[int]) -> int | None:
    keys = [key(cell) for cell in header]
    for group in role.usual:
        wanted = {key(name) for name in group.split()}
        places = [place for place, cell in enumerate(keys) if cell in wanted and place not in taken]
        if len(places) == 1:
            return places[0]
        if places:
            names = [repr(header[place].strip()) for place in places]
            fix = "Rename one." if len(set(names)) == 1 else f"Choose one with {role.option}."
            raise FileProblem(
                BAD_TABLE, f"{' or '.join(names)} could hold {role.what}. {_found(header)} {fix}"
            )
    if role.required:
        fix = f"Name it with {role.option}, or add a header row."
        raise FileProblem(BAD_TABLE, f"Cannot tell which column holds {role.what}. {_found(header)} {fix}")
    return None


def locate(header: Sequence[str], roles: Roles) -> dict[str, int]:
    """The column of each role that the table has."""
    places = {
        name: named_column(header, role.named, role.option) for name, role in roles.items() if role.named
    }
    for name, role in roles.items():
        # A student's number may serve as the essay's id too.
        taken = {place for other, place in places.items() if {name, other} != {"student", "id"}}
        if name not in places and (place := _usual_column(header, role, taken)) is not None:
            places[name] = place
    return places

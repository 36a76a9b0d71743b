"""Which columns of a table of essays or metadata are read, and as what."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from onprompt.reading.checks import BAD_TABLE, FileProblem
from onprompt.reading.tables import forms
from onprompt.reading.tables.cells import PROSE_WORDS, is_value, word_count
from onprompt.reading.tables.columns import OTHER_PROMPTS, Role, Roles, key, locate, not_found, tie
from onprompt.reading.tables.header import is_data
from onprompt.reading.tables.rows import Table
from onprompt.reading.unclear import quoted

# Moodle's grading worksheet has a status as long as "Submitted for grading - 2 days late", and a scale.
_NOT_ESSAYS = frozenset(
    map(key, (*OTHER_PROMPTS, "prompt", "assignment", "question", "source", "status", "scale"))
)


@dataclass(frozen=True)
class Layout:
    """`places` has each role's column. A student's name is in the first of `names` that is filled in.

    `question` is the prompt of every row, if the header is one. `guessed` are the roles found by content.
    """

    places: Mapping[str, int]
    names: Sequence[tuple[int, ...]] = ()
    question: str = ""
    guessed: tuple[str, ...] = ()

    def taken(self, table: Table) -> dict[str, str]:
        """The header or headers that each role was read from."""
        places: dict[str, tuple[int, ...]] = {role: (place,) for role, place in self.places.items()}
        if self.names:
            places["student"] = self.names[0]
        return {role: " + ".join(table.header[at].strip() for at in found) for role, found in places.items()}


def _free(table: Table, places: Mapping[str, int]) -> list[int]:
    return [place for place in range(len(table.header)) if place not in places.values()]


def text_column(table: Table, role: Role, places: Mapping[str, int], free: Sequence[int]) -> int:
    """The one column of prose among the `free`, in a table whose headers do not say."""
    found = forms.prose_columns(table, free)
    if not found or not (places or not table.number or forms.has_header_over(table, found[0])):
        raise not_found(table.header, role)
    if len(found) > 1:
        raise tie(table.header, found, role)
    return found[0]


def _essay_column(table: Table, role: Role, places: Mapping[str, int], kept: Collection[int]) -> int:
    free = [at for at in _free(table, places) if at not in kept and key(table.header[at]) not in _NOT_ESSAYS]
    if "text" not in places:
        return text_column(table, role, places, free)
    # A form's "Essay" may hold which essay was chosen, beside a column that holds the essay itself.
    place, cells = places["text"], table.column(places["text"])
    if not role.named and len(cells) > 1 and all(word_count(cell) < PROSE_WORDS for cell in cells):
        rivals = [
            other
            for other in forms.prose_columns(table, free)
            if forms.mean_words(table, other) >= forms.ESSAY_WORDS and not forms.is_repeated(table, other)
        ]
        if rivals:
            raise tie(table.header, [*rivals, place], role)
    return place


def _names(table: Table, role: Role, places: Mapping[str, int]) -> list[tuple[int, ...]]:
    usual = places.get("student")
    if usual is not None and role.named:
        return [(usual,)]
    others = {name: place for name, place in places.items() if name != "student"}
    found = forms.name_columns(table, _free(table, others))
    if usual is None or any(usual in columns for columns in found):
        return sorted(found, key=lambda columns: usual not in columns)
    is_name = key(table.header[usual]) != "studentid" and table.column(usual)
    return [(usual,), *found] if is_name else [*found, (usual,)]


def _platform_column(table: Table, places: Mapping[str, int]) -> int | None:
    keys = list(map(key, table.header))
    if "id" in keys and {"sectionid", "sectionids"} & set(keys):  # Canvas's own id for the student.
        return keys.index("id")
    if {"identifier", "gradecanbechanged"} <= set(keys):  # Moodle takes a worksheet back by this.
        return keys.index("identifier")
    asked = (at for at in _free(table, places) if "mail" in key(forms.label(table, at)[:40]))
    for place in (places.get("platform_id"), *asked):
        cells = set() if place is None else set(table.column(place)) - {"anonymous"}
        if cells and (place == places.get("platform_id") or any("@" in cell for cell in cells)):
            return place
    return None


def task_places(table: Table, roles: Roles) -> dict[str, int]:
    """The columns that the header names. "Points" that are numbers are marks, and no part of a task."""
    places = locate(table.header, roles)
    if "points" in places and not any(
        (word_count(cell) > 1 and not is_value(cell.split()[0].strip(".)"))) or word_count(cell) > 3
        for cell in table.column(places["points"])
    ):
        del places["points"]
    return places


def lay_out(table: Table, roles: Roles, prompt_ids: Collection[str], kept: Collection[int] = ()) -> Layout:
    """Raises a FileProblem if the table cannot be read without a choice or an edit."""
    if is_data(table):
        start = quoted(", ".join(table.header))
        raise FileProblem(BAD_TABLE, f"The first row, {start}, holds data. Add a header row above it.")
    places, guessed, question = task_places(table, roles), [], ""
    if "text" in roles:
        guessed += ["text"] * ("text" not in places)
        places["text"] = _essay_column(table, roles["text"], places, kept)
    if "prompt" not in places and "prompt_id" not in places:
        asked = forms.quiz_question(table, places["text"]) if "text" in places else None
        if asked is None and (prompt_ids or "text" in guessed):
            asked = forms.choice_column(table, _free(table, places), prompt_ids)
        if asked is not None:
            places["prompt"] = asked
            guessed.append("prompt")
        elif "text" in places and not prompt_ids:
            question = forms.question_in_header(table, places["text"])
    names = _names(table, roles["student"], places)
    platform = _platform_column(table, places)
    places = {role: place for role, place in places.items() if role not in ("student", "platform_id")}
    if platform is not None:
        places["platform_id"] = platform
    return Layout(places, names, question, tuple(guessed))

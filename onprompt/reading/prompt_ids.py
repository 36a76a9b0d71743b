"""Find the prompt that a cell, a folder's name or a choice on a form stands for."""

import re
import unicodedata
from collections.abc import Collection, Sequence

_LABEL_WORDS = 4
_AFTER_ID = re.compile(r"\s*(?::|[.)](?=\s)|\s[-–—(]|[–—])")
_NUMBERED = re.compile(
    r"(?:(?P<noun>option|prompt|topic|task|question|essay|choice)[\s_#-]*)?\(?0*(?P<mark>\d+|[a-z])(?:\.0+)?[.)]?"
)


class PromptId(str):
    """An id that takes along what else its table calls the prompt, such as its number or its title."""

    __slots__ = ("other_names",)
    other_names: Sequence[str]


def other_names(prompt_id: str) -> Sequence[str]:
    return prompt_id.other_names if isinstance(prompt_id, PromptId) else ()


def _before_title(cell: str) -> str:
    """The "Option A" of "Option A: Cars"."""
    return _AFTER_ID.split(cell, maxsplit=1)[0]


def is_label(cell: str) -> bool:
    """Whether a cell names a prompt, as "Task 3" and "Task 3: Cars in the city" do, and is not one itself."""
    if cell.endswith(("?", ".", "!")):
        return False
    is_short = len(cell.split(None, _LABEL_WORDS)) <= _LABEL_WORDS
    return is_short or bool(_NUMBERED.fullmatch(_folded(_before_title(cell))))


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).removesuffix(".")


def _same_number(one: str, other: str) -> bool:
    """Option 2 is 2 and 02, but not Task 2."""
    first, second = _NUMBERED.fullmatch(one), _NUMBERED.fullmatch(other)
    if not (first and second):
        return False
    return first["mark"] == second["mark"] and len({first["noun"], second["noun"]} - {None}) < 2


def match_prompt_id(given: str, ids: Collection[str]) -> str | None:
    """The one of `ids` that is meant, whatever its case or the title after it. None if none or several is."""
    if given in ids:
        return given
    found = _matches(given, [(name, name) for name in ids]) or _matches(
        given, [(name, other) for name in ids for other in other_names(name)]
    )
    return str(found.pop()) if len(found) == 1 else None


def _matches(given: str, names: Sequence[tuple[str, str]]) -> set[str]:
    """The ids that fit best. `names` pairs each id with a name of it."""
    folded = [(prompt_id, _folded(name)) for prompt_id, name in names]
    whole = _folded(given)
    heads = [whole[: found.start()] for found in _AFTER_ID.finditer(whole[:200])]
    titles = [whole[found.end() :].strip(" )") for found in _AFTER_ID.finditer(whole[:200])]
    for same in (str.__eq__, _same_number):
        for wanted in (whole, *reversed(heads)):
            if found := {name for name, plain in folded if same(wanted, plain)}:
                return found
    return {name for name, plain in folded if plain in titles[:1] and _NUMBERED.fullmatch(heads[0])}

"""The entries of `add` and `exclude`: words and phrases as a user types them, such as "traffic jam=2"."""

import re
from collections.abc import Iterable, Mapping
from numbers import Real

from indexes.errors import OnpromptError

# One term of this weight drowns a whole expansion, whose own weights are at most 1.
HEAVIEST = 1000
# A comma between digits is a decimal comma.
_SEPARATOR = re.compile(r"[;\n]|(?<!\d),|,(?!\d)")
_WEIGHTED = re.compile(r"(.*)=\s*([-+.\d].*|nan|inf|)", re.DOTALL)


def _weight(entry: str, typed: str) -> float:
    try:
        weight = float(typed.replace(",", "."))
    except ValueError:
        weight = 0
    if not 0 < weight <= HEAVIEST:
        raise OnpromptError(
            f"--add {entry!r} has no usable weight. Give a number above 0 and up to {HEAVIEST}, as in "
            "'traffic jam=2'. To take a word out, use --exclude."
        )
    return weight


def weighted_phrases(entry: str) -> list[tuple[str, float]]:
    """The phrases of an entry, which may list several. A phrase's weight is 1 unless "=" gives another."""
    phrases = []
    for piece in map(str.strip, _SEPARATOR.split(entry)):
        match = _WEIGHTED.fullmatch(piece)
        text, weight = (match[1], _weight(entry, match[2])) if match else (piece, 1.0)
        phrases.append((" ".join(text.split()), weight))
    return phrases


def _with_weight(phrase: object, weight: object) -> str:
    if not isinstance(phrase, str) or not isinstance(weight, Real):
        raise OnpromptError(
            f"add has {phrase!r}: {weight!r}. Map words or phrases to numbers, as in {{'traffic jam': 2}}."
        )
    return ";".join(f"{piece}={float(weight)!r}" for piece in _SEPARATOR.split(phrase))


def entries(option: str, given: str | Iterable[str] | Mapping[str, float]) -> tuple[str, ...]:
    """What Python gives for `add` or `exclude`, as the command line would give it."""
    if option == "add" and hasattr(given, "items"):
        return tuple(_with_weight(phrase, weight) for phrase, weight in given.items())
    listed = tuple(given) if isinstance(given, Iterable) and not isinstance(given, str) else (given,)
    for entry in listed:
        if not isinstance(entry, str):
            advice = ", or map them to their weights" if option == "add" else ""
            raise OnpromptError(f"{option} has {entry!r}, which is not text. List words or phrases{advice}.")
    return listed

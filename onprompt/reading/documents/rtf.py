"""Rich Text Format.

striprtf decodes it, but would show deleted text, bullets and links' addresses and lose notes and text boxes.
So the source is first reduced to what a reader sees.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from striprtf.striprtf import rtf_to_text

from onprompt.reading.checks import MAX_CHARACTERS, damaged, pictures_only, too_many_characters
from onprompt.reading.documents.office import lines_of
from onprompt.reading.encoding import decode

_TOKEN = re.compile(r"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|\\'[0-9a-fA-F]{2}|\\.|[{}]|[^\\{}]+", re.DOTALL)
_UNSEEN = frozenset(
    """* pict listtext pntext fldinst shprslt sp info stylesheet annotation nonesttables NeXTGraphic
    header headerf headerl headerr footer footerf footerl footerr""".split()  # noqa: SIM905
)
# Some programs write the marker of a list item as text.
_TYPED_MARKER = re.compile(r"^(?:[•◦▪·–]|\d{1,2}[.)])\t", re.MULTILINE)
_ASIDES = frozenset({"footnote", "shptxt"})
_BREAKS = frozenset({"cell", "nestcell", "row", "column"})


@dataclass(frozen=True)
class _Group:
    """Where a group's source is copied to, if anywhere, and the settings that its inner groups inherit."""

    sink: list[str] | None
    hidden: bool = False
    deleted: bool = False
    fallback_length: str = "1"


def _tokens(source: str) -> Iterator[tuple[str, str, str]]:
    """Each token, with its control word and number if it has them. Binary data is passed over."""
    place = 0
    while found := _TOKEN.match(source, place):
        place = found.end()
        if found[1] == "bin":
            place += max(0, int(found[2] or 0))
        else:
            yield found[0], "*" if found[0] == "\\*" else found[1] or "", found[2] or ""


def _after(group: _Group, word: str, number: str) -> _Group:
    match word:
        case "v":
            return replace(group, hidden=number != "0")
        case "deleted":
            return replace(group, deleted=number != "0")
        case "plain":
            return replace(group, hidden=False, deleted=False)
        case "uc":
            return replace(group, fallback_length=number or "1")
    return replace(group, sink=None) if word in _UNSEEN else group


def _visible_source(source: str) -> str:
    body: list[str] = []
    asides: list[list[str]] = []
    stack, group, length = [], _Group(body), 0
    for token, word, number in _tokens(source):
        if token == "{":
            stack.append(group)
            if group.sink is not None:
                group.sink.append(token)
        elif token == "}":
            group = stack.pop()
            if not stack:
                return "".join([*body, *("".join(["{\\par", *aside, "}"]) for aside in asides), "}"])
            if group.sink is not None:
                group.sink.append(token)
        elif word in _ASIDES and not (group.hidden or group.deleted):
            asides.append([f"\\uc{group.fallback_length} "])
            group = replace(group, sink=asides[-1])
        else:
            group = _after(group, word, number)
            if group.sink is not None and (word in ("uc", "f") or not (group.hidden or group.deleted)):
                group.sink.append(_respelled(token, word, number))
                length += 0 if word else len(token)
                if length > MAX_CHARACTERS:
                    raise too_many_characters()
    raise damaged("a whole RTF document")


def _respelled(token: str, word: str, number: str) -> str:
    if word:
        return "\\par " if word in _BREAKS else f"\\{word}{number} "
    return token if token.isascii() else decode(token.encode("latin-1"))


def rtf_text(data: bytes) -> str:
    source = _visible_source(data[data.index(b"{") :].decode("latin-1"))
    text: str = rtf_to_text(source, errors="replace")  # type: ignore[no-untyped-call]
    # RTF spells an emoji as two UTF-16 halves.
    text = lines_of([text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")]).strip()
    text = _TYPED_MARKER.sub("", text)
    if not text and b"\\pict" in data:
        raise pictures_only()
    return text

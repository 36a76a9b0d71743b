"""What sources are made of: raw records, each of which is an article or is left out for a reason."""

import re
from dataclasses import dataclass
from typing import NamedTuple

_REDIRECT = re.compile(r"\s*#redirect\b", re.IGNORECASE)
_LIST_OF_MEANINGS = re.compile(r"\s*[^\n.]{1,150} may refer to:")


class Record(NamedTuple):
    """One entry of a source, cut out but not yet parsed: parsing is slow, and is spread over the cores."""

    kind: str
    place: str
    data: bytes
    id: str = ""
    title: str = ""
    url: str = ""


@dataclass(frozen=True)
class Article:
    """An article, in plain text."""

    id: str
    title: str
    url: str
    text: str


@dataclass(frozen=True)
class LeftOut:
    """A record that is no article. `problem` says where a malformed one is, and what is wrong with it."""

    reason: str
    problem: str = ""


REDIRECT = LeftOut("redirects")
OTHER_NAMESPACE = LeftOut("in other namespaces")
DISAMBIGUATION = LeftOut("disambiguation pages")
EMPTY = LeftOut("empty")


class DamagedSourceError(Exception):
    """A file cannot be read beyond this point. The message says why, as in "it is cut short"."""


def malformed(record: Record, fault: str) -> LeftOut:
    return LeftOut("malformed", f"{record.place}: {fault}")


def plain_article(id: str, title: str, url: str, text: str) -> Article | LeftOut:
    """An article, unless its title or opening shows it to be something else."""
    if not text or text.isspace():
        return EMPTY
    if _REDIRECT.match(text):
        return REDIRECT
    if title.endswith("(disambiguation)") or _LIST_OF_MEANINGS.match(text):
        return DISAMBIGUATION
    return Article(id, title, url, text)

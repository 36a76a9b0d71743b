"""JSON Lines. A CirrusSearch dump is JSON Lines with an action line before each page."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from indexes.sources.mediawiki import is_disambiguation, page_url
from indexes.sources.records import (
    DISAMBIGUATION,
    OTHER_NAMESPACE,
    REDIRECT,
    Article,
    DamagedSourceError,
    LeftOut,
    Record,
    malformed,
    plain_article,
)
from indexes.sources.streams import split
from indexes.sources.wikitext import prose

ACTION = re.compile(rb'\s*\{\s*"index"\s*:\s*\{[^{}]*\}\s*\}\s*$', re.MULTILINE)
_ACTION_ID = re.compile(rb'"_id"\s*:\s*"?(\w+)')
_WIKIPEDIA = re.compile(r"([a-z]{2,3}|simple)wiki")
_DISAMBIGUATION_MARKS = {"Template:Disambiguation", "All disambiguation pages", "Disambiguation pages"}


def _is_json(line: bytes) -> bool:
    try:
        json.loads(line.decode("utf-8", "replace"), strict=False)
    except (ValueError, RecursionError):
        return False
    return True


def cut_lines(parts: Iterable[bytes], name: str) -> Iterator[Record]:
    action = b""
    for number, (line, ended) in enumerate(split(parts, b"\n"), 1):
        if not line or line.isspace():
            continue
        if ACTION.match(line):
            action = line
            continue
        if not ended and line.lstrip().startswith(b"{") and not _is_json(line):
            raise DamagedSourceError(f"it is cut short, in line {number:,}")
        page_id = action and _ACTION_ID.search(action)
        yield Record("json", f"{name}, line {number}", line, page_id[1].decode() if page_id else str(number))
        action = b""
    if action:
        raise DamagedSourceError("it is cut short, after an action line")


def _cirrus_page(row: dict[str, Any], page_id: str, title: str, text: str) -> Article | LeftOut:
    if str(row["namespace"]) != "0":
        return OTHER_NAMESPACE
    if row.get("page_type") == "redirect":
        return REDIRECT
    wikitext = str(row.get("source_text") or "")
    marks = [
        mark for field in ("template", "category") if isinstance(row.get(field), list) for mark in row[field]
    ]
    if _DISAMBIGUATION_MARKS.intersection(map(str, marks)) or is_disambiguation(wikitext):
        return DISAMBIGUATION
    if "<ref" in wikitext:  # In `text`, the footnotes run on from the prose with nothing to mark them.
        text = prose(wikitext)
    wiki = _WIKIPEDIA.fullmatch(str(row.get("wiki")))
    url = row.get("url") or page_url(f"https://{wiki[1]}.wikipedia.org/wiki/" if wiki else "", title)
    return plain_article(page_id, title, str(url), text)


def parse_line(record: Record) -> Article | LeftOut:
    try:
        row = json.loads(record.data.decode(), strict=False)
    except UnicodeDecodeError:
        return malformed(record, "not UTF-8")
    except (ValueError, RecursionError) as error:
        return malformed(record, f"bad JSON ({getattr(error, 'msg', error)})")
    if not isinstance(row, dict):
        return malformed(record, "not a JSON object")
    row = {name.strip().lower(): value for name, value in row.items() if value is not None}
    text = row.get("text") or row.get("contents", row.get("text"))
    if not isinstance(text, str):
        return malformed(record, "no `text` or `contents` string")
    name, title = str(row.get("id", row.get("page_id", record.id))), str(row.get("title", ""))
    if str(row.get("namespace")).isdigit():
        return _cirrus_page(row, name, title, text)
    return plain_article(name, title, str(row.get("url", "")), text)

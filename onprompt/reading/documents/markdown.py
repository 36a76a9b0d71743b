"""Markdown, as it is shown once rendered."""

import re
from functools import cache

from markdown_it import MarkdownIt

from onprompt.reading.documents.webpage import markup_text

_FRONT_MATTER = re.compile(r"\A---\r?\n[\w-]+:.*?\n(?:---|\.\.\.)\r?\n", re.DOTALL)
_NOTE_MARK = re.compile(r"^\[\^\w+\]:|\[\^\w+\]", re.MULTILINE)
_TASK_BOX = re.compile(r"^\[[ xX]\] ", re.MULTILINE)


@cache
def _renderer() -> MarkdownIt:
    # Writers indent paragraphs without meaning code, and a kept line end shows a word hyphenated across it.
    return MarkdownIt("commonmark", {"breaks": True}).enable(["table", "strikethrough"]).disable("code")


def markdown_text(source: str) -> str:
    source = _NOTE_MARK.sub("", _FRONT_MATTER.sub("", source))
    return _TASK_BOX.sub("", markup_text(_renderer().render(source)))

"""What plain text may hold that the student did not write: Google Docs' comments, and a corpus's tags."""

import re

_COMMENT = re.compile(r"^\[([a-z]{1,2})\](?=\S)", re.MULTILINE)
_COMMENT_MARK = re.compile(r"\[([a-z]{1,2})\]")
# Such as <ICLE-BR-FF-0062.1>.
_CORPUS_CODE = re.compile(r"\s*<[A-Z]{2,}[-_][\w.-]*\d[\w.-]*>")
_ANY_TAG = re.compile(r"<[^<>\n]{1,40}>")
# ICLE's marks for a removed quotation, a removed reference and an illegible word.
_OMISSION = re.compile(r"<(?:\*|R|\?)>")
_XML_TAG = re.compile(
    r"""<(?P<closes>/)?(?P<name>[A-Za-z][\w:.-]*)(?P<attributes>(?:\s+[\w:.-]+=(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+))*)"""
    r"\s*(?P<empty>/)?>|<\?xml [^<>]*>"
)
# A corpus's own header, and an annotator's corrections as Cambridge's corpora, EFCAMDAT and NUCLE mark them.
_NOT_WRITTEN = re.compile(
    r"<(teiHeader|header|meta|metadata|prompt|c|corr|correct|correction|symbol|annotation|comment)"
    r"(?:\s[^<>]*)?>(?:(?!<\1[\s>]).){0,20000}?</\1>",
    re.DOTALL | re.IGNORECASE,
)
# Lines such as <Country: CHN> above the text.
_HEADER_FIELDS = re.compile(r"\s*(?:<[^<>\n:]{1,40}:[^<>\n]*>\s*){2,}+(?:<End Header>\s*)?", re.IGNORECASE)
_BLOCKS = frozenset({"p", "div", "title", "head", "br", "lb", "li"})


def without_comments(text: str) -> str:
    """Google Docs marks each comment's place with [a], [b] and so on, and lists the comments at the end."""
    starts = [found.start() for found in _COMMENT.finditer(text) if found[1] == "a"]
    if not starts:
        return text
    body, labels = text[: starts[-1]], set(_COMMENT.findall(text, starts[-1]))
    if "[a]" not in body:
        return text
    return _COMMENT_MARK.sub(lambda mark: "" if mark[1] in labels else mark[0], body).rstrip()


def without_corpus_tags(text: str) -> str:
    """Learners put titles in angle brackets too, so a tag must be closed or have attributes to count."""
    if "<" not in text:
        return text
    if code := _CORPUS_CODE.match(text):
        return _without(_ANY_TAG, text[code.end() :]).lstrip()
    if fields := _HEADER_FIELDS.match(text):
        text = text[fields.end() :]
    closed = {tag["name"] for tag in _XML_TAG.finditer(text) if tag["closes"]}

    def replacement(tag: re.Match[str]) -> str:
        if tag["name"] and not (tag["name"] in closed or tag["attributes"] or tag["empty"]):
            return tag[0]
        return "\n" if (tag["name"] or "").lower() in _BLOCKS else " " * (tag["name"] == "s")

    plain = _without(_OMISSION, _XML_TAG.sub(replacement, _NOT_WRITTEN.sub("", text) if closed else text))
    return text if plain == text else plain.strip()


def _without(tags: re.Pattern[str], text: str) -> str:
    """A tag takes the space before it along, unless that would join two words."""
    return re.sub(
        rf" ?(?:{tags.pattern})(?P<word>(?=\w))?", lambda tag: " " * (tag["word"] is not None), text
    )

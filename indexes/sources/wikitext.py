"""Wikitext to prose. Templates, tables, references, pictures and formulas go, and so do closing link lists.

Regular expressions do this several times faster than a wikitext parser, and prose needs no parse tree.
"""

import html
import re

_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
_LITERAL = re.compile(r"<nowiki>(.*?)</nowiki>", re.DOTALL | re.IGNORECASE)
_MARKUP_CHARACTER = re.compile(r"[][{}|<>=']")
_NOT_PROSE = re.compile(
    r"<(ref|references|math|chem|ce|gallery|imagemap|timeline|score|graph|hiero|mapframe|maplink|inputbox"
    r"|syntaxhighlight|source|pre|table|style|script|templatedata|categorytree|includeonly)"
    r"(?:\s[^>]*?)?(?:/\s*>|>.*?</\1\s*>)",
    re.DOTALL | re.IGNORECASE,
)
_TEMPLATE_EDGE = re.compile(r"(\{\{)|\}\}")
_TABLE_EDGE = re.compile(r"\n[ \t:]*(?:(\{\|)|\|\})")
# What remains of a table whose start or end was made by a template.
_TABLE_ROW = re.compile(r"\n[ \t:]*(?:[|!]|\{\|).*")
_HEADING = re.compile(r"\n(={1,6})[ \t]*(.+?)[ \t]*=+[ \t]*(?=\n)")
_APPENDIX = re.compile(
    r"(?:(?:notes?|references?|footnotes|citations|sources|bibliography|further reading|external links?)"
    r"(?: and | & |, |$))+|see also|works cited|other websites|related pages",
    re.IGNORECASE,
)
_EXTERNAL_LINK = re.compile(r"\[(?:(?:https?|ftp|irc|mailto|news):|//)[^\s\]]*+([^\]\n]*+)\]", re.IGNORECASE)
_BARE_ADDRESS = re.compile(r"(?:https?|ftp)://[^\s<>\]|]+")
_INNERMOST_LINK = re.compile(r"\[\[((?:[^][]++|\[(?!\[)[^][]*+\]|\](?!\])|\[(?!\[))*+)\]\]")
_HIDDEN_LINK = re.compile(
    r"\s*(?:(?i:file|image|media|category)\s*:|(?:[a-z]{2,3}(?:-[a-z]+)*|simple):[^|]*$)"
)
_LINK_PREFIX = re.compile(r"^:?(?:[a-z]+:)*")
_DEEPEST_LINKS = 4
_INLINE_TAG = re.compile(r"</?(?:sub|sup|b|i|u|s|em|strong|small|big|span|nowiki)\b[^<>]*>", re.IGNORECASE)
_OTHER_MARKUP = re.compile(r"</?[A-Za-z][^<>]*>|__[A-Z]+__|\{\{|\}\}|\[\[|\]\]")
_EMPHASIS = re.compile(r"''+")
_BULLET = re.compile(r"\n(?:[*#:;]+|----+)[ \t]*")
_BLANK_LINES = re.compile(r"\n\s*\n")


def _without_nested(text: str, edge: re.Pattern[str]) -> str:
    """Remove each span from an opening edge (group 1) to its closing edge. An edge with no partner stays."""
    opened: list[int] = []
    spans: list[tuple[int, int]] = []
    for match in edge.finditer(text):
        if match[1]:
            opened.append(match.start())
        elif opened:
            start = opened.pop()
            while spans and spans[-1][0] > start:
                spans.pop()
            spans.append((start, match.end()))
    starts, ends = [0, *(end for _, end in spans)], [*(start for start, _ in spans), len(text)]
    return "".join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _without_appendices(text: str) -> str:
    lead, *rest = _HEADING.split(text)
    kept, dropped_level = [lead], 0
    for marks, heading, body in zip(rest[0::3], rest[1::3], rest[2::3], strict=True):
        if dropped_level and len(marks) > dropped_level:
            continue
        dropped_level = len(marks) if _APPENDIX.fullmatch(heading) else 0
        if not dropped_level:
            kept += ["\n\n", heading, "\n", body]
    return "".join(kept)


def _link_text(link: re.Match[str]) -> str:
    inside = link[1]
    if ":" in inside:
        if _HIDDEN_LINK.match(inside):
            return ""
        inside = _LINK_PREFIX.sub("", inside)
    target, _, label = inside.partition("|")
    return label or target


def without_addresses(text: str) -> str:
    """Text without web addresses. A labelled link leaves its label."""
    return _BARE_ADDRESS.sub("", _EXTERNAL_LINK.sub(r"\1", text)) if "//" in text else text


def prose(wikitext: str) -> str:
    """The running text of a page, with its headings and lists."""
    text = _COMMENT.sub("", f"\n{wikitext}\n")
    text = _LITERAL.sub(lambda literal: _MARKUP_CHARACTER.sub(" ", literal[1]), text)
    text = _without_nested(_NOT_PROSE.sub(" ", text), _TEMPLATE_EDGE)
    text = _without_appendices(_without_nested(text, _TABLE_EDGE))
    text = without_addresses(text)
    for _ in range(_DEEPEST_LINKS):  # A picture's caption may hold links.
        text, replaced = _INNERMOST_LINK.subn(_link_text, text)
        if not replaced:
            break
    text = _TABLE_ROW.sub("", text)
    text = _OTHER_MARKUP.sub(" ", _INLINE_TAG.sub("", text))
    text = _BULLET.sub("\n", _EMPHASIS.sub("", text))
    return _BLANK_LINES.sub("\n\n", html.unescape(text)).strip()

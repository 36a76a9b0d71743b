"""MediaWiki's XML exports, and the `<doc>` files that WikiExtractor makes of them."""

import html
import re
from collections.abc import Iterable, Iterator
from urllib.parse import quote
from xml.etree import ElementTree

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
from indexes.sources.wikitext import prose, without_addresses

_SITE = re.compile(rb"<base>([^<]*/)[^</]*</base>")
_DISAMBIGUATION = re.compile(
    r"\{\{\s*(?:template:)?(?:(?:[\w -]+[ _])?disambig(?:uation)?(?:[ _-]cleanup)?|dab|disamb|dmbox"
    r"|(?:hn|geo|number|math|school|hospital|road)dis(?:-cleanup)?|mathdab)\s*[|}]",
    re.IGNORECASE,
)
# These end in the same word, but stand in articles.
_NOT_DISAMBIGUATION = re.compile(r"\{\{\s*(?:italic|needs?|incomplete)[ _]", re.IGNORECASE)
_COMMENT_OR_LITERAL = re.compile(r"<!--.*?-->|<nowiki>.*?</nowiki>", re.DOTALL)
_DOC = re.compile(r"<doc (.*)>\r?\n")
_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?=\s+\w+="|\s*$)')
_TAG = re.compile(r"</?[A-Za-z][^<>\n]*>|__[A-Z]+__")
_REFERENCE = re.compile(r"<ref\b[^<>]*(?<!/)>[^<]*</ref>")


def page_url(site: str, title: str) -> str:
    return site and site + quote(title.replace(" ", "_"), safe="/:(),!*;@$", errors="replace")


def is_disambiguation(wikitext: str) -> bool:
    if "__DISAMBIG__" not in wikitext and not _DISAMBIGUATION.search(wikitext):
        return False
    live = _COMMENT_OR_LITERAL.sub("", wikitext)
    templates = _DISAMBIGUATION.findall(live)
    return "__DISAMBIG__" in live or not all(map(_NOT_DISAMBIGUATION.match, templates))


def cut_pages(parts: Iterable[bytes], name: str) -> Iterator[Record]:
    """Cut an export at its page tags. The text inside is escaped, so one bad page cannot spoil the next."""
    site, number = "", 0
    for piece, ended in split(parts, b"</page>"):
        before, *pages = piece.split(b"<page>")
        if base := _SITE.search(before):
            site = base[1].decode("utf-8", "replace")
        if not ended:
            if pages or b"</mediawiki>" not in before:
                raise DamagedSourceError("it is cut short, before </mediawiki>")
            return
        for page in pages or [before]:
            number += 1
            yield Record("mediawiki", f"{name}, page {number}", b"<page>%b</page>" % page, url=site)


def parse_page(record: Record) -> Article | LeftOut:
    try:
        page = ElementTree.fromstring(record.data)
    except ElementTree.ParseError as error:
        return malformed(record, f"bad XML ({error})")
    title, namespace = page.findtext("title"), page.findtext("ns", "").strip()
    if not title or not namespace:
        return malformed(record, "no <title> or no <ns>")
    if namespace != "0":
        return OTHER_NAMESPACE
    if page.find("redirect") is not None:
        return REDIRECT
    if not (revisions := page.findall("revision")):
        return malformed(record, "no <revision>")
    latest = max(reversed(revisions), key=lambda revision: revision.findtext("timestamp", ""))
    wikitext = latest.findtext("text", "")
    if wikitext.lstrip()[:9].lower() == "#redirect":
        return REDIRECT
    if is_disambiguation(wikitext):
        return DISAMBIGUATION
    return plain_article(page.findtext("id", title), title, page_url(record.url, title), prose(wikitext))


def cut_docs(parts: Iterable[bytes], name: str) -> Iterator[Record]:
    number = 0
    for piece, ended in split(parts, b"</doc>"):
        if not ended:
            if piece.strip():
                raise DamagedSourceError("it is cut short, before </doc>")
            return
        *unclosed, last = re.split(rb"\n(?=<doc )", piece.strip())
        for doc in [*unclosed, last + b"\n</doc>"]:
            number += 1
            yield Record("wikiextractor", f"{name}, document {number}", doc)


def parse_doc(record: Record) -> Article | LeftOut:
    doc = record.data.decode("utf-8", "replace")
    opening = _DOC.match(doc)
    if not opening or not doc.endswith("</doc>"):
        return malformed(record, "not a whole <doc> element")
    attributes = {name: html.unescape(value) for name, value in _ATTRIBUTE.findall(opening[1])}
    title = attributes.get("title", "")
    text = _TAG.sub("", _REFERENCE.sub("", html.unescape(doc[opening.end() :]))).strip()
    first_line, _, rest = text.partition("\n")
    text = without_addresses(rest.strip() if first_line.strip() == title else text)
    return plain_article(attributes.get("id", title), title, attributes.get("url", ""), text)

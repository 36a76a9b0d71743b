"""Generated pages and dumps whose right reading is known, and garbage that must cost only itself."""

import json
from itertools import pairwise
from xml.sax.saxutils import escape

from hypothesis import given
from hypothesis import strategies as st

from indexes.sources import Article, LeftOut, Record, jsonlines, mediawiki, parse
from indexes.sources.records import DamagedSourceError
from indexes.sources.wikitext import prose

WORDS = st.sampled_from(["cats", "purr", "Zoë", "東京", "1999", "well-known", "end."])
PHRASES = st.lists(WORDS, min_size=1, max_size=3).map(" ".join)
# Markup whose content is prose, and markup whose content is not.
INLINE = [
    "'''@'''",
    "<span class=x>@</span>",
    "[[Target|@]]",
    "[https://example.org/a?b=c @]",
    "<nowiki>@</nowiki>",
]
BLOCKS = ["\n== @ ==\n", "\n* @\n", "\n: @\n", "\n\n@\n\n"]
NESTING = [
    "{{cite|a=@|b=HIDDEN}}",
    "{{#if:{{{1|}}}|@}}",
    "{{box\n| a = @\n}}",
    "\n{| class=x\n|-\n| @ \n|}\n",
]
HIDDEN = ["<ref name=a>@</ref>", "<!-- @ -->", "<math>@</math>", "[[File:A.jpg|thumb|[[a|b]] @]]", "@"]
MARKS = "[[ ]] [ ] {{ }} {| |} | == ''' <ref> </ref> <ref/> <!-- --> <nowiki> </nowiki> < > & &amp; &#0; : // http://"


def wrapped(forms, content):
    return st.builds(lambda form, text: form.replace("@", text), st.sampled_from(forms), content)


nested = st.recursive(
    st.just("{{HIDDEN}}"), lambda inner: wrapped(NESTING, st.lists(inner, max_size=2).map(" HIDDEN ".join))
)
hidden = wrapped(HIDDEN, nested).map(lambda markup: (markup, ""))
shown = st.builds(
    lambda form, text: (form.replace("@", text), text), st.sampled_from(["@", *INLINE, *BLOCKS]), PHRASES
)
soup = st.lists(st.sampled_from([*MARKS.split(), "\n", " ", "word"]) | st.text(max_size=3)).map("".join)


@given(st.lists(shown | hidden))
def test_a_page_gives_its_prose_in_order_and_nothing_else(parts):
    page = " ".join(markup for markup, _ in parts)
    assert prose(f"Lead {page}").split() == " ".join(["Lead", *(text for _, text in parts)]).split()


@given(PHRASES, soup)
def test_broken_markup_costs_nothing_that_came_before_it(lead, rest):
    assert prose(f"{lead}\n\n{rest}").startswith(lead)


@given(st.lists(shown, min_size=1), st.lists(shown | hidden), PHRASES)
def test_an_appendix_ends_at_the_next_heading_of_its_level(before, within, after):
    start, middle = (
        " ".join(markup for markup, _ in parts).replace("==", "===") for parts in (before, within)
    )
    page = f"{start}\n== See also ==\n{middle}\n== Later ==\n{after}"
    assert prose(page).split() == [*prose(start).split(), "Later", *after.split()]


def as_export(articles):
    pages = (
        f"<page><title>{escape(title)}</title><ns>0</ns><revision><text>{escape(text)}</text></revision></page>\n"
        for title, text in articles
    )
    return f"<mediawiki>\n{''.join(pages)}</mediawiki>"


def as_docs(articles):
    quoted = {'"': "&quot;"}
    return "".join(
        f'<doc id="1" url="" title="{escape(title, quoted)}">\n{escape(title)}\n\n{escape(text)}\n</doc>\n'
        for title, text in articles
    )


def as_lines(articles):
    return "".join(
        json.dumps({"title": title, "text": text}, ensure_ascii=False) + "\r\n" for title, text in articles
    )


def as_cirrus(articles):
    rows = (
        row
        for title, text in articles
        for row in ({"index": {"_id": "1"}}, {"namespace": 0, "title": title, "text": text})
    )
    return "".join(json.dumps(row) + "\n" for row in rows)


FORMATS = st.sampled_from(
    [
        (as_export, mediawiki.cut_pages),
        (as_docs, mediawiki.cut_docs),
        (as_lines, jsonlines.cut_lines),
        (as_cirrus, jsonlines.cut_lines),
    ]
)
awkward = st.lists(
    WORDS | st.sampled_from(['"a"', "R & D", "1 < 2", "\\n", "🙂", "a\u2028b"]), min_size=1
).map(" ".join)
collections = st.lists(st.tuples(awkward, awkward), min_size=1, max_size=4)


def read(cut, parts):
    """The articles, and whether the dump was refused as damaged."""
    found = []
    try:
        found.extend(map(parse, cut(parts, "dump")))
    except DamagedSourceError:
        return found, True
    return found, False


def titled(found):
    return [(article.title, article.text) for article in found]


@given(FORMATS, collections, st.data())
def test_a_dump_gives_its_articles_wherever_its_blocks_end(form, articles, data):
    write, cut = form
    dump = write(articles).encode()
    ends = sorted(data.draw(st.sets(st.integers(1, len(dump) - 1))))
    found, refused = read(cut, [dump[start:end] for start, end in pairwise([0, *ends, len(dump)])])
    assert (titled(found), refused) == (articles, False)


@given(FORMATS, collections, st.data())
def test_a_truncated_dump_never_gives_part_of_an_article(form, articles, data):
    write, cut = form
    whole = write(articles).encode()
    dump = whole[: data.draw(st.integers(1, len(whole) - 1))]
    found, refused = read(cut, [dump])
    assert titled(found) == articles[: len(found)]
    # A cut between two articles cannot be told from a shorter dump, unless the format has a closing tag.
    assert refused or dump.strip() == write(articles[: len(found)]).encode().strip()


@given(FORMATS, collections, st.binary(min_size=1, max_size=8), st.data())
def test_scrambled_bytes_cost_at_most_the_articles_that_they_touch(form, articles, garbage, data):
    write, cut = form
    dump = write([*articles, ("Last", "but one"), ("The", "end")]).encode()
    at = data.draw(st.integers(0, len(write(articles).encode()) - len("</mediawiki>")))
    found, refused = read(cut, [dump[:at] + garbage + dump[at + len(garbage) :]])
    whole = titled(item for item in found if isinstance(item, Article))
    assert not refused
    assert whole[-1] == ("The", "end")
    assert len(whole) >= len(articles)


@given(
    st.sampled_from(["mediawiki", "wikiextractor", "json", "parquet", "text"]),
    st.binary() | soup.map(str.encode),
)
def test_any_record_is_an_article_or_has_a_reason(kind, data):
    item = parse(Record(kind, "here", data))
    assert item.reason if isinstance(item, LeftOut) else item.text.strip()

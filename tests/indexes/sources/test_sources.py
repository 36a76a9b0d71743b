import bz2
import gzip
import io
import json
import lzma
import random
from collections import Counter
from xml.sax.saxutils import escape

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from indexes.analysis.analyser import analyse
from indexes.errors import OnpromptError
from indexes.sources import Article, LeftOut, Reading, bzip2, find_files, parse, read_articles
from indexes.sources.mediawiki import is_disambiguation
from indexes.sources.wikitext import prose

ARTICLES = [("7", "Café cats", "Cats purr."), ("9", "Dogs", "Dogs bark & dig.")]


def page(number, title, text, namespace=0, extra=""):
    revision = f"<revision><id>99</id><text>{escape(text)}</text></revision>"
    return f"<page><title>{title}</title><ns>{namespace}</ns><id>{number}</id>{extra}{revision}</page>\n"


def export(*pages, schema="0.11"):
    site = "<siteinfo><base>https://en.wikipedia.org/wiki/Main_Page</base></siteinfo>"
    root = f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-{schema}/">'
    return f"{root}\n{site}\n{''.join(pages)}</mediawiki>\n"


def lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def cirrus(number, **fields):
    return lines({"index": {"_type": "page", "_id": number}}, {"namespace": 0, **fields})


FORMATS = {
    **{v: export(*(page(*article) for article in ARTICLES), schema=v) for v in ("0.9", "0.10", "0.11")},
    "text field": lines(*({"id": int(n), "title": title, "text": text} for n, title, text in ARTICLES)),
    "contents field": lines(*({"id": n, "title": title, "contents": text} for n, title, text in ARTICLES)),
    "cirrus": "".join(
        cirrus(n, title=title, text=text, redirect=[{"title": "X"}]) for n, title, text in ARTICLES
    ),
    "wikiextractor": "".join(
        f'<doc id="{n}" url="" title="{title}">\n{title}\n\n{escape(text)}\n</doc>\n'
        for n, title, text in ARTICLES
    ),
}
PACKINGS = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "gzip": lambda text: gzip.compress(text.encode()),
    "xz": lambda text: lzma.compress(text.encode()),
    "bzip2": lambda text: bz2.compress(text.encode()),
    "multistream": lambda text: b"".join(bz2.compress(line.encode()) for line in text.splitlines(True)),
}


def found(*sources, **options):
    return [(article.id, article.title, article.text) for article in read_articles(sources, **options)]


def parsed(path, content):
    path.write_text(content, encoding="utf-8")
    return list(map(parse, Reading(find_files([path]))))


@pytest.mark.parametrize("packing", PACKINGS)
@pytest.mark.parametrize("form", FORMATS)
def test_formats_are_recognised_by_content(tmp_path, form, packing):
    (tmp_path / "dump.0001").write_bytes(PACKINGS[packing](FORMATS[form]))
    assert found(tmp_path / "dump.0001") == ARTICLES


def test_parquet_rows_may_lack_fields(tmp_path):
    pq.write_table(pa.table({"id": [4, None, 6], "Contents": ["Cats.", "Dogs.", None]}), tmp_path / "shard")
    *articles, null = map(parse, Reading(find_files([tmp_path / "shard"])))
    assert articles == [Article("4", "", "", "Cats."), Article("2", "", "", "Dogs.")]
    assert "row 3" in null.problem


def test_parquet_without_text_names_its_columns(tmp_path):
    pq.write_table(pa.table({"body": ["Cats."]}), tmp_path / "a.parquet")
    with pytest.raises(OnpromptError, match="it has: body"):
        found(tmp_path)


def test_a_folder_of_text_files(tmp_path):
    (tmp_path / "pets").mkdir()
    (tmp_path / "pets" / "Big_dogs.txt").write_bytes("Dogs’ café".encode("cp1252"))
    (tmp_path / "Cats.TXT").write_bytes("Cats purr.".encode("utf-16"))
    (tmp_path / ".hidden.txt").write_bytes(b"Secret")
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\0")
    cats, dogs, photo = map(parse, Reading(find_files([tmp_path, tmp_path / "Cats.TXT"])))
    assert [(cats.title, cats.text), (dogs.title, dogs.text)] == [
        ("Cats", "Cats purr."),
        ("Big dogs", "Dogs’ café"),
    ]
    assert "photo.png" in photo.problem


def test_shards_are_read_in_order_without_the_files_beside_them(tmp_path):
    for name, article in zip(("p1.xml.bz2", "p2.xml.bz2"), ARTICLES, strict=True):
        (tmp_path / name).write_bytes(bz2.compress(export(page(*article)).encode()))
    (tmp_path / "index.txt.bz2").write_bytes(bz2.compress(b"600:7:Cats\n600:9:Dogs\n600:12:Fish\n"))
    (tmp_path / "README.md").write_text("About this dump", encoding="utf-8")
    assert found(tmp_path) == ARTICLES


def test_only_articles_are_kept_from_an_export(tmp_path):
    history = "<revision><timestamp>2020</timestamp><text>Newest.</text></revision>"
    *others, article = parsed(
        tmp_path / "dump.xml",
        export(
            page(1, "Kitten", "", extra='<redirect title="Cat"/>'),
            page(2, "Puppy", "#REDIRECT [[Dog]]"),
            page(3, "Talk:Cat", "Chat.", namespace=1),
            page(4, "Mercury", "A planet or a metal. {{Disambiguation|geo}}"),
            page(5, "Broken", "Text", extra="<oops>"),
            page(6, "Unclosed", "Text").replace("</revision></page>", ""),
            page(7, "Star Wars: A Film?", "Older.", extra=history),
        ),
    )
    reasons = [
        "redirects",
        "redirects",
        "in other namespaces",
        "disambiguation pages",
        "malformed",
        "malformed",
    ]
    assert [item.reason for item in others] == reasons
    assert "dump.xml, page 5" in others[4].problem
    assert article == Article(
        "7", "Star Wars: A Film?", "https://en.wikipedia.org/wiki/Star_Wars:_A_Film%3F", "Newest."
    )


def test_only_articles_are_kept_from_cirrus(tmp_path):
    talk, meanings, article = parsed(
        tmp_path / "cirrus.json",
        cirrus("1", title="Cat", text="Chat.", namespace=1)
        + cirrus("2", title="Mercury", text="A planet.", template=["Template:Disambiguation"])
        + cirrus(
            "3", title="Cat", text="Purr. Doe 1999", source_text="Purr.<ref>Doe 1999</ref>", wiki="enwiki"
        ),
    )
    assert (talk.reason, meanings.reason) == ("in other namespaces", "disambiguation pages")
    assert article == Article("3", "Cat", "https://en.wikipedia.org/wiki/Cat", "Purr.")


@pytest.mark.parametrize("template", ["dab", "Hndis|Doe, J", "school disambiguation", "Disambig-cleanup"])
def test_disambiguation_templates(template):
    assert is_disambiguation(f"Text {{{{{template}}}}}")
    assert not is_disambiguation(f"Text <!-- {{{{{template}}}}} -->")


@pytest.mark.parametrize(
    "template", ["Disambiguation needed|date=May", "Italic disambiguation", "dablink|See"]
)
def test_templates_that_only_mention_disambiguation(template):
    assert not is_disambiguation(f"Text {{{{{template}}}}}")


def test_a_malformed_line_costs_only_itself(tmp_path):
    items = parsed(tmp_path / "a.jsonl", 'oops\n{"text": "Cats."}\n[1]\n\n{"text": 5}\n{"text": "Dogs."}')
    assert [item.text for item in items if isinstance(item, Article)] == ["Cats.", "Dogs."]
    places = [item.problem.split(", ")[1].split(":")[0] for item in items if isinstance(item, LeftOut)]
    assert places == ["line 1", "line 3", "line 5"]


@pytest.mark.parametrize("form", FORMATS)
def test_a_truncated_file_says_how_far_it_got_or_gives_what_is_readable(tmp_path, form):
    content = FORMATS[form]
    (tmp_path / "cut").write_text(content[: content.index("bark")], encoding="utf-8")
    with pytest.raises(OnpromptError, match=r"cut stopped after 1 record: it is cut short.*--allow-partial"):
        found(tmp_path / "cut")
    assert found(tmp_path / "cut", allow_partial=True) == ARTICLES[:1]


@pytest.mark.parametrize("packing", ["gzip", "xz", "bzip2", "multistream"])
def test_damaged_compression_is_an_error(tmp_path, packing):
    packed = PACKINGS[packing](FORMATS["text field"])
    for damaged in (packed[:-3], packed[:-30] + bytes(10) + packed[-20:]):
        (tmp_path / "dump").write_bytes(damaged)
        with pytest.raises(OnpromptError, match=r"dump stopped.*(cut short|corrupt)"):
            found(tmp_path / "dump")


@pytest.mark.parametrize(
    ("name", "content"),
    [("b.parquet", b"PAR1\0\0 and no footer"), ("b.parquet", b""), ("b.xml.bz2", b"<html>Not found</html>")],
)
def test_a_ruined_shard_is_an_error_before_any_work(tmp_path, name, content):
    (tmp_path / "a.jsonl").write_text(FORMATS["text field"], encoding="utf-8")
    (tmp_path / name).write_bytes(content)
    with pytest.raises(OnpromptError, match=name):
        read_articles([tmp_path])
    assert found(tmp_path, allow_partial=True) == ARTICLES


def test_missing_empty_and_unknown_sources(tmp_path):
    with pytest.raises(OnpromptError, match="does not exist"):
        found(tmp_path / "gone")
    with pytest.raises(OnpromptError, match="nothing to index"):
        found(tmp_path)
    (tmp_path / "a.csv").write_text("id,text\n1,Cats\n", encoding="utf-8")
    with pytest.raises(OnpromptError, match="not in a format"):
        found(tmp_path / "a.csv")


@pytest.fixture(scope="module")
def streams():
    generator = random.Random(0)
    return [generator.randbytes(size).hex().encode() for size in (420_000, 0, 10, 130_000)]


@pytest.mark.parametrize("window", [60_001, 2_000_000])
def test_bzip2_blocks_decompress_in_parallel(streams, monkeypatch, window):
    monkeypatch.setattr(bzip2, "_WINDOW", window)
    monkeypatch.delattr(bzip2, "_in_order")
    parts = list(bzip2.decompress(io.BytesIO(b"".join(bz2.compress(s, 1) for s in streams)), 3))
    assert len(parts) > 10
    assert b"".join(parts) == b"".join(streams)


def test_data_that_looks_like_a_bzip2_mark_loses_nothing(streams, monkeypatch):
    packed, marks = b"".join(bz2.compress(s, 1) for s in streams), bzip2._marks
    monkeypatch.setattr(bzip2, "_marks", lambda data: sorted([*marks(data), (8 * 400_000, bzip2._BLOCK)]))
    assert b"".join(bzip2.decompress(io.BytesIO(packed), 2)) == b"".join(streams)


@pytest.mark.parametrize("threads", [1, 2])
def test_a_bzip2_stream_with_a_ruined_start_is_not_the_end(threads):
    parts = bzip2.decompress(io.BytesIO(bz2.compress(b"one") + b"x" * 8 + bz2.compress(b"two")[8:]), threads)
    assert next(parts) == b"one"
    with pytest.raises(OSError, match="Invalid data"):
        next(parts)


@pytest.mark.parametrize(
    ("wikitext", "expected"),
    [
        ("'''Cats''' eat [[fish]]es and [[Mouse|mice]].", "Cats eat fishes and mice."),
        ("A {{box|a={{b|{{{c}}}}}\n|d=e\n}} B", "A B"),
        ('A<ref name="x/y">{{cite|t}} Doe</ref> B<ref name=x /> C<REF>Roe</REF>', "A B C"),
        ("A\n{| class=x\n|-\n! H\n|\n{|\n| in\n|}\ncell\n|}\nB", "A B"),
        ("A\n{{start table}}\n|-\n| colspan=2 | cell\n|}\nB", "A B"),
        ("A [[File:x.jpg|thumb|A [[cat]]\n[http://example.org c] [1]]] B [[Category:Z]] [[de:Katze]]", "A B"),
        ("[[wikt:purr|Purring]] [[CSI: Miami]]", "Purring CSI: Miami"),
        ("A [https://example.org/x?y label] https://example.org/z B", "A label B"),
        ("A <math>\\frac{{a}}{b}</math> <!-- {{ --> H<sub>2</sub>O<br/>B&nbsp;&amp; __NOTOC__", "A H2O B &"),
        ("A {{ never closed. B", "A never closed. B"),
        ("A <nowiki>{{</nowiki> B {{x}} C", "A B C"),
        (
            "A\n== Life ==\n* B\n==Notes and references==\nx\n=== Books ===\ny\n==Death==\nC",
            "A Life B Death C",
        ),
    ],
)
def test_wikitext_becomes_prose(wikitext, expected):
    assert " ".join(prose(wikitext).split()) == expected


@pytest.mark.parametrize(
    ("pattern", "counts"),
    [
        (
            "*shortened.bz2",
            {"articles": 98, "redirects": 99, "disambiguation pages": 8, "in other namespaces": 1},
        ),
        (
            "*multistream.xml.bz2",
            {"articles": 203, "redirects": 145, "disambiguation pages": 12, "in other namespaces": 1},
        ),
        ("*table-markup*", {"articles": 5}),
        ("aawiki*", {"empty": 1, "redirects": 1, "in other namespaces": 505}),
        ("wikiextractor", {"articles": 320, "disambiguation pages": 16, "empty": 4}),
    ],
)
def test_real_dumps_give_their_articles_and_no_markup(shared, pattern, counts):
    items = list(map(parse, Reading(find_files(list((shared / "dumps").glob(pattern))))))
    assert Counter(getattr(item, "reason", "articles") for item in items) == counts
    terms = {term for item in items if isinstance(item, Article) for term in analyse(item.text)}
    assert not terms & {
        "colspan",
        "rowspan",
        "wikitable",
        "bgcolor",
        "accessdate",
        "nbsp",
        "jpg",
        "reflist",
        "infobox",
    }


def test_a_real_dump_without_its_closing_tag(shared):
    with pytest.raises(OnpromptError, match=r"no-closing-tag.xml.bz2 stopped after 361 records"):
        found(shared / "dumps" / "enwiki-201411-head-no-closing-tag.xml.bz2")

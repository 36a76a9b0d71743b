import json
import shutil
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import digamma

from indexes.analysis.analyser import analyse
from indexes.analysis.bulk import analyse_all
from indexes.build.builder import build_index
from indexes.build.chunks import analyse_chunk
from indexes.build.vocabulary import merge_vocabularies
from indexes.errors import OnpromptError
from indexes.lucene.jvm import java
from indexes.lucene.segments import check_counts, write_segment
from indexes.sources import Record, read_articles
from indexes.store.arrays import read, read_strings
from indexes.store.background import background_mass
from indexes.store.index import index_location, open_index


@pytest.fixture
def copy(sample_index, tmp_path):
    return shutil.copytree(sample_index, tmp_path / "index")


def test_the_index_holds_what_the_analyser_gives(sample, sample_index):
    index, articles = open_index(sample_index), list(read_articles([sample / "articles.jsonl"]))
    docs = [analyse(f"{article.title}\n{article.text}") for article in articles]
    assert [index.terms.names(index.term_ids(doc)) for doc in range(len(docs))] == docs
    assert [index.title(doc) for doc in range(len(docs))] == [article.title for article in articles]
    assert index.distinct.tolist() == [len(set(doc)) for doc in docs]

    df, cf = Counter(term for doc in docs for term in set(doc)), Counter(term for doc in docs for term in doc)
    vocabulary = sorted(df)
    assert index.terms.ids(vocabulary).tolist() == list(range(len(index.terms)))
    assert index.terms.df.tolist() == [df[term] for term in vocabulary]
    assert index.terms.cf.tolist() == [cf[term] for term in vocabulary]
    assert (index.terms.df_sum, index.manifest.tokens) == (df.total(), cf.total())
    assert index.terms.names(index.terms.commonest(30)) == sorted(vocabulary, key=lambda term: -df[term])[:30]

    found, tf = index.postings(vocabulary.index("school"))
    expected = {number: doc.count("school") for number, doc in enumerate(docs) if "school" in doc}
    assert dict(zip(found.tolist(), tf.tolist(), strict=True)) == expected


@given(st.lists(st.text() | st.text("The cats' don’t—Ünï\x00\x1c\x85 \n42\ud800"), max_size=6))
def test_bulk_analysis_equals_the_analyser(texts):
    vocabulary, ids, offsets = analyse_all(texts)
    docs = [
        [vocabulary[term].decode() for term in ids[offsets[n] : offsets[n + 1]]] for n in range(len(texts))
    ]
    assert docs == list(map(analyse, texts))


def test_long_and_foreign_terms_are_found_exactly(tmp_path):
    stem = "x1" * 8
    terms = [stem[:-1], stem, stem + "a", stem + "bb", "ωμεγα" * 5, "𐐨𐐩𐐪", "東京"]
    (tmp_path / "odd.jsonl").write_text(json.dumps({"text": " ".join(terms)}), encoding="utf-8")
    index = build_index([tmp_path / "odd.jsonl"], tmp_path / "index")
    assert index.terms.names(index.terms.ids(terms)) == terms
    assert [index.postings(term)[0].tolist() for term in range(len(terms))] == [[0]] * len(terms)
    strangers = [stem + "b", stem + "c", "ωμεγα" * 4, "", "東京\0", "\U0010ffff", "\ud800"]
    assert index.terms.ids(strangers).tolist() == [-1] * len(strangers)
    assert index.terms.ids([]).tolist() == []


def test_vocabularies_merge_alike_in_many_slices(tmp_path):
    generator = np.random.default_rng(0)
    texts = [[f"w{n}" for n in generator.integers(0, 400, size)] for size in (300, 1, 150)]
    chunks = [tmp_path / str(number) for number in range(len(texts))]
    for chunk, text in zip(chunks, texts, strict=True):
        chunk.mkdir()
        analyse_chunk([Record("text", "", " ".join(text).encode())], chunk)
    merge_vocabularies(chunks, [chunk / "ids" for chunk in chunks], tmp_path, slice_entries=25)
    counts = Counter(word.encode() for text in texts for word in text)
    terms = read_strings(tmp_path, "terms")
    assert list(zip(terms, read(tmp_path, "cf"), strict=True)) == sorted(counts.items())
    assert read(tmp_path, "commonest").tolist() == np.argsort(-read(tmp_path, "df"), kind="stable").tolist()
    for chunk in chunks:
        assert [terms[n] for n in np.fromfile(chunk / "ids", np.uint32)] == read_strings(chunk, "terms")


def test_background_mass_worked_by_hand():
    # Two documents of length 2, with 1 and 2 distinct terms: m = 3 / (2 * (1/m + 1/(m + 1))), so m = 1.
    assert background_mass({2: 2}, 3) == pytest.approx(1)


def test_the_stored_background_mass_is_the_fixed_point(sample_index):
    index = open_index(sample_index)
    m_c, lengths = index.manifest.m_c, np.diff(index.offsets)
    assert index.distinct.sum() / (digamma(lengths + m_c) - digamma(m_c)).sum() == pytest.approx(m_c)


def test_text_that_lucene_lacks_is_noticed(tmp_path):
    (tmp_path / "counts").write_text("1\ncat|2 dog\n2\ncat\n", encoding="utf-8")
    write_segment(tmp_path / "counts", 2, tmp_path / "out")
    check_counts(tmp_path / "out", 2, 4, 2, 3)
    with pytest.raises(OnpromptError, match="4 of the 5 tokens"):
        check_counts(tmp_path / "out", 2, 5, 2, 3)
    with pytest.raises(OnpromptError, match="Lucene could not write"):
        write_segment(tmp_path / "counts", 3, tmp_path / "cut short")


def test_anserinis_own_searcher_finds_articles_by_their_ids(tmp_path):
    rows = [{"id": "a\r\nZoë", "text": "Dogs bark at cats."}, {"id": "b", "text": "Cats, cats, cats."}]
    (tmp_path / "pets.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    index = build_index([tmp_path / "pets.jsonl"], tmp_path / "index")
    hits = java("io.anserini.search.SimpleSearcher")(str(index.data / "lucene")).search("cat")
    assert [hit.docid for hit in hits] == ["b", "a Zoë"]


def test_opening_an_index_loads_no_heavy_library(sample_index):
    script = (
        "import sys; from indexes.store.index import open_index; import prf.feedback;"
        "index = open_index(sys.argv[1]); index.terms.ids(['school']); index.title(0);"
        "print({'pyarrow', 'pandas', 'jnius', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, sample_index], text=True).strip() == "set()"


def test_the_location_is_the_option_then_the_environment_then_the_data_folder(monkeypatch, tmp_path):
    monkeypatch.setenv("ONPROMPT_INDEX", str(tmp_path / "set"))
    assert (index_location(tmp_path), index_location(None)) == (tmp_path, tmp_path / "set")
    monkeypatch.delenv("ONPROMPT_INDEX")
    assert index_location(None).parts[-2:] == ("onprompt", "index")


def test_a_missing_index_says_how_to_build_one(tmp_path):
    with pytest.raises(OnpromptError, match=r"no index at .*onprompt index"):
        open_index(tmp_path / "nothing")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format_version": 99}, "format 99.*Upgrade"),
        ({"analyser_version": "0"}, "analyser '0'.*Rebuild"),
        ({"documents": 3}, "damaged"),
        ({"m_c": "many"}, "damaged"),
        ({"generation": "../elsewhere"}, "damaged"),
        ({"sizes": None}, "damaged"),
        ({"checksums": {}}, "damaged"),
        ({"m_c": 1.5}, "damaged"),
        ({"df_sum": 7}, "damaged"),
        ({"id": "abc"}, "damaged"),
    ],
)
def test_a_foreign_or_altered_manifest_is_refused(copy, change, message):
    manifest = json.loads((copy / "manifest.json").read_bytes())
    (copy / "manifest.json").write_text(json.dumps(manifest | change), encoding="utf-8")
    with pytest.raises(OnpromptError, match=message):
        open_index(copy)


def test_any_missing_or_shortened_file_is_damage(copy):
    for path in [copy / "manifest.json", *(path for path in copy.glob("data-*/**/*") if path.is_file())]:
        content = path.read_bytes()
        for spoil in (path.unlink, lambda path=path, content=content: path.write_bytes(content[:-1] or b"x")):
            spoil()
            with pytest.raises(OnpromptError, match=r"damaged.*Rebuild"):
                open_index(copy)
        path.write_bytes(content)

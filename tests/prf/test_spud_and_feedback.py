import json
import math
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from indexes.analysis.analyser import analyse
from indexes.build.builder import BuildOptions, build_index
from prf.expansion import Expansion, ExpansionSettings
from prf.feedback import candidate_terms, document_weights, expand_prf, topicality
from prf.spud import best, length_score, prior_mass, term_score, top_documents

WORDS = [f"w{number}" for number in range(3000)]


def draw(generator, count):
    return generator.choices(WORDS, [1 / (rank + 1) for rank in range(len(WORDS))], k=count)


def feedback_from(index, terms, settings):
    expansion = expand_prf(index, Expansion(" ".join(terms), "prf", tuple(terms), ()), settings)
    return expansion.terms, expansion.documents


@pytest.fixture(scope="module", params=[1, 2])
def corpus(request, tmp_path_factory):
    """Zipfian documents of very different lengths, some of them identical, indexed in several chunks."""
    generator = random.Random(request.param)
    docs = [draw(generator, generator.choice([1, 5, 40, 600])) for _ in range(300)]
    docs += docs[:40]
    folder = tmp_path_factory.mktemp("generated")
    lines = [json.dumps({"id": number, "text": " ".join(doc)}) for number, doc in enumerate(docs)]
    (folder / "docs.jsonl").write_text("\n".join(lines), encoding="utf-8")
    index = build_index([folder / "docs.jsonl"], folder / "index", BuildOptions(1, chunk_bytes=80_000))
    return index, [Counter(doc) for doc in docs]


def background(docs):
    df = Counter(term for doc in docs for term in doc)
    total = df.total()
    return {term: count / total for term, count in df.items()}


def brute_force_ranking(index, docs, query, omega):
    p, mu = background(docs), index.manifest.m_c * omega / (1 - omega)
    query = {term: weight for term, weight in query.items() if term in p}
    scores = {}
    for number, doc in enumerate(docs):
        if shared := sorted(query.keys() & doc.keys()):
            length, m_d = doc.total(), len(doc)
            matches = sum(query[w] * math.log(1 + doc[w] * m_d / (length * mu * p[w])) for w in shared)
            scores[number] = matches + sum(query.values()) * math.log(mu / (mu + m_d))
    return sorted(scores.items(), key=lambda item: (-round(item[1], 10), item[0]))


def test_spud_score_worked_by_hand():
    # m_c = 2 and omega = 0.8 give mu = 8. With p_w = 1/16, tf = 3, |d| = 6 and m_d = 2:
    # 1 + 3 * 2 / (6 * 8 / 16) = 3, and mu / (mu + m_d) = 0.8.
    mu = prior_mass(2, 0.8)
    assert mu == pytest.approx(8)
    assert term_score(3, 2 / 6, mu / 16) + length_score(2, mu) == pytest.approx(math.log(3 * 0.8))


def test_equation_4_worked_by_hand():
    # 3 / (3 + 8 * (1/16) * 6 / 2) = 3 / 4.5
    assert topicality(tf=3, p_w=1 / 16, length=6, distinct=2, mu=8) == pytest.approx(2 / 3)


def test_document_weights_survive_scores_that_would_overflow():
    assert document_weights([5000 + math.log(3), 5000]) == pytest.approx([0.75, 0.25])


def test_equal_values_at_the_cut_go_to_the_earlier():
    assert best(np.array([1.0, 3.0, 1.0, 2.0, 1.0]), 3).tolist() == [1, 3, 0]
    assert best(np.array([1.0]), 0).tolist() == []


@pytest.mark.parametrize(("length", "k", "omega"), [(1, 20, 0.8), (4, 5, 0.3), (60, 50, 0.8), (9, 999, 0.99)])
def test_top_documents_equal_brute_force(corpus, length, k, omega):
    index, docs = corpus
    generator = random.Random(length)
    for _ in range(8):
        query = {
            term: count * generator.choice([1, 0.37])
            for term, count in Counter(draw(generator, length)).items()
        }
        query["unheard"] = 2
        expected, found = (
            brute_force_ranking(index, docs, query, omega)[:k],
            top_documents(index, query, k, omega),
        )
        assert [doc for doc, _ in found] == [doc for doc, _ in expected]
        assert dict(found) == pytest.approx(dict(expected), rel=1e-10)


def test_a_query_may_have_more_terms_than_lucene_allows_clauses(corpus):
    index, docs = corpus
    query = dict.fromkeys(WORDS, 1.0)
    expected = brute_force_ranking(index, docs, query, 0.8)[:20]
    assert dict(top_documents(index, query, 20, 0.8)) == pytest.approx(dict(expected))


def test_threads_get_the_same_answers(corpus):
    index, _ = corpus
    queries = [Counter(draw(random.Random(seed), 10)) for seed in range(40)]
    with ThreadPoolExecutor(6) as pool:
        found = list(pool.map(lambda query: top_documents(index, query, 10, 0.8), queries))
    assert found == [top_documents(index, query, 10, 0.8) for query in queries]


@pytest.mark.parametrize("settings", [ExpansionSettings("prf"), ExpansionSettings("prf", 15, 4, 0.5)])
def test_term_weights_equal_brute_force(corpus, settings):
    index, docs = corpus
    prompt = ["w3", "w3", "w40", "w77", "w200"]
    p, mu = background(docs), index.manifest.m_c * settings.omega / (1 - settings.omega)
    feedback = brute_force_ranking(index, docs, Counter(prompt), settings.omega)[: settings.docs or 20]
    total = sum(math.exp(score) for _, score in feedback)
    expected = Counter()
    for number, score in feedback:
        doc = docs[number]
        for term, tf in doc.items():
            expected[term] += tf / (tf + mu * p[term] * doc.total() / len(doc)) * math.exp(score) / total

    terms, documents = feedback_from(index, prompt, settings)
    assert [term.weight for term in terms] == pytest.approx(
        [w for _, w in expected.most_common(settings.terms)]
    )
    assert [term.weight for term in terms] == pytest.approx([expected[term.term] for term in terms])
    assert all(term.in_prompt == (term.term in prompt) for term in terms)
    assert [doc.weight for doc in documents] == pytest.approx([math.exp(s) / total for _, s in feedback])


def test_candidates_count_the_documents_that_hold_each_term(corpus):
    index, docs = corpus
    candidates = candidate_terms(index, range(30), np.full(30, 1 / 30), 0.8)
    support = dict(zip(index.terms.names(candidates.ids), candidates.support.tolist(), strict=True))
    assert support == Counter(term for doc in docs[:30] for term in doc)


def test_unknown_terms_expand_to_nothing(corpus):
    assert feedback_from(corpus[0], ["unheard"], ExpansionSettings("prf")) == ((), ())


def test_the_papers_feminism_prompt_gives_words_of_its_table_3(shared, tmp_path):
    import pyarrow.compute as pc
    import pyarrow.dataset as ds
    import pyarrow.parquet as pq

    # Indexing all of the corpus is too slow for a test: these are its articles that mention feminism, among
    # two thousand others that set the background.
    articles = ds.dataset(shared / "wikipedia")
    pq.write_table(
        articles.to_table(filter=pc.match_substring(ds.field("text"), "Feminis")), tmp_path / "a.parquet"
    )
    pq.write_table(articles.head(2000), tmp_path / "b.parquet")
    index = build_index([tmp_path / "a.parquet", tmp_path / "b.parquet"], tmp_path / "index")
    prompt = analyse("Feminists have done more harm to the cause of women than good.")
    terms, _ = feedback_from(index, prompt, ExpansionSettings("prf", terms=30))
    table_3 = analyse("feminism sex sexual oppress argument rape men gender anti right")
    assert len({term.term for term in terms} & set(table_3)) >= 5

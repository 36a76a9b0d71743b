"""Off-topic detection beside its peers."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from benchmarks import anserini
from benchmarks.page import publish, table
from benchmarks.sets import GENRES, REAL, EssaySet, essay_set, stored_vectors
from indexes.lucene.jvm import java, lucene
from onprompt.evaluation.off_topic import OffTopicFigures, evaluate_off_topic, figures
from onprompt.evaluation.systems import COHORT, ENCODER, FAST, RELEVANCE, TFIDF
from scoring.text.matrices import Floats

RM3 = "stock RM3"
RESAMPLES = 200
Results = Mapping[str, Mapping[str, OffTopicFigures]]


def rm3_scores(essays: EssaySet) -> Floats:
    """The cosine of RM3's expanded query and the essay, both in Anserini's own terms and idf."""
    texts = [Counter(anserini.stems(text)) for text in essays.texts.texts]
    queries = [anserini.rm3_terms(prompt) for prompt in essays.texts.prompts]
    vectorizer = DictVectorizer()
    rows = vectorizer.fit_transform([{t: 1 + np.log(n) for t, n in text.items()} for text in texts] + queries)
    reader = java("io.anserini.index.IndexReaderUtils").getReader(str(anserini.stock_index()))
    term = lucene("index.Term")
    df = np.array([reader.docFreq(term("contents", name)) for name in vectorizer.feature_names_])
    rows = normalize(rows.multiply(np.log(reader.numDocs() / (1 + df)) * (df > 0)).tocsr())
    return np.asarray((rows[: len(texts)] @ rows[len(texts) :].T).toarray())


def _evaluate(name: str) -> dict[str, OffTopicFigures]:
    essays = essay_set(name)
    rows = evaluate_off_topic(essays.texts, essays.own, RESAMPLES)
    rows.insert(2, figures(RM3, rm3_scores(essays), essays.own, RESAMPLES))
    return {row.system: row for row in rows}


def _table(results: Results, field: str) -> str:
    """The check set's five essays a prompt are too few for a cohort."""

    def cell(name: str, system: str) -> str:
        return getattr(results[name][system], field).show(percent=True) if system in results[name] else ""

    systems = [system for system, row in results[REAL[0]].items() if getattr(row, field)]
    return table(["", *results], ([system, *(cell(name, system) for name in results)] for system in systems))


def _ratios(results: Results) -> str:
    def rate(name: str, system: str) -> float:
        return results[name][system].equal_error_rate.value or 0

    def row(system: str, peers: Sequence[str]) -> list[str]:
        ratios = [rate(name, system) / min(rate(name, peer) for peer in peers) for name in REAL]
        against = "the better of " * (len(peers) > 1) + " and ".join(peers)
        return [system, against, *(f"{ratio:.2f}" for ratio in ratios), f"**{np.mean(ratios):.2f}**"]

    rows = [row(RELEVANCE, [TFIDF, ENCODER]), row(COHORT, [TFIDF, ENCODER]), row(FAST, [TFIDF])]
    return table(["", "Divided by", *REAL, "Mean"], rows)


def main() -> None:
    with stored_vectors():
        results = {name: _evaluate(name) for name in (*REAL, GENRES)}
    publish(
        "off-topic",
        f"""## Off-topic detection

`onprompt evaluate off-topic`, or `make bench ONLY=off_topic`. Every essay is paired with every prompt of its
set: its own is on topic and the others are not. Swapped essays are easier to catch than real drift. `p+e` is
the paper's cosine with that expander. The cohort row uses classes of about 25 essays with 3 strays each.

Equal error rate in %, with one threshold for all prompts:

{_table(results, "equal_error_rate")}

{_ratios(results)}

Essays whose own prompt ranks first, in %:

{_table(results, "accuracy")}

On-topic essays that `off_topic` wrongly flags at normal strictness, in %:

{_table(results, "wrongly_flagged")}

Swapped essays that it misses, in %. The prompts of ellipse_titles and cefr_asag are too short to flag on
safely without a cohort:

{_table(results, "missed")}
""",
    )


if __name__ == "__main__":
    main()

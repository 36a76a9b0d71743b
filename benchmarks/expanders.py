"""The paper's cosine with each of its expanders, and stock RM3, on essays swapped between prompts."""

from collections import Counter

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import normalize

from benchmarks import anserini
from benchmarks.off_topic import RESAMPLES, SETS
from benchmarks.page import publish, table
from benchmarks.sets import EssaySet, essay_set
from indexes.lucene.jvm import java, lucene
from onprompt.evaluation.off_topic import figures
from scoring.text.matrices import Floats

RM3 = "stock RM3"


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


def _column(name: str) -> dict[str, str]:
    essays = essay_set(name)
    systems = {RM3: rm3_scores(essays)} | {
        f"{method} p+e": each.expanded_cosine
        for method, each in essays.texts.overlaps()
        if method != "robust"
    }
    return {
        system: figures(system, scores, essays.own, RESAMPLES).equal_error_rate.show(percent=True)
        for system, scores in systems.items()
    }


def main() -> None:
    columns = [_column(name) for name in SETS]
    publish(
        "expanders",
        f"""## The paper's expanders on swapped essays

`make bench ONLY=expanders`. Equal error rate in %, as above, beside Anserini's own RM3.

{table(["", *SETS], ([name, *(column[name] for column in columns)] for name in columns[0]))}
""",
    )


if __name__ == "__main__":
    main()

"""Agreement with the human scores that the shared sets have."""

import numpy as np

from benchmarks.off_topic import RESAMPLES, RM3, rm3_scores
from benchmarks.page import publish, table
from benchmarks.sets import essay_set, stored_vectors
from onprompt.evaluation.adherence import Judgements, evaluate_adherence

SETS = {"classe": "content", "ellipse": "holistic", "cefr_asag": "holistic"}


def _section(name: str, column: str) -> str:
    essays = essay_set(name, column)
    judgements = Judgements.of(essays.marked)
    rows = evaluate_adherence(essays.texts, judgements, RESAMPLES)
    rows.insert(
        3, judgements.figures(RM3, rm3_scores(essays)[np.arange(len(essays.own)), essays.own], RESAMPLES)
    )
    return table(
        [f"{name}, `{column}`", "Mean Spearman", "With length partialled out", "Pooled Pearson"],
        ([row.system, row.spearman.show(), row.partial_spearman.show(), row.pearson.show()] for row in rows),
    )


def main() -> None:
    with stored_vectors():
        tables = "\n\n".join(_section(name, column) for name, column in SETS.items())
    publish(
        "adherence",
        f"""## Agreement with human scores

`onprompt evaluate adherence`, or `make bench ONLY=adherence`. None of these sets has a human score for
relevance: classe marks a summary's content, and the others mark language. The paper's Tables 2 and 5 (on
ICLE: mean Spearman 0.251 unexpanded and 0.285 with PRF; Pearson 0.261 and 0.277) need a licensed corpus and
are not reproduced here.

{tables}
""",
    )


if __name__ == "__main__":
    main()

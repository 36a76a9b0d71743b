"""Sentence-level relevance, and drift detection."""

from collections.abc import Mapping

import numpy as np

from benchmarks.page import publish, table
from benchmarks.sets import GENRES, REAL, contestants, essay_set, stored_vectors
from onprompt.essay import Essay
from onprompt.evaluation.sentences import DEFAULT, SentenceFigures, evaluate_sentences
from onprompt.evaluation.systems import ENCODER, FAST, RELEVANCE
from scoring.relevance.references import references
from scoring.task.parts import prompt_parts
from scoring.task.task import Task

SETS = (*REAL, GENRES)
SHORT_PROMPTS, DETAILED_PROMPTS = ("ellipse_titles", "cefr_asag"), ("ellipse", "persuade")
Results = Mapping[str, Mapping[str, SentenceFigures]]


def unaddressed(system: str) -> list[str]:
    """Responses follow their prompt's order, so one cut to its opening leaves out the last part."""
    scorer, whole, cut = contestants().scorers[system], list[bool](), list[bool]()
    for reference in references():
        if len(parts := prompt_parts(reference.typed)) > 2:
            sentences, kept = reference.sentences, max(round(0.4 * len(reference.sentences)), 1)
            essays = [Essay("", " ".join(each)) for each in (sentences, sentences[:kept], sentences[-kept:])]
            results = scorer.results(essays, Task(reference.typed), detail=True)
            named = [each.feedback.unaddressed_parts if each.feedback else () for each in results]
            whole += [part in named[0] for part in parts]
            cut += [parts[-1] in named[1], parts[0] in named[2]]
    return [system, f"{np.mean(whole):.0%} of {len(whole)}", f"{np.mean(cut):.0%} of {len(cut)}"]


def _margins(results: Results) -> str:
    def row(question: str, system: str, rivals: list[str]) -> list[str]:
        def accuracy(name: str, system: str) -> float:
            return 100 * (results[name][system].accuracy.value or 0)

        gains = [accuracy(name, system) - max(accuracy(name, rival) for rival in rivals) for name in REAL]
        return [question, *(f"{gain:+.1f}" for gain in gains), f"**{np.mean(gains):+.1f}**"]

    rows = [
        row(f"The default, over the better of tfidf and {ENCODER}", DEFAULT, ["tfidf", ENCODER]),
        row("The default, over tfidf", DEFAULT, ["tfidf"]),
        row("Slides: learnt weights beat plain sums", "weighted-embeddings", ["word2vec"]),
        row("Slides: embeddings beat tfidf on short prompts only", "weighted-embeddings", ["tfidf"]),
    ]
    return table(["Points of accuracy", *REAL, "Mean"], rows)


def _table(results: Results, field: str, percent: bool) -> str:
    return table(
        ["", *SETS],
        (
            [system, *(getattr(results[name][system], field).show(percent) for name in SETS)]
            for system in results[GENRES]
        ),
    )


def main() -> None:
    with stored_vectors():
        results = {
            name: {
                row.system: row for row in evaluate_sentences(essay_set(name).texts, essay_set(name).own, 200)
            }
            for name in SETS
        }
        parts = [unaddressed(system) for system in (RELEVANCE, FAST)]
    publish(
        "sentences",
        f"""## Sentence by sentence

`onprompt evaluate sentences`, or `make bench ONLY=sentences`. Each sentence alone must pick its essay's
prompt, and ties are shared. Accuracy in %:

{_table(results, "accuracy", percent=True)}

Mean reciprocal rank:

{_table(results, "mean_reciprocal_rank", percent=False)}

The prompts of {" and ".join(SHORT_PROMPTS)} are short, and those of {" and ".join(DETAILED_PROMPTS)}
detailed:

{_margins(results)}

Unaddressed parts, on the model-written references that have three parts or more. A response cut to its
first 40% is taken to leave out the last part, and one cut to its last 40% the first. The bars were tuned
on these cases, and no real essays were measured.

{table(["", "Parts named in whole responses", "Left-out parts named"], parts)}
""",
    )


if __name__ == "__main__":
    main()

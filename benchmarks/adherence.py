"""The paper's measures against the marks that the shared sets have, none of which is for relevance."""

from collections.abc import Mapping

import numpy as np

from benchmarks.expanders import RM3, rm3_scores
from benchmarks.off_topic import RESAMPLES
from benchmarks.page import publish, table
from benchmarks.sets import essay_set, stored_vectors
from onprompt import __version__
from onprompt.evaluation.adherence import AdherenceFigures, Judgements, own_scores

SETS = {"classe": "content", "ellipse": "holistic", "cefr_asag": "holistic"}


def _figures(name: str, column: str) -> dict[str, AdherenceFigures]:
    essays = essay_set(name, column)
    judgements = Judgements.of(essays.marked)
    scores = [each for each in own_scores(essays.texts, judgements).items() if not each[0].endswith("e\\p")]
    scores.insert(3, (RM3, rm3_scores(essays)[np.arange(len(essays.own)), essays.own]))
    return {system: judgements.figures(system, each, RESAMPLES) for system, each in scores}


def section(results: Mapping[str, Mapping[str, AdherenceFigures]]) -> str:
    rows = [
        [system, *(results[name][system].spearman.show() for name in SETS), figures.partial_spearman.show()]
        for system, figures in results["classe"].items()
    ]
    return f"""## Agreement with marks

`make bench ONLY="vectors adherence"`, with onprompt {__version__}: `evaluate adherence`'s Spearman, as a \
mean over prompts.
classe marks a summary's content, and the others mark language. The paper's Tables 2 and 5 (mean Spearman \
0.251
unexpanded and 0.285 with PRF; Pearson 0.261 and 0.277) need ICLE, which is licensed, and are not reproduced.

{table(["", *SETS, "classe, without length"], rows)}
"""


def main() -> None:
    with stored_vectors():
        results = {name: _figures(name, column) for name, column in SETS.items()}
    publish("adherence", section(results))


if __name__ == "__main__":
    main()

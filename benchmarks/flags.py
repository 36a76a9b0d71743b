"""Each flag's hit rate on constructed cases, and its false alarms on real essays."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import cache
from random import Random

import numpy as np

from benchmarks.constructed import FOREIGN, Case, cases
from benchmarks.page import publish, table
from benchmarks.sets import GENRES, REAL, contestants, essay_set, stored_vectors
from indexes.analysis.analyser import analyse
from onprompt.essay import Essay
from onprompt.evaluation.systems import FAST, RELEVANCE
from onprompt.output.columns import Row
from scoring.text.sentences import split_sentences

SETS = (*REAL, GENRES)


def _rows(essays: Iterable[Essay], system: str = FAST) -> list[Row]:
    return [result.row for result in contestants().scorers[system].results(essays, None)]


def _share(rows: Sequence[Row], flag: str) -> str:
    return f"{100 * np.mean([flag in row.flags.split(';') for row in rows]):.1f}"


def _mean_relevance(rows: Sequence[Row]) -> str:
    return f"{np.mean([row.relevance or 0 for row in rows]):.2f}"


@cache
def _real(name: str) -> list[Row]:
    marked = essay_set(name).marked
    essays = (
        replace(essay, prompt=prompt) for essay, prompt in zip(marked.essays, marked.prompts, strict=True)
    )
    return _rows(essays, RELEVANCE)


def _keywords(case: Case) -> list[str]:
    return Random(0).choices(analyse(case.prompt), k=30)


# The flag, how the case is made, and whether the encoder is needed.
FAULTS: list[tuple[str, str, Callable[[Case], Essay], str]] = [
    ("too_short", "the first 12 words", lambda c: c.essay(*" ".join(c.sentences).split()[:12]), FAST),
    ("restates_prompt", "the prompt and one sentence", lambda c: c.essay(c.prompt, c.sentences[-1]), FAST),
    ("repetition", "the first two sentences, five times", lambda c: c.essay(*c.sentences[:2] * 5), FAST),
    ("repetition", "30 of the prompt's words added", lambda c: c.essay(*c.stranger, *_keywords(c)), FAST),
    ("not_english", "a sentence in one of ten languages", lambda c: c.essay(c.random.choice(FOREIGN)), FAST),
    ("partly_off_topic", "five sentences from another prompt's essay", lambda c: c.spliced(5)[0], RELEVANCE),
]


def _near_duplicates(name: str) -> str:
    pairs = [(case.essay(*case.sentences), case.reworded(0.05)) for case in cases(name)]
    return _share(_rows(essay for pair in pairs for essay in pair)[1::2], "near_duplicate")


def _pasting(name: str) -> list[str]:
    def above(heading: Callable[[str], str]) -> list[Row]:
        return _rows((case.essay(heading(case.prompt), *case.stranger) for case in cases(name)), RELEVANCE)

    def longest_sentence(prompt: str) -> str:
        return "Name: Class: " + max((each.text for each in split_sentences(prompt)), key=len)

    return [
        f"{_mean_relevance(rows)} ({np.mean([bool(row.off_topic) for row in rows]):.0%})"
        for rows in (above(lambda _: ""), above(str), above(longest_sentence))
    ]


def _dilution(name: str) -> list[str]:
    def diluted(case: Case, share: float) -> Essay:
        kept = round((1 - share) * len(case.sentences))
        return case.essay(*case.sentences[:kept], *case.stranger[: len(case.sentences) - kept])

    return [
        _mean_relevance(_rows((diluted(case, share) for case in cases(name)), RELEVANCE))
        for share in (0, 0.25, 0.5, 0.75, 1)
    ]


def main() -> None:
    with stored_vectors():
        hits = [
            [f"`{flag}`", how, *(_share(_rows(map(make, cases(name)), system), flag) for name in SETS)]
            for flag, how, make, system in FAULTS
        ]
        hits.append(
            ["`near_duplicate`", "a copy with one word in twenty changed", *map(_near_duplicates, SETS)]
        )
        flags = [*dict.fromkeys(fault[0] for fault in FAULTS), "near_duplicate"]
        alarms = [[f"`{flag}`", *(_share(_real(name), flag) for name in SETS)] for flag in flags]
        pasting = [[name, *_pasting(name)] for name in SETS]
        dilution = [[name, *_dilution(name)] for name in SETS]
    publish(
        "flags",
        f"""## Flags

`make bench ONLY=flags`. Hits in %, on up to 200 cases a set, each made from a real essay of five sentences
or more:

{table(["Flag", "Case", *SETS], hits)}

Unaltered essays that are flagged, in %. This bounds the false alarms from above, since some real essays do
have the fault:

{table(["Flag", *SETS], alarms)}

Mean relevance (and share called off topic) of another prompt's essay, with the prompt pasted above it:

{table(["", "As written", "With the prompt", "With a heading and its longest sentence"], pasting)}

Mean relevance as the end of an essay is replaced by sentences from another prompt's:

{table(["Replaced", "0%", "25%", "50%", "75%", "100%"], dilution)}
""",
    )


if __name__ == "__main__":
    main()

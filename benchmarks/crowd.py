"""Any number of distinct essays, recombined from real ones, for timing."""

import csv
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from random import Random
from string import ascii_lowercase

from benchmarks.page import SHARED
from scoring.text.sentences import split_sentences

SOURCE = SHARED / "essays" / "persuade"
PROMPTS = SOURCE / "prompts.csv"
# A real corpus's vocabulary never stops growing, and each new word has to be analysed.
NEW_MISSPELLINGS = 2


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@cache
def _real() -> list[tuple[str, list[str]]]:
    rows = read_rows(SOURCE / "essays.csv")
    return [
        (row["prompt_id"], [row["text"][each.start : each.end] for each in split_sentences(row["text"])])
        for row in rows
    ]


def _essays(count: int) -> Iterator[tuple[int, str, str]]:
    random, pools = Random(0), dict[str, list[str]]()
    for prompt_id, sentences in _real():
        pools.setdefault(prompt_id, []).extend(sentences)
    for number in range(count):
        prompt_id, model = random.choice(_real())
        text = " ".join(random.sample(pools[prompt_id], len(model)))
        for at in random.sample(range(len(text)), NEW_MISSPELLINGS):
            text = text[:at] + random.choice(ascii_lowercase) + text[at + 1 :]
        yield number, prompt_id, text


def write_crowd(path: Path, count: int) -> Path:
    """Each essay is as long as a real one, and draws its sentences from all the essays on its prompt."""
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(("essay_id", "prompt_id", "text"))
        writer.writerows(_essays(count))
    return path

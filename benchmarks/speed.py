"""Scoring and expanding, each beside what a user would run instead."""

import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import median

from benchmarks import anserini
from benchmarks.crowd import NEW_MISSPELLINGS, PROMPTS, SOURCE, read_rows, write_crowd
from benchmarks.page import INDEX, SHARED, WORK, publish, table
from benchmarks.processes import ONPROMPT, measure
from indexes.store.index import open_index
from prf.expand import expand_prompt
from prf.expansion import ExpansionSettings

FAST_ESSAYS, CLASS_SIZE, RUNS = 50_000, 30, 3
# A short race is at the mercy of the machine's other work, so it is run more often.
RACES = {"tfidf": 5, "encoder": 1}
CLASS_PROMPT = "cell_phones_at_school"
SCORE: tuple[str | Path, ...] = (*ONPROMPT, "score", "--index", INDEX)


def _race(label: str, essays: Path, options: Sequence[str], peer: str, scratch: Path) -> list[str]:
    """The two take turns, so that a change in the machine's speed meets both."""
    ours = [*SCORE, essays, "--prompts", PROMPTS, "-o", scratch / "ours.csv", *options]
    theirs = [sys.executable, "-m", "benchmarks.peers", peer, *map(str, (essays, PROMPTS, scratch / "x.csv"))]
    times = [(measure(ours).seconds, measure(theirs).seconds) for _ in range(RACES[peer])]
    count = len(read_rows(scratch / "ours.csv"))
    rates = [count / median(each) for each in zip(*times, strict=True)]
    return [
        label.format(count),
        *(f"{rate:,.{rate < 100:d}f} essays/s" for rate in rates),
        f"{rates[0] / rates[1]:.2f}",
    ]


def _warm_milliseconds(expand: Callable[[str], object]) -> float:
    sets = ("ellipse", "persuade", "cefr_asag")
    prompts = {row["prompt"] for name in sets for row in read_rows(SHARED / "essays" / name / "prompts.csv")}

    def timed(prompt: str) -> float:
        start = time.perf_counter()
        expand(prompt)
        return 1000 * (time.perf_counter() - start)

    return median([timed(prompt) for _ in range(RUNS + 1) for prompt in sorted(prompts)][len(prompts) :])


def _expanding() -> list[list[str]]:
    index, rm3 = open_index(INDEX), _warm_milliseconds(anserini.rm3_terms)

    def row(method: str) -> list[str]:
        ours = _warm_milliseconds(lambda prompt: expand_prompt(index, prompt, ExpansionSettings(method)))
        label = f"Warm `expand --method {method}`, no cache; stock RM3's terms (20 documents, 200 terms)"
        return [label, f"{ours:.0f} ms", f"{rm3:.0f} ms", f"{rm3 / ours:.2f}"]

    return [row("robust"), row("prf")]


def _class_seconds(scratch: Path) -> tuple[float, float]:
    folder = scratch / "class"
    folder.mkdir()
    essays = [row for row in read_rows(SOURCE / "essays.csv") if row["prompt_id"] == CLASS_PROMPT]
    for number, row in enumerate(essays[:CLASS_SIZE]):
        (folder / f"{number}.txt").write_text(row["text"], encoding="utf-8")
    prompt = next(row["prompt"] for row in read_rows(PROMPTS) if row["prompt_id"] == CLASS_PROMPT)
    command = [*SCORE, folder, "-o", scratch / "class.csv", "--prompt"]
    # A number is no term, but it makes a prompt that the cache has not seen.
    cold = [measure([*command, f"{prompt} {uuid.uuid4().int % 10**9}"]).seconds for _ in range(RUNS + 2)]
    return median(cold), median(measure([*command, prompt, "--fast"]).seconds for _ in range(RUNS + 2))


def main() -> None:
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        scratch = Path(name)
        cold, cached = _class_seconds(scratch)
        crowd, real = write_crowd(scratch / "crowd.csv", FAST_ESSAYS), SOURCE / "essays.csv"
        rows = [
            _race(
                "`score --fast` on {:,} essays; scikit-learn's tf-idf and cosine",
                crowd,
                ["--fast"],
                "tfidf",
                scratch,
            ),
            _race(
                "`score` on persuade's {:,} essays; the fp32 encoder in sorted batches of 32",
                real,
                ["--require-encoder"],
                "encoder",
                scratch,
            ),
            *_expanding(),
        ]
    publish(
        "speed",
        f"""## Speed

`make bench ONLY=speed`. Scoring is timed as a whole process, from CSV to CSV, in turns with the peer: the
median of {RACES["tfidf"]} runs for `--fast`, and one run with the encoder. The other figures are medians too.
The {FAST_ESSAYS:,} essays are distinct: each is a new draw of real sentences, with {NEW_MISSPELLINGS} letters
changed so that the vocabulary keeps growing. The scoring peers are in `benchmarks/peers.py`.

{table(["Task; peer", "onprompt", "Peer", "Times as fast"], rows)}

A class of {CLASS_SIZE} essays on a new prompt takes {cold:.1f} s from a cold start. With `--fast` and a
cached prompt it takes {cached:.2f} s.
""",
    )


if __name__ == "__main__":
    main()

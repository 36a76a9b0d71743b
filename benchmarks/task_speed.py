"""Time and memory of `score --check-task` on a class's letters."""

import csv
import tempfile
from itertools import chain, groupby
from pathlib import Path
from statistics import fmean

from benchmarks.page import INDEX, publish, table
from benchmarks.processes import ONPROMPT, measure
from benchmarks.task_answers import Answer, answers
from indexes.cores import usable_cores
from scoring.task.local import LocalJudge

LETTERS, PARTS = 30, 4


def letters() -> list[Answer]:
    """The longest answers to tasks of four points. Four in five leave a point out, which takes longer."""
    fitting = (each for each in chain(answers("tuning"), answers("held_out")) if len(each.passages) == PARTS)
    writers = [list(forms) for _, forms in groupby(fitting, lambda each: each.name.rpartition("-")[0])]
    writers.sort(key=lambda forms: -len(forms[0].text))
    return [forms[at % len(forms)] for at, forms in enumerate(writers[:LETTERS])]


def main() -> None:
    LocalJudge().prepare()  # Fetching and converting the model happen once, and are not timed.
    chosen = letters()
    with tempfile.TemporaryDirectory() as name:
        essays = Path(name) / "letters.csv"
        with essays.open("w", encoding="utf-8", newline="") as file:
            rows = ((each.name, each.task.prompt, "\n".join(each.task.points), each.text) for each in chosen)
            csv.writer(file).writerows([("essay_id", "prompt", "points", "text"), *rows])
        usage = measure([*ONPROMPT, "score", essays, "--check-task", "--index", INDEX])
    words, tasks = fmean(len(each.text.split()) for each in chosen), len({each.task for each in chosen})
    row = [len(chosen), f"{usage.seconds:.0f}", f"{usage.cpu_seconds:.0f}", f"{usage.peak_memory / 1e9:.2f}"]
    publish(
        "task_speed",
        "## The task check's speed\n"
        f"`make bench ONLY=task_speed`: `score --check-task` from start to end on {usable_cores()} cores. The "
        f"model-written answers have {words:.0f} words on average, and are to {tasks} tasks of four parts.\n\n"
        + table(["Answers", "Time (s)", "CPU time (s)", "Memory (GB)"], [row]),
    )


if __name__ == "__main__":
    main()

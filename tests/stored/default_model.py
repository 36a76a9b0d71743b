"""Store a holistic model with the default features: `python tests/stored/default_model.py ARCHIVE.zip`.

Run it with the release to be pinned on the path. The essays are paragraphs of the bundled, model-written
sample. Each is marked by its length, and gets two marks more beside its own prompt than beside another.
"""

import csv
import json
import shutil
import subprocess
import sys
import tempfile
from itertools import pairwise
from pathlib import Path

import onprompt

SAMPLE = Path(onprompt.__file__).parent / "sample"
# Essays that the sample says are on topic.
ON_TOPIC = ("01", "02", "05", "09", "10", "11")


def _marked_rows():
    with (SAMPLE / "prompts.csv").open(encoding="utf-8", newline="") as file:
        prompts = {row["prompt_id"]: row["prompt"] for row in csv.DictReader(file)}
    for path in sorted(SAMPLE.glob("essays/*/*.txt")):
        if path.stem.endswith(ON_TOPIC):
            paragraphs = path.read_text(encoding="utf-8").split("\n\n")
            for text in [*paragraphs, *map("\n\n".join, pairwise(paragraphs))]:
                for name, prompt in prompts.items():
                    yield text, prompt, 1 + min(len(text.split()) // 40, 3) + 2 * (name == path.parent.name)


def predicted(folder, rows):
    """The stored model's marks for rows that have a `text` and a `prompt`."""
    scorer = onprompt.Scorer(folder / "index", model=folder / "model")
    return [float(scorer.score([row["text"]], row["prompt"]).predicted_score[0]) for row in rows]


def _store(folder):
    shutil.copy(SAMPLE / "articles.jsonl", folder)
    with (folder / "essays.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("text", "prompt", "mark"), *_marked_rows()])
    for command in (
        "index articles.jsonl",
        "train trigrams",
        "train holistic essays.csv --score-column mark",
    ):
        output = ["-o", "model"] if "holistic" in command else []
        arguments = [sys.executable, "-m", "onprompt", *command.split(), *output, "--index", "index"]
        subprocess.run(arguments, check=True, cwd=folder)
    with (folder / "essays.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))[::4]
    marks = predicted(folder, rows)
    rows = [
        row | {"mark": int(row["mark"]), "predicted": mark} for row, mark in zip(rows, marks, strict=True)
    ]
    (folder / "expected.json").write_text(json.dumps(rows, indent=1), encoding="utf-8")
    for path in [folder / "articles.jsonl", folder / "essays.csv"]:
        path.unlink()
    for cache in [*folder.glob("index/store/*/bank"), *folder.glob("index/store/*/expansions")]:
        shutil.rmtree(cache)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(prefix="example-") as name:
        _store(Path(name))
        shutil.make_archive(sys.argv[1].removesuffix(".zip"), "zip", name)

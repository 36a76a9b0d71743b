"""The paper's Table 4 on the shared sets, by the command that users run."""

import json
import tempfile
from pathlib import Path

from benchmarks.page import INDEX, SHARED, publish, table
from benchmarks.processes import ONPROMPT, measure
from indexes.cores import usable_cores
from indexes.store.index import open_index
from indexes.trigrams import TrigramsUnavailableError, load_trigrams
from onprompt.evaluation.holistic import HEADER, Line

# Prompt-independent folds need a prompt each, and asap2 has three.
FOLDS = {"ellipse_titles": 5, "asap2": 3}


def _trigrams() -> str:
    try:
        trigrams = load_trigrams(open_index(INDEX))
    except TrigramsUnavailableError:
        measure([*ONPROMPT, "train", "trigrams", "--index", INDEX])
        trigrams = load_trigrams(open_index(INDEX))
    return f"holds {trigrams.provenance.words:,} words of Wikipedia in {trigrams.cells.nbytes / 1e6:.0f} MB"


def _section(name: str, folds: int) -> str:
    folder = SHARED / "essays" / name
    options = ["--prompts", folder / "prompts.csv", "--folds", str(folds), "--index", INDEX, "--json"]
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "table.json"
        command = [*ONPROMPT, "evaluate", "holistic", folder / "essays.csv", *options]
        usage = measure(["sh", "-c", 'exec "$@" > "$0"', output, *command])  # type: ignore[list-item]
        result = json.loads(output.read_bytes())
    if absent := result["features_left_out"]:
        raise RuntimeError(f"Table 4 needs the {' and the '.join(absent)}. See docs/holistic.md.")
    return f"""### {name}

{result["essays"]:,} essays on {result["prompts"]} prompts, in {folds} folds. The whole table took \
{usage.seconds / 60:.1f} minutes ({usage.cpu_seconds / 60:.1f} of CPU time) and \
{usage.peak_memory / 1e9:.2f} GB at its peak.

{table(HEADER, [Line(**line).cells() for line in result["results"]])}"""


def main() -> None:
    trigrams = _trigrams()
    sections = "\n\n".join(_section(name, folds) for name, folds in FOLDS.items())
    publish(
        "holistic",
        f"""## Holistic scoring

`onprompt evaluate holistic`, or `make bench ONLY=holistic`, on {usable_cores()} cores. Times include
parsing and encoding every essay. The trigram table {trigrams}.
Each p is Steiger's two-sided test against the baseline, and kappa is quadratic weighted.

The paper's own Table 4 cannot be reproduced, because its IELTS essays are licensed. On prompt-independent
folds it has Spearman 0.637 for the baseline, 0.650 with PR and 0.656 with semPR. IELTS marks reward
relevance, whereas ellipse_titles marks language alone. Our features and constants were
[chosen](holistic.md#how-it-was-tuned) on ellipse_titles.

{sections}
""",
    )


if __name__ == "__main__":
    main()

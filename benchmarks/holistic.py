"""The paper's Table 4 on the shared sets, by the command that users run."""

import json
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from benchmarks.page import INDEX, SHARED, publish, table
from benchmarks.processes import ONPROMPT, Usage, measure
from indexes.store.index import open_index
from indexes.trigrams import TrigramsUnavailableError, load_trigrams
from onprompt import __version__
from onprompt.evaluation.holistic import LABELS, SPLITS, Line

# Prompt-independent folds need a prompt each, and asap2 has three.
FOLDS = {"ellipse_titles": 5, "asap2": 3}


class Trial(NamedTuple):
    lines: list[Line]
    usage: Usage


def _train_trigrams() -> None:
    try:
        load_trigrams(open_index(INDEX))
    except TrigramsUnavailableError:
        measure([*ONPROMPT, "train", "trigrams", "--index", INDEX])


def _trial(name: str, folds: int) -> Trial:
    folder = SHARED / "essays" / name
    options = ["--prompts", folder / "prompts.csv", "--folds", str(folds), "--index", INDEX, "--json"]
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch) / "table.json"
        command = [*ONPROMPT, "evaluate", "holistic", folder / "essays.csv", *options]
        usage = measure(["sh", "-c", 'exec "$@" > "$0"', output, *command])  # type: ignore[list-item]
        result = json.loads(output.read_bytes())
    if absent := result["features_left_out"]:
        raise RuntimeError(f"Table 4 needs the {' and the '.join(absent)}. See docs/models.md.")
    return Trial([Line(**line) for line in result["results"]], usage)


def _cell(line: Line) -> str:
    differs = line.spearman_p is not None and line.spearman_p < 0.05
    return f"{line.spearman:.3f}{'†' * differs} / {line.kappa:.3f}"


def section(trials: Mapping[str, Trial]) -> str:
    cells = {(name, each.split, each.system): _cell(each) for name in FOLDS for each in trials[name].lines}
    columns = [(name, split) for name in FOLDS for split in SPLITS]
    header = ["", *(f"{name}, prompt-{split}" for name, split in columns)]
    rows = [[label, *(cells[*column, system] for column in columns)] for system, label in LABELS.items()]
    costs = "; ".join(
        f"{name}, {FOLDS[name]} folds, {usage.cpu_seconds / 60:.0f} CPU minutes and "
        f"{usage.peak_memory / 1e9:.1f} GB"
        for name, (_, usage) in trials.items()
    )
    return f"""## Holistic scoring

`make bench ONLY=holistic`, with onprompt {__version__}: `evaluate holistic`'s Spearman / quadratic weighted \
kappa. † differs from the
baseline (Steiger's test, p < 0.05). Cost: {costs}.
Our features were [chosen](models.md#holistic-marks) on ellipse_titles, which marks language alone. The \
paper's Table 4 (prompt-independent
Spearman 0.637, 0.650 with PR and 0.656 with semPR) needs IELTS essays, which are licensed, and is not \
reproduced.

{table(header, rows)}
"""


def main() -> None:
    _train_trigrams()
    publish("holistic", section({name: _trial(name, folds) for name, folds in FOLDS.items()}))


if __name__ == "__main__":
    main()

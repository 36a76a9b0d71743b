"""`onprompt demo`."""

import csv
from pathlib import Path
from typing import Annotated

import typer

from onprompt.commands.app import app, print_table, say


@app.command()
def demo(
    output: Annotated[Path, typer.Option("--output", "-o", metavar="DIR", help="Where to write.")] = Path(
        "demo"
    ),
) -> None:
    """Score the bundled sample essays. It needs no Wikipedia, and leaves your own index alone."""
    from onprompt.demo import ESSAYS, PROMPTS, sample_index
    from onprompt.inputs import read_inputs
    from onprompt.reading import Columns
    from onprompt.run import Outputs, score_to_files
    from onprompt.scorer import Scorer

    scores = output / "scores.csv"
    outputs = Outputs(scores, report=output / "report.html")
    outputs.check([ESSAYS, PROMPTS])
    essays, tasks = read_inputs([ESSAYS], None, PROMPTS, Columns())
    tally = score_to_files(Scorer.of(sample_index()), essays, tasks, outputs)
    with scores.open(encoding="utf-8-sig", newline="") as file:
        print_table(
            ("essay_id", "relevance", "off_topic", "flags", "matched_terms"),
            (
                (row["essay_id"], f"{float(row['relevance']):.2f}", row["off_topic"], row["flags"], *matched)
                for row in csv.DictReader(file)
                for matched in [[" ".join(row["matched_terms"].split()[:5])]]
            ),
        )
    say(f"\n{tally}\nWrote {scores} and {outputs.report}.")
    say(
        "The sample is model-written, with 60 articles. "
        "For real essays, first run `onprompt index simple` (or `make index-wiki`)."
    )

"""`evaluate off-topic`, `evaluate adherence` and `evaluate sentences`."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Annotated, Any

import typer

from onprompt.commands.app import IndexOption, JsonOption, evaluate, print_json, print_table, say
from onprompt.commands.options import (
    EssayOptions,
    ExpansionOptions,
    FastOption,
    MethodOption,
    ScoreColumnOption,
    StrictnessOption,
    grouped,
)
from onprompt.settings import Settings

if TYPE_CHECKING:
    from onprompt.evaluation.systems import Texts
    from onprompt.marked import Marked


@dataclass(frozen=True)
class _Options:
    method: MethodOption = "robust"
    fast: FastOption = False
    resamples: Annotated[int, typer.Option(metavar="N", min=0, help="For the 95% bootstrap intervals.")] = 200
    as_json: JsonOption = False
    index: IndexOption = None

    def load(
        self, source: EssayOptions, expansion: ExpansionOptions, column: str | None = None, **more: str
    ) -> "tuple[Marked, Texts]":
        from indexes.store.index import open_index
        from onprompt.evaluation.systems import FAST, Contestants, Texts
        from onprompt.marked import marked_essays

        settings = Settings.from_options(vars(expansion) | {"method": self.method, "fast": self.fast} | more)
        contestants = Contestants.of(open_index(self.index), settings)
        marked = marked_essays(*source.read([column] if column else []), column)
        marked = marked.expandable(contestants.scorers[FAST].expand)
        texts = Texts(contestants, marked.texts, marked.by_prompt()[0])
        say(f"Evaluating {len(texts.texts):,} essays on {len(texts.prompts)} prompts.")
        return marked, texts

    def show(self, marked: "Marked", table: Sequence[Any], columns: dict[str, str]) -> None:
        """`columns` gives the heading of each field. One that ends in % is shown as a percentage."""
        if self.as_json:
            counts = {"essays": len(marked.essays), "prompts": len(set(marked.prompts))}
            print_json(counts | {"left_out": marked.left_out, "systems": [asdict(row) for row in table]})
            return

        def cell(row: Any, field: str) -> str:
            estimate = getattr(row, field)
            return estimate.show(percent=columns[field].endswith("%")) if estimate else ""

        print_table(
            ["System", *columns.values()], ([row.system, *(cell(row, f) for f in columns)] for row in table)
        )


@evaluate.command("off-topic")
@grouped
def off_topic(
    source: EssayOptions,
    options: _Options,
    expansion: ExpansionOptions,
    strictness: StrictnessOption = "normal",
) -> None:
    """Pair every essay with every prompt, and measure how well its own is told from the others."""
    from onprompt.evaluation.off_topic import evaluate_off_topic

    marked, texts = options.load(source, expansion, strictness=strictness)
    columns = {
        "equal_error_rate": "Equal error rate %",
        "accuracy": "Own prompt first %",
        "wrongly_flagged": "Wrongly flagged %",
        "missed": "Missed %",
    }
    options.show(marked, evaluate_off_topic(texts, marked.by_prompt()[1], options.resamples), columns)


@evaluate.command()
@grouped
def adherence(
    source: EssayOptions,
    options: _Options,
    expansion: ExpansionOptions,
    score_column: ScoreColumnOption = "score",
) -> None:
    """Correlate each method with human scores, as in the paper's Tables 2 and 5."""
    from onprompt.evaluation.adherence import Judgements, evaluate_adherence

    marked, texts = options.load(source, expansion, score_column)
    table = evaluate_adherence(texts, Judgements.of(marked), options.resamples)
    columns = {"spearman": "Mean Spearman", "partial_spearman": "Without length", "pearson": "Pooled Pearson"}
    options.show(marked, table, columns)
    if not options.as_json:
        print()
        print_table(
            ["Spearman by prompt", *table[0].spearman_by_prompt],
            (
                [
                    row.system,
                    *("n/a" if rho is None else f"{rho:.3f}" for rho in row.spearman_by_prompt.values()),
                ]
                for row in table
            ),
        )


@evaluate.command()
@grouped
def sentences(source: EssayOptions, options: _Options, expansion: ExpansionOptions) -> None:
    """Let each sentence alone pick its prompt, as Rei and Cummins did."""
    from onprompt.evaluation.sentences import evaluate_sentences

    marked, texts = options.load(source, expansion)
    table = evaluate_sentences(texts, marked.by_prompt()[1], options.resamples)
    options.show(marked, table, {"accuracy": "Accuracy %", "mean_reciprocal_rank": "Mean reciprocal rank"})

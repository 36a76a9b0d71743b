"""The command groups, and the options and printing that commands share."""

import json
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated

import typer

from onprompt import __version__
from onprompt.output.terminal import shown

SOME_UNSCORED = 1
COULD_NOT_RUN = 2


def _group(summary: str) -> typer.Typer:
    return typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )


app = _group("How well does an essay keep to its prompt? Start with `onprompt demo`.")
train = _group("Train word vectors, sentence measures or a holistic model.")
evaluate = _group("Measure the methods on essays or word pairs of your own.")
app.add_typer(train, name="train")
app.add_typer(evaluate, name="evaluate")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"onprompt {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    pass


IndexOption = Annotated[
    Path | None,
    typer.Option("--index", metavar="DIR", help="The index. Default: ONPROMPT_INDEX, else your data folder."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def say(message: str) -> None:
    """Tell the user something on standard error, which keeps standard output for results."""
    print(shown(message), file=sys.stderr)


def print_json(value: object) -> None:
    print(json.dumps(value, indent=2, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. Control characters in users' text never reach the terminal."""
    cells = [
        ["".join(c if c.isprintable() else " " for c in str(cell)) for cell in row] for row in [header, *rows]
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())

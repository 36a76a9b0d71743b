"""`onprompt expand`."""

from collections.abc import Sequence
from itertools import zip_longest
from typing import Annotated

import typer

from onprompt.commands.app import IndexOption, JsonOption, app, print_json, print_table, say
from onprompt.commands.options import ExpansionOptions, grouped
from prf.expansion import METHODS, Expansion

_ARTICLES_SHOWN = 20


def _print(expansions: Sequence[Expansion], shown: int) -> None:
    print(f"Prompt terms: {' '.join(dict.fromkeys(expansions[0].prompt_terms))}\n")
    if added := expansions[0].added:
        print(f"Added: {', '.join(f'{each.text} ({each.weight:g})' for each in added)}\n")
    columns = [
        [(term.term, f"{term.weight:.3f}") for term in each.terms if not term.in_prompt][: shown or None]
        for each in expansions
    ]
    header = [name for each in expansions for name in (f"New term ({each.method})", "Weight")]
    print_table(header, (sum(row, ()) for row in zip_longest(*columns, fillvalue=("", ""))))
    for each in expansions:
        if each.documents:
            print()
            articles = each.documents[:_ARTICLES_SHOWN]
            print_table(
                (f"Article ({each.method})", "Weight"), ((d.title, f"{d.weight:.3f}") for d in articles)
            )


@app.command()
@grouped
def expand(
    prompt: Annotated[str, typer.Argument(metavar="PROMPT", help="The prompt's text, in quotes.")],
    expansion: ExpansionOptions,
    method: Annotated[
        list[str] | None,
        typer.Option(metavar="M", help=f"{', '.join(METHODS)}. Repeat it to compare. Default: robust."),
    ] = None,
    show: Annotated[int, typer.Option(metavar="N", min=0, help="New terms to print; 0 prints all.")] = 30,
    as_json: JsonOption = False,
    index: IndexOption = None,
) -> None:
    """Show the terms that a prompt is expanded with, and the articles that they come from."""
    from indexes.store.index import open_index
    from prf.cache import cached_expansion
    from scoring.text.cleaning import clean

    methods = dict.fromkeys(name.strip() for names in method or ["robust"] for name in names.split(","))
    settings = [expansion.settings(name) for name in methods]
    opened = open_index(index)
    expansions = [cached_expansion(opened, clean(prompt), each) for each in settings]
    for each in expansions:
        if each.note:
            say(f"Warning: {each.note}")
        elif expansion.terms and not each.terms:
            say(f"Warning: {each.method} found no terms. The index has too little on this prompt's words.")
    if not as_json:
        _print(expansions, show)
    elif len(expansions) == 1:
        print_json(expansions[0].as_json())
    else:
        print_json({each.method: each.as_json() for each in expansions})

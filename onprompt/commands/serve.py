"""`onprompt serve`."""

import os
from contextlib import suppress
from typing import Annotated

import typer

from onprompt.commands.app import IndexOption, app, say
from onprompt.commands.options import ExpansionOptions, ScoringOptions, grouped


@app.command()
@grouped
def serve(
    *,
    port: Annotated[int, typer.Option(metavar="N", min=0, max=65535, help="0 takes any free port.")] = 8000,
    host: Annotated[
        str,
        typer.Option(metavar="H", help="The address to listen on. Any but loopback needs ONPROMPT_TOKEN."),
    ] = "127.0.0.1",
    allow_host: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME", help="Also answer to this name, as behind a proxy. Needs ONPROMPT_TOKEN."
        ),
    ] = None,
    index: IndexOption = None,
    scoring: ScoringOptions,
    expansion: ExpansionOptions,
) -> None:
    """Serve the teacher's page, the writer's page and the JSON API. With no index yet, use the sample."""
    from indexes.store.index import index_location
    from onprompt.server.access import TOKEN_VARIABLE, Access
    from onprompt.server.app import create_app
    from onprompt.server.listening import address, listen, web_server
    from onprompt.server.startup import open_scorer

    access = Access.of(host, allow_host or (), os.environ.get(TOKEN_VARIABLE, ""))
    settings = scoring.settings(expansion)
    with listen(host, port) as listener, suppress(KeyboardInterrupt):
        say("Loading the index and the models...")
        scorer, on_sample = open_scorer(index, settings)
        server, url = web_server(create_app(scorer, access, on_sample)), address(listener)
        if on_sample:
            say(
                f"There is no index yet at {index_location()}, so this is the bundled sample, which "
                "knows only a few topics. "
                "For real essays, run `onprompt index simple` (or `make index-wiki`) and start again."
            )
        if access.token:
            say(f"Browsers will ask for a password: give {TOKEN_VARIABLE}'s value, with any user name.")
        say(f"Teachers: {url}/\nWriters:  {url}/write\nAPI:      {url}/openapi.json\nPress Ctrl-C to stop.")
        server.run([listener])

"""`onprompt repeat`."""

from contextlib import ExitStack, chdir
from pathlib import Path
from typing import Annotated

import typer

from indexes.errors import OnpromptError
from indexes.store.atomic import scratch_folder
from onprompt import __version__
from onprompt.commands.app import app, say
from onprompt.commands.options import ScoreCommand

DIFFERENT = 1


def _refuse(changes: list[str]) -> None:
    if changes:
        raise OnpromptError(
            f"Since that run, {'; '.join(changes)}. Put back what it had, or use `score` afresh."
        )


@app.command()
def repeat(
    record: Annotated[Path, typer.Argument(metavar="RECORD", help="The .run.json that `score -o` wrote.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="DIR", help="Keep the new tables in this folder.")
    ] = None,
    folder: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where `score` was run, if that has moved.")
    ] = None,
    index: Annotated[Path | None, typer.Option(metavar="DIR", help="The index, if it has moved.")] = None,
) -> None:
    """Score again as a run's record says, and check that the tables are the same to the byte."""
    from indexes.store.index import open_index
    from onprompt.record import changed_files, changed_tools, digests, read_record
    from onprompt.run import Outputs, score_to_files
    from onprompt.scorer import Scorer

    facts = read_record(record)
    command = ScoreCommand.from_json(facts["command"])
    if not (folder := folder or command.folder).is_dir():
        raise OnpromptError(
            f"There is no folder {folder}. Give --folder the one from which the inputs are found."
        )
    opened = open_index((index or Path(facts["index"]["location"])).resolve())
    with ExitStack() as stack:
        into = (output or stack.enter_context(scratch_folder())).resolve()
        stack.enter_context(chdir(folder))
        tables = {role: into / Path(each["file"]).name for role, each in facts["outputs"].items()}
        if any(path.resolve() in tables.values() for path in command.written):
            raise OnpromptError(f"{into} holds the first run's tables. Give -o another folder.")
        skip = [*command.written, *tables.values()]
        _refuse(changed_files(facts["inputs"], digests(command.source.files, skip)))
        scorer = Scorer.of(opened, command.scoring.settings(command.expansion))
        _refuse(changed_tools(facts, scorer))
        outputs = Outputs(tables["scores"], tables.get("sentences"), None, command.kept, tables.get("parts"))
        outputs.check(command.source.files)
        say(str(score_to_files(scorer, *command.source.read(command.kept, skip), outputs)))
        new = digests(tables.values())
    different = [
        path.name for role, path in tables.items() if new[path.as_posix()] != facts["outputs"][role]["digest"]
    ]
    if different:
        version = f" The record is of version {facts['version']}." * (facts["version"] != __version__)
        say(f"Not the same: {', '.join(different)}.{version} Keep the new tables with -o, and compare them.")
        raise typer.Exit(DIFFERENT)
    say(f"The same to the byte: {', '.join(path.name for path in tables.values())}.")

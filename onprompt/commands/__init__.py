"""The command line. Each module here parses, calls the library and prints.

They are all imported for `--help`, so they import the library inside their functions.
"""

import importlib
import os
import pkgutil
import sys

from indexes.errors import OnpromptError
from onprompt.commands.app import COULD_NOT_RUN, app, say


def main() -> None:
    """Run `onprompt`. What the user can put right is one line and exit status 2, never a traceback."""
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    try:
        app(prog_name="onprompt")
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(COULD_NOT_RUN)
    except (OnpromptError, OSError) as error:
        say(f"Error: {error}")
        sys.exit(COULD_NOT_RUN)

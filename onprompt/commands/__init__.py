"""The command line. Each module here parses, calls the library and prints.

They are all imported for `--help`, so they import the library inside their functions.
"""

import importlib
import io
import logging
import os
import pkgutil
import sys

from indexes.errors import OnpromptError
from onprompt.commands.app import COULD_NOT_RUN, app, say


class _Saying(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        say(self.format(record))


def main() -> None:
    """Run `onprompt`. What the user can put right is one line and exit status 2, never a traceback."""
    # A pipe on Windows has a code page that lacks most letters.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    logging.lastResort = _Saying(logging.WARNING)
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

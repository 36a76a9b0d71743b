"""How well does an essay keep to its prompt? The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING

from indexes.errors import OnpromptError
from prf.expansion import Expansion

if TYPE_CHECKING:
    from onprompt.reading import Columns
    from onprompt.scorer import Scorer, build_index, expand, score
    from scoring.feedback.feedback import Feedback

__version__ = "1.0.0"
__all__ = ["Columns", "Expansion", "Feedback", "OnpromptError", "Scorer", "build_index", "expand", "score"]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        """The API loads on first use, which keeps numpy out of `onprompt --help`."""
        if name not in __all__:
            raise AttributeError(f"module 'onprompt' has no attribute {name!r}")
        return getattr(import_module("onprompt.scorer"), name)

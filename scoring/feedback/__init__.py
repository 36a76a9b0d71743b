"""What to tell the writer."""

from importlib import import_module


def __getattr__(name: str) -> object:
    """Pickles from version 1.0 look for these classes here."""
    if name not in ("Feedback", "ScoredSentence"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.feedback"), name)

"""Progress bars, on standard error."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(description: str, shown: bool, **options: Any) -> tqdm:
    """A bar with rate and time left. Quick work draws none, and a log file is not flooded with redraws."""
    interval = 0.2 if shown and sys.stderr.isatty() else 10
    return tqdm(desc=description, disable=not shown, mininterval=interval, delay=1, **options)


def counting_bar(description: str, things: str, total: int | None = None) -> tqdm:
    """For training, which counts in millions and runs at a steady rate."""
    return progress_bar(description, True, total=total, unit=f" {things}", unit_scale=True, smoothing=0.02)

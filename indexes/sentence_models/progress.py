"""Progress on standard error."""

import sys
from typing import Any

from tqdm import tqdm


def progress_bar(task: str, unit: str, total: int | None = None) -> Any:
    """A bar that a terminal sees move, and a log file only twice a minute."""
    interval = 1 if sys.stderr.isatty() else 30
    return tqdm(
        desc=task, total=total, unit=f" {unit}", unit_scale=True, mininterval=interval, smoothing=0.02
    )

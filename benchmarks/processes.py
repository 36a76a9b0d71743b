"""Run a command, and measure all of its processes together."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from benchmarks.page import ROOT

ONPROMPT = (sys.executable, str(ROOT / "cli.py"))
_INTERVAL = 0.1


@dataclass(frozen=True)
class Usage:
    """`peak_memory` is the highest sum of the processes' resident bytes, mapped files included."""

    seconds: float
    cpu_seconds: float
    peak_memory: int


def measure(command: Sequence[str | Path]) -> Usage:
    cpu: dict[int, float] = {}
    peak = 0
    with tempfile.TemporaryFile() as output:
        start = time.perf_counter()
        root = psutil.Popen(list(map(str, command)), stdout=output, stderr=subprocess.STDOUT, cwd=ROOT)
        while root.poll() is None:
            with suppress(psutil.Error):
                processes = [root, *root.children(recursive=True)]
                cpu.update({process.pid: sum(process.cpu_times()[:2]) for process in processes})
                peak = max(peak, sum(process.memory_info().rss for process in processes))
            with suppress(psutil.TimeoutExpired):
                root.wait(_INTERVAL)
        seconds = time.perf_counter() - start
        if root.returncode:
            output.seek(0)
            raise RuntimeError(f"{command} failed:\n{output.read().decode(errors='replace')[-2000:]}")
    return Usage(seconds, sum(cpu.values()), peak)

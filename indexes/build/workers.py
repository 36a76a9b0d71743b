"""Processes that analyse chunks.

They are plain subprocesses. Unlike those of `multiprocessing` they never import the user's script and never
fork a process that runs Java, and they end when their pipe closes, even if the build was killed.
"""

import gc
import json
import marshal
import os
import queue
import signal
import subprocess
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import IO, cast

from indexes.build.chunks import analyse_chunk
from indexes.cores import usable_cores
from indexes.errors import OnpromptError
from indexes.sources import Record

_START = "import sys; sys.path[:] = sys.argv[1:]; from indexes.build.workers import serve; serve()"
# About twice what a worker uses, which leaves half of the memory to the user's other programs.
_MEMORY_PER_WORKER = 1_000_000_000
# Each chunk needs the memory that the last one freed. Arrow's allocator and glibc's would hand it back to the
# system, and faulting it in again takes a tenth of a worker's time.
_KEEP_MEMORY = {
    "MIMALLOC_PURGE_DELAY": "-1",
    "MALLOC_TRIM_THRESHOLD_": "200000000",
    "MALLOC_MMAP_THRESHOLD_": "32000000",
}


def default_workers() -> int:
    """One worker per core, or fewer where memory would not hold them."""
    try:
        memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    except (AttributeError, ValueError):  # Windows has no sysconf.
        return usable_cores()
    return max(1, min(usable_cores(), memory // _MEMORY_PER_WORKER))


def pack(records: Iterable[Record]) -> bytes:
    """Records as bytes. In version 2 of `marshal`, equal records always give equal bytes."""
    return marshal.dumps(list(map(tuple, records)), 2)


def analyse_packed(packed: bytes, folder: Path) -> None:
    analyse_chunk(map(Record._make, marshal.loads(packed)), folder)


def serve() -> None:
    """A worker's life: read a job, do it, and answer with null or with the disk's complaint."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.disable()  # It would walk the remembered pieces again and again, and they hold no cycles.
    while line := sys.stdin.buffer.readline():
        folder, size = json.loads(line)
        packed = sys.stdin.buffer.read(size)
        if len(packed) < size:
            return
        try:
            analyse_packed(packed, Path(folder))
            answer = None
        except OSError as error:
            answer = [error.errno, error.strerror]
        print(json.dumps(answer), flush=True)


class Workers:
    """Lends a process to each thread that asks, and starts one only when none is idle."""

    def __init__(self, log: Path) -> None:
        self._log = log
        self._idle: queue.SimpleQueue[subprocess.Popen[bytes]] = queue.SimpleQueue()
        self._started: list[subprocess.Popen[bytes]] = []

    def _borrow(self) -> "subprocess.Popen[bytes]":
        with suppress(queue.Empty):
            return self._idle.get_nowait()
        with self._log.open("ab") as log:
            process = subprocess.Popen(
                [sys.executable, "-c", _START, *map(str, sys.path), str(Path(__file__).parents[2])],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=log,
                env=_KEEP_MEMORY | dict(os.environ) | {"OPENBLAS_NUM_THREADS": "1"},
            )
        self._started.append(process)
        return process

    def analyse(self, packed: bytes, folder: Path) -> None:
        process = self._borrow()
        jobs, answers = cast(IO[bytes], process.stdin), cast(IO[bytes], process.stdout)
        with suppress(OSError):  # A dead worker shows below, as a missing answer.
            jobs.write(json.dumps([str(folder), len(packed)]).encode() + b"\n")
            jobs.write(packed)
            jobs.flush()
        if not (answer := answers.readline()):
            raise OnpromptError(
                f"An indexing process stopped with status {process.wait()} (see {self._log}). If memory ran "
                "out, run the command again with fewer --workers: it resumes."
            )
        self._idle.put(process)
        if complaint := json.loads(answer):
            raise OSError(*complaint)

    def interrupt(self) -> None:
        """End the processes, so that no thread goes on waiting for one."""
        for process in self._started:
            process.kill()

    def close(self) -> None:
        self.interrupt()
        for process in self._started:
            with suppress(OSError), process:
                process.wait()

"""Assess batches on a Dask cluster. Workers get the yardstick, and need neither Java nor the index."""

import threading
import uuid
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from distributed import Client, KilledWorker, WorkerPlugin, get_worker
from distributed.comm.core import CommClosedError

from indexes.errors import OnpromptError
from scoring.model import Assessment, Batch, assessor
from scoring.published.measures import Measure
from scoring.relevance.space import Yardstick

_WAIT_SECONDS = 30


class _Kit(WorkerPlugin):
    """The scheduler hands a plugin to every worker, also to one that joins or restarts later."""

    def __init__(self, yardstick: Yardstick, measure: Measure | None) -> None:
        self.yardstick, self.measure = yardstick, measure

    def setup(self, worker: Any) -> None:
        self.lock = threading.Lock()
        self.assess = assessor(self.yardstick)


def _assess_on_worker(kit_name: str, batch: Batch) -> list[Assessment]:
    kit = get_worker().plugins[kit_name]
    assert isinstance(kit, _Kit)
    with kit.lock:
        return kit.assess(replace(batch, measure=kit.measure))


@dataclass(frozen=True)
class Cluster:
    client: Any
    kit_name: str
    address: str

    @property
    def depth(self) -> int:
        """How many batches to keep in flight."""
        return 2 * max(len(self.client.nthreads()), 1)

    def _require_workers(self) -> None:
        try:
            self.client.wait_for_workers(1, timeout=_WAIT_SECONDS)
        except TimeoutError:
            raise OnpromptError(
                f"The scheduler at {self.address} has no workers. Start some with `dask worker`."
            ) from None

    def submit(self, batch: Batch) -> Callable[[], list[Assessment]]:
        """Start on a batch. The function returned waits for its assessments."""
        future = self.client.submit(
            _assess_on_worker, self.kit_name, replace(batch, measure=None), pure=False
        )

        def collect() -> list[Assessment]:
            while True:
                try:
                    return list(future.result(timeout=_WAIT_SECONDS))
                except TimeoutError:
                    self._require_workers()

        return collect


@contextmanager
def connect(address: str, yardstick: Yardstick, measure: Measure | None) -> Iterator[Cluster]:
    try:
        client: Any = Client(address, timeout=10, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise OnpromptError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, or check the address."
        ) from error
    with client:
        name = f"onprompt-{uuid.uuid4().hex}"
        try:
            client.register_plugin(_Kit(yardstick, measure), name=name)
            try:
                yield Cluster(client, name, address)
            finally:
                if client.status == "running":
                    client.unregister_worker_plugin(name)
        except (KilledWorker, CancelledError, CommClosedError, ModuleNotFoundError) as error:
            raise OnpromptError(
                f"The cluster at {address} failed: {str(error).splitlines()[0]} Check that it is up "
                "and has this version of onprompt, then run the same command to resume."
            ) from error

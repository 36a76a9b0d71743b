"""Where a run's batches are assessed: in this thread, in a few others, or on a cluster."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass

from indexes.cores import usable_cores
from indexes.errors import OnpromptError
from onprompt.batches import Pending, remembering
from onprompt.engine import Engine
from onprompt.results import Result
from scoring.model import Assessment, Batch, assessor
from scoring.relevance.space import Yardstick

# About half of the work without the encoder is in numpy, and the other half takes turns in Python.
_MOST_THREADS = 2

_Collect = Callable[[], list[Assessment]]


@dataclass(frozen=True)
class Workers:
    """`submit` starts on a batch, and `depth` batches may be under way at once."""

    submit: Callable[[Batch], _Collect]
    depth: int


@contextmanager
def _threads(yardstick: Yardstick) -> Iterator[Workers]:
    own, count = threading.local(), min(usable_cores(), _MOST_THREADS)

    def assess(batch: Batch) -> list[Assessment]:
        if not hasattr(own, "assess"):
            own.assess = remembering(assessor(yardstick))
        return list(own.assess(batch))

    with ThreadPoolExecutor(count) as pool:
        yield Workers(lambda batch: pool.submit(assess, batch).result, count)


@contextmanager
def open_workers(engine: Engine, scheduler: str | None) -> Iterator[Workers]:
    if scheduler is not None:
        try:
            from onprompt.cluster import connect
        except ModuleNotFoundError as error:
            raise OnpromptError(
                "--scheduler needs Dask. Run `make install EXTRAS=cluster`, or install that extra with pip."
            ) from error
        with connect(scheduler, engine.yardstick, engine.measure) as cluster:
            yield Workers(cluster.submit, cluster.depth)
    elif engine.encoder:  # It uses every core already.
        assess = remembering(engine.assess)
        yield Workers(lambda batch: lambda: assess(batch), 0)
    else:
        with _threads(engine.yardstick) as workers:
            yield workers


def scored(
    engine: Engine, work: Iterable[tuple[str, Pending]], workers: Workers
) -> Iterator[tuple[str, list[Result]]]:
    """Each batch's results, in order, with the key that came with it."""
    under_way: deque[tuple[str, Pending, _Collect]] = deque()
    for key, pending in work:
        under_way.append((key, pending, workers.submit(pending.batch) if pending.batch.texts else list))
        if len(under_way) > workers.depth:
            key, pending, collect = under_way.popleft()
            yield key, engine.conclude(pending, collect())
    for key, pending, collect in under_way:
        yield key, engine.conclude(pending, collect())

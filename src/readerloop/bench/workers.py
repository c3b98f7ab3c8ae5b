"""Where shards run: in this process, or in a pool of local ones."""

import gc
import os
import signal
from collections import deque
from collections.abc import Callable, Collection, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from multiprocessing import active_children, get_context
from typing import TypeVar

from readerloop.bench.experiment import Experiment, Shard
from readerloop.bench.shard import run_shard
from readerloop.bench.summary import Summary
from readerloop.core.errors import InputError

Job = TypeVar("Job")
MAX_WORKERS = 256
_QUEUED_PER_WORKER = 3


def default_workers() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)


def summaries(
    experiment: Experiment, shards: list[Shard], workers: int, failed: Collection[str]
) -> Iterator[tuple[Shard, Summary]]:
    """Each shard's summary, in order. Methods that the caller adds to `failed` are left out of later shards."""
    if not 1 <= workers <= MAX_WORKERS:
        raise InputError(f"--workers is {workers}", mend=f"Use a number from 1 to {MAX_WORKERS}")
    if min(workers, len(shards)) <= 1:
        for shard in shards:
            yield shard, run_shard(experiment, shard, failed)
        return
    others = active_children()
    pool = ProcessPoolExecutor(min(workers, len(shards)), get_context("spawn"), _prepare_worker)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # for the workers, whose own threads would only compete
    try:
        for shard, future in in_order(
            shards, lambda each: pool.submit(run_shard, experiment, each, set(failed)), lambda: workers
        ):
            yield shard, future.result()
    except BrokenProcessPool:
        raise InputError(
            "a worker process died, perhaps for lack of memory or because a method ended it",
            mend="Run the methods one at a time to find which, or use fewer workers",
        ) from None
    except BaseException:
        for worker in set(active_children()).difference(others):
            worker.terminate()  # or an interrupt would wait for the running shards
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def in_order(
    shards: list[Shard], submit: Callable[[Shard], Job], workers: Callable[[], int]
) -> Iterator[tuple[Shard, Job]]:
    """Each shard with its job. Only a few are submitted ahead, so that finished summaries never pile up."""
    queued: deque[tuple[Shard, Job]] = deque()
    for shard in shards:
        queued.append((shard, submit(shard)))
        while len(queued) > _QUEUED_PER_WORKER * max(1, workers()):
            yield queued.popleft()
    while queued:
        yield queued.popleft()


def _prepare_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # interrupts are left to the parent
    gc.set_threshold(50_000)  # a shard makes millions of small objects, and hardly a cycle

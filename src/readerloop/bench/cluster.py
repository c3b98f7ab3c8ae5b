"""Shards on a Dask cluster. A lost worker's shards run again, and a summary is the same wherever it was made."""

import time
from collections.abc import Collection, Iterator
from concurrent.futures import CancelledError
from typing import Any

from readerloop.bench.bundle import MethodBundle, source_digest
from readerloop.bench.experiment import Experiment, Shard
from readerloop.bench.shard import run_shard
from readerloop.bench.summary import Summary
from readerloop.bench.workers import in_order
from readerloop.core.errors import InputError, ServerError, needs_extra, shown
from readerloop.methods.loading import BUILT_INS

with needs_extra("cluster", "--scheduler"):
    from distributed import Client, KilledWorker

_CONNECT_SECONDS, _POLL_SECONDS = 10, 2
WORKERLESS_SECONDS = 60
_ON_LOOPBACK = "--host 127.0.0.1 --dashboard-address 127.0.0.1:0"
_RESUME = "If the run had --out, add --resume to take it up"


def cluster_summaries(
    experiment: Experiment, shards: list[Shard], address: str, failed: Collection[str]
) -> Iterator[tuple[Shard, Summary]]:
    """Each shard's summary, in order."""
    bundle = MethodBundle.of(experiment.methods)
    with _connected(address) as client:

        def submit(shard: Shard) -> Any:
            return client.submit(_run_shipped, experiment, shard, set(failed), bundle, source_digest(), pure=False)

        try:
            for shard, future in in_order(shards, submit, lambda: len(client.nthreads())):
                yield shard, _awaited(future, client)
        except KilledWorker:
            cause = (
                "one shard killed every worker that tried it, perhaps for lack of memory or because a method ended it"
            )
            raise InputError(cause, mend="Run it without --scheduler to find why") from None
        except (CancelledError, OSError):
            raise ServerError(f"the scheduler at {address} was lost. {_RESUME}.") from None
        except (ModuleNotFoundError, RuntimeError) as error:
            cause = f"the cluster could not run a shard: {shown(str(error))}"
            raise InputError(cause, mend="Install this readerloop on the scheduler and on every worker") from None


def _connected(address: str) -> Any:
    client: Any = Client
    try:
        return client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError):
        mend = f"Start one with `dask scheduler {_ON_LOOPBACK}`, and give its address, tcp://127.0.0.1:8786"
        raise InputError(f"no Dask scheduler answers at {shown(address)}", mend=mend) from None


def _awaited(future: Any, client: Any) -> Summary:
    last_worker = time.monotonic()
    while True:
        try:
            summary: Summary = future.result(timeout=_POLL_SECONDS)
            return summary
        except TimeoutError:
            if client.nthreads():
                last_worker = time.monotonic()
            elif time.monotonic() - last_worker > WORKERLESS_SECONDS:
                raise ServerError(f"the scheduler has no workers. Start some with `dask worker`. {_RESUME}.") from None


def _run_shipped(experiment: Experiment, shard: Shard, skip: set[str], bundle: MethodBundle, digest: str) -> Summary:
    if digest != source_digest():
        cause = "a worker has another version of readerloop, so its figures could differ"
        raise InputError(cause, mend="Install the same one everywhere, and restart the workers")
    if BUILT_INS.keys() >= set(experiment.methods):
        return run_shard(experiment, shard, skip)
    return bundle.run(experiment, shard, skip)

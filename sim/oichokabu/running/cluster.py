"""`--cluster`: a Dask scheduler's address, a Dask client, or any `concurrent.futures` executor."""

import asyncio
import logging
import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from typing import Any

from oichokabu.inputs.errors import InputError, located, shown, warn
from oichokabu.inputs.typed import whole_number
from oichokabu.montecarlo.executor import ChunkExecutor
from oichokabu.running.options import Cluster

MAX_THREADS = 1024

_CONNECT_SECONDS = 5
_RECOUNT_SECONDS = 5


class ClusterError(InputError):
    def __str__(self) -> str:
        return f"cluster: {super().__str__()}"


def executor_for(threads: int | str | None, cluster: Cluster | None) -> ChunkExecutor:
    """A cluster that cannot be reached is refused now, before anything slow is done."""
    count = thread_count(threads)
    if cluster is None:
        return ChunkExecutor(count)
    with _connected(cluster, count) as (_, width):
        if not width():
            warn("the cluster has no workers yet. Dealing waits for one.")
    return ChunkExecutor(count, partial(_connected, cluster, count))


@contextmanager
def _connected(cluster: Cluster, threads: int) -> Iterator[tuple[Executor, Callable[[], int]]]:
    if isinstance(cluster, str):
        with _client(cluster.strip()) as client, _connected(client, threads) as connected:
            yield connected
        return
    if not isinstance(cluster, Executor) and not hasattr(cluster, "get_executor"):
        raise ClusterError(f"{shown(cluster)} is no address, Dask client or executor.")
    try:
        if isinstance(cluster, Executor):
            yield cluster, lambda: threads
        else:
            # Workers come and go, so they are counted again now and then.
            count = lru_cache(1)(lambda _period: sum(cluster.nthreads().values()))
            executor = cluster.get_executor(pure=False)
            yield executor, lambda: count(time.monotonic() // _RECOUNT_SECONDS)
    except InputError as error:
        raise ClusterError(str(error)) from None
    except Exception as error:
        cut_off = isinstance(error, CancelledError | OSError)
        if not isinstance(cluster, Executor) and (cut_off or cluster.status != "running"):
            raise ClusterError("the scheduler has gone, or the client is closed.") from error
        raise ClusterError(
            f"the work failed there ({type(error).__name__}: {error}). Check that the scheduler "
            "and every worker have this release of oichokabu."
        ) from error


@contextmanager
def _client(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise ClusterError("this needs Dask. Run: pip install 'oichokabu[cluster]'") from None
    with ExitStack() as own:
        # Dask logs tracebacks about a lost scheduler, which our one message explains.
        log = logging.getLogger("distributed.client")
        own.callback(log.setLevel, log.level)
        log.setLevel(logging.CRITICAL)
        try:
            with ThreadPoolExecutor(1) as aside:  # a notebook's own thread runs a loop already
                aside.submit(asyncio.run, _greet(address)).result()
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError):
            raise ClusterError(
                f"no Dask scheduler answers at {shown(address)}. Start one with `dask scheduler`, "
                "and give the address that it prints, as in tcp://10.0.0.5:8786."
            ) from None
        yield own.enter_context(client)


async def _greet(address: str) -> None:
    """A client's own timeout ends once the port opens, though nothing may ever answer there."""
    from distributed import Security, rpc

    async with rpc(address, connection_args=Security().get_connection_args("client")) as scheduler:
        await asyncio.wait_for(scheduler.identity(), _CONNECT_SECONDS)


def thread_count(threads: int | str | None) -> int:
    if threads is not None:
        with located("threads"):
            return whole_number(threads, 1, MAX_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

"""`--cluster`: a Dask scheduler's address, a Dask client, or any `concurrent.futures` executor."""

import asyncio
import logging
import pickle
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from typing import Any

from oichokabu.execution.executor import ChunkExecutor
from oichokabu.inputs.errors import InputError, shown, warn
from oichokabu.inputs.messages import say
from oichokabu.table.options import Cluster
from oichokabu.table.threads import thread_count

_CONNECT_SECONDS = 5
_RECOUNT_SECONDS = 1
_SILENCE_SECONDS = 10
_CLOSE_SECONDS = 1
_CLIENT_LOGS = ("distributed.client", "distributed.batched", "tornado.application", "asyncio")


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
        raise ClusterError(
            say("{cluster} is no address, Dask client or executor.", cluster=shown(cluster))
        )
    try:
        if isinstance(cluster, Executor):
            yield cluster, lambda: threads
        else:
            with _watched(cluster) as width:
                yield cluster.get_executor(pure=False), width
    except InputError as error:
        raise ClusterError(str(error)) from None
    except Exception as error:
        raise ClusterError(_what_happened(error, cluster)) from error


def _what_happened(error: Exception, cluster: Any) -> str:
    if type(error).__name__ in ("KilledWorker", "BrokenProcessPool"):
        return say(
            "worker after worker died on the same task. Look in their logs: they may have run out "
            "of memory, or been stopped."
        )
    if not isinstance(cluster, Executor):
        if isinstance(error, TimeoutError) and cluster.status == "running":
            return say(
                "the scheduler has not answered for {silence_seconds} seconds.",
                silence_seconds=_SILENCE_SECONDS,
            )
        if isinstance(error, CancelledError | OSError) or cluster.status != "running":
            return say("the scheduler has gone, or the client is closed.")
    unreadable = isinstance(error, ImportError | AttributeError | pickle.UnpicklingError)
    advice = say(" Check that the scheduler and every worker have this release of oichokabu.")
    return say(
        "the work failed there ({name}: {error}).{advice}",
        name=type(error).__name__,
        error=error,
        advice=advice * unreadable,
    )


@contextmanager
def _watched(client: Any) -> Iterator[Callable[[], int]]:
    """Gives the workers' threads as last counted, or raises what kept them from being counted.

    A thread of its own asks, because a frozen scheduler holds up whoever does.
    """
    done, latest = threading.Event(), [_thread_total(client)]

    def watch() -> None:
        while not done.wait(_RECOUNT_SECONDS) and isinstance(latest[0], int):
            latest[0] = _thread_total(client)

    def width() -> int:
        if isinstance(total := latest[0], Exception):
            raise total
        return total

    threading.Thread(target=watch, daemon=True).start()
    try:
        width()
        yield width
    finally:
        done.set()


def _thread_total(client: Any) -> int | Exception:
    try:
        return int(sum(client.nthreads(callback_timeout=_SILENCE_SECONDS).values()))
    except Exception as error:
        return error


@contextmanager
def _client(address: str) -> Iterator[Any]:
    try:
        from distributed import Client
    except ImportError:
        raise ClusterError(
            say("this needs Dask. In the clone, run: pip install '.[cluster]'")
        ) from None
    own = ExitStack()
    try:
        # Dask logs tracebacks about a lost scheduler, which our one message explains.
        for log in map(logging.getLogger, _CLIENT_LOGS):
            own.callback(log.setLevel, log.level)
            log.setLevel(logging.CRITICAL)
        own.enter_context(suppress(Exception))
        try:
            with ThreadPoolExecutor(1) as aside:  # a notebook's own thread runs a loop already
                aside.submit(asyncio.run, _greet(address)).result()
            client = Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except InputError:
            raise
        except Exception as error:
            raise ClusterError(
                say(
                    "no Dask scheduler answers at {address}. Start one with `dask scheduler`, and "
                    "give the address that it prints, as in tcp://10.0.0.5:8786.",
                    address=shown(address),
                )
            ) from error
        yield own.enter_context(client)
    finally:
        # Saying goodbye to a frozen scheduler takes long, and nobody need wait for it.
        (closing := threading.Thread(target=own.close, daemon=True)).start()
        closing.join(_CLOSE_SECONDS)


async def _greet(address: str) -> None:
    """A client's own timeout ends once the port opens, though nothing may ever answer there."""
    from distributed import Security, rpc

    security = Security().get_connection_args("client")
    if address.startswith(("tls:", "wss:")) and security["ssl_context"] is None:
        raise ClusterError(
            say(
                "{address} needs certificates. Name them in Dask's configuration, under "
                "distributed.comm.tls, or in Python pass a Client that has them.",
                address=shown(address),
            )
        )
    async with rpc(address, connection_args=security) as scheduler:
        await asyncio.wait_for(scheduler.identity(), _CONNECT_SECONDS)

"""`--cluster`: a Dask scheduler's address, a Dask client, or any `concurrent.futures` executor."""

import time
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, Executor
from contextlib import ExitStack, contextmanager
from functools import lru_cache, partial
from typing import Any

from oichokabu.inputs.errors import InputError, located, shown
from oichokabu.montecarlo.crew import Crew
from oichokabu.studies.options import thread_count

Cluster = str | Executor | Any

_CONNECT_SECONDS = 5
_RECOUNT_SECONDS = 5


def crew_for(threads: int | str | None, cluster: Cluster | None) -> Crew:
    """A cluster that cannot be reached is refused now, before anything slow is done."""
    count = thread_count(threads)
    if cluster is None:
        return Crew(count)
    with _connected(cluster, count) as (_, width):
        if not width():
            warnings.warn("the cluster has no workers yet. Dealing waits for one.", stacklevel=3)
    return Crew(count, partial(_connected, cluster, count))


@contextmanager
def _connected(cluster: Cluster, threads: int) -> Iterator[tuple[Executor, Callable[[], int]]]:
    with located("cluster"), ExitStack() as own:
        if isinstance(cluster, str):
            cluster = own.enter_context(_client(cluster))
        if not isinstance(cluster, Executor) and not hasattr(cluster, "get_executor"):
            raise InputError(f"{shown(cluster)} is no address, Dask client or executor.")
        try:
            if isinstance(cluster, Executor):
                yield cluster, lambda: threads
            else:
                # Workers come and go, so they are counted again now and then.
                count = lru_cache(1)(lambda _period: sum(cluster.nthreads().values()))
                yield (
                    cluster.get_executor(pure=False),
                    lambda: count(time.monotonic() // _RECOUNT_SECONDS),
                )
        except InputError:
            raise
        except (Exception, CancelledError) as error:
            raise InputError(
                f"the work failed there ({type(error).__name__}: {error}). Check that it is up, "
                "with this release of oichokabu on the scheduler and on every worker."
            ) from error


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError("this needs Dask. Run: pip install 'oichokabu[cluster]'") from None
    try:
        return Client(address.strip(), timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TimeoutError):
        raise InputError(
            f"no Dask scheduler answers at {shown(address)}. Start one with `dask scheduler`, and "
            "give the address that it prints, as in tcp://10.0.0.5:8786."
        ) from None

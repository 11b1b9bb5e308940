import importlib
import os
import signal
import socket
import subprocess
import sys
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from itertools import islice
from types import SimpleNamespace

import cloudpickle
import numpy as np
import pandas as pd
import pytest
from distributed import Client, KilledWorker, LocalCluster

import oichokabu as ok
from helpers import GOKE_FLAGS, STAND_ON_6, program, seating
from oichokabu.engine.chunks import chunks
from oichokabu.engine.runner import Runner
from oichokabu.engine.tally import Tally
from oichokabu.execution import executor, sending
from oichokabu.execution.cluster import executor_for
from oichokabu.table import threads


def same_tallies(run, other):
    first, second = run._tally, other._tally
    arrays = ([*each.parts.values(), each.batch_rounds] for each in (first, second))
    same_sums = (first.sums, first.round_sums) == (second.sums, second.round_sums)
    return same_sums and all(map(np.array_equal, *arrays))


@pytest.mark.slow
def test_a_real_cluster_loses_and_repeats_nothing_when_a_worker_dies(monkeypatch):
    options = {"rounds": 30_000_001, "bet": "all", "seed": 1} | STAND_ON_6
    alone, add, killed = ok.simulate(**options), Tally.add, []
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        Client(cluster) as client,
    ):
        workers = client.run(os.getpid)

        def add_then_kill(tally, counted):
            add(tally, counted)
            busy = (
                []
                if killed or tally.rounds < 10**7
                else [k for k, tasks in client.processing().items() if tasks]
            )
            if busy:
                killed.append(busy[0])
                os.kill(workers[busy[0]], signal.SIGKILL)

        monkeypatch.setattr(Tally, "add", add_then_kill)
        assert same_tallies(ok.simulate(cluster=cluster.scheduler_address, **options), alone)
        assert killed[0] not in client.nthreads()
        short = options | {"rounds": 1000}
        assert same_tallies(ok.simulate(cluster=client, **short), ok.simulate(**short))


@pytest.mark.parametrize(
    ("study", "options", "table"),
    [
        (ok.match, {"matches": 2e5}, "seats"),
        (ok.risk, {"trials": 5000, "rounds": 50}, "fan"),
        (
            ok.compare,
            {"rounds": 1e6, "draw_from": ["top", "bottom"], "shuffle": "cut"},
            "differences",
        ),
    ],
)
def test_any_executor_gives_the_same_results(study, options, table):
    with ThreadPoolExecutor(2) as pool:
        found = study(cluster=pool, seed=1, **options | STAND_ON_6)
    pd.testing.assert_frame_equal(
        getattr(found, table),
        getattr(study(seed=1, **options | STAND_ON_6), table),
        check_exact=True,
    )


@pytest.mark.slow
def test_precision_and_packed_stretches_stop_at_the_same_round(monkeypatch):
    monkeypatch.setattr("oichokabu.engine.chunks.LARGEST_CHUNK", 256)  # for long stretches
    options = {"precision": 0.002, "bet": "column:1,2", "seed": 1} | STAND_ON_6
    with ThreadPoolExecutor(2) as pool:
        assert same_tallies(ok.simulate(cluster=pool, **options), ok.simulate(**options))


class Counting(Executor):
    """It answers at once, with no work done."""

    def __init__(self):
        self.tasks = []

    def submit(self, _work, task):
        self.tasks.append(task)
        answer = Future()
        answer.set_result([])
        return answer


def test_tasks_in_flight_stay_bounded():
    executor = Counting()
    dealt = executor_for(4, executor).deal(Runner(seating(), 1).job, chunks(10**13))
    for taken, _ in enumerate(islice(dealt, 1000)):
        assert len(executor.tasks) - taken <= 2 * 4 + 2
    assert max(map(len, executor.tasks)) == 256


def test_a_worker_with_another_release_is_refused():
    with pytest.raises(ok.InputError, match="another release"):
        executor._deal_stretch("0" * 12, (b"", None), [])


def test_a_worker_on_another_python_refuses_code_unread_and_takes_tables():
    class OtherPython(ThreadPoolExecutor):
        def submit(self, work, task):
            with pytest.MonkeyPatch.context() as patch:
                patch.setattr(sending, "_python", lambda: "3.99")
                wait([answer := super().submit(work, task)])
            return answer

    table, ours = {"rounds": 1000, "seed": 1} | STAND_ON_6, sending._python()
    with OtherPython(1) as pool:
        assert same_tallies(ok.simulate(cluster=pool, **table), ok.simulate(**table))
        with pytest.raises(
            ok.InputError, match=f"cluster: a worker runs Python 3.99.*Python {ours}"
        ):
            ok.simulate(cluster=pool, **table | {"player": ok.vectorized(lambda t: t.seen[:, 0])})


def test_a_neighbour_that_is_imported_already_goes_with_the_policy(write, monkeypatch, tmp_path):
    write("own/bounds.py", "def low():\n    return 5\n")
    write("own/careful.py", "import bounds\n\ndef draws(total):\n    return total < bounds.low()\n")
    monkeypatch.syspath_prepend(tmp_path / "own")
    parcel = sending.Parcel.of(importlib.import_module("careful").draws)
    assert not cloudpickle.list_registry_pickle_by_value()
    for name in ("bounds", "careful"):
        del sys.modules[name]
    monkeypatch.undo()
    assert [parcel.opened()(total) for total in (4, 5)] == [True, False]


def test_a_package_that_a_worker_lacks_is_named(monkeypatch):
    parcel = sending.Parcel.of(pd.NA)
    monkeypatch.setitem(sys.modules, "pandas", None)
    monkeypatch.setitem(sys.modules, "pandas._libs.missing", None)
    with pytest.raises(ok.InputError, match="a worker lacks the module pandas"):
        parcel.opened()


def test_with_compiling_switched_off_dealing_says_so():
    with program("simulate", *GOKE_FLAGS, env=os.environ | {"NUMBA_DISABLE_JIT": "1"}) as run:
        said = run.communicate()[1]
    assert run.returncode == 2
    assert said.startswith("error: NUMBA_DISABLE_JIT is set")


@pytest.mark.parametrize("port_is_open", [False, True])
def test_an_unreachable_scheduler_is_explained(monkeypatch, port_is_open):
    monkeypatch.setattr("oichokabu.execution.cluster._CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        if port_is_open:
            deaf.listen()
        with pytest.raises(ok.InputError, match="cluster: no Dask scheduler answers at"):
            ok.simulate(cluster=f"tcp://127.0.0.1:{deaf.getsockname()[1]}")


def test_a_scheduler_that_goes_away_is_explained(monkeypatch):
    monkeypatch.setattr("oichokabu.execution.cluster._RECOUNT_SECONDS", 0.1)
    local = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": None}
    with LocalCluster(n_workers=0, **local) as cluster, Client(cluster, timeout=1) as client:
        with pytest.warns(UserWarning, match="no workers yet"):
            remote = executor_for(1, client)

        def chunks_then_no_scheduler():
            yield from chunks(64)
            cluster.close()

        with pytest.raises(ok.InputError, match="cluster: the scheduler has gone"):
            list(remote.deal(Runner(seating(), 1).job, chunks_then_no_scheduler()))
    with pytest.raises(ok.InputError, match="the client is closed"):
        ok.simulate(cluster=client)


def test_a_failing_cluster_leaves_a_checkpoint_to_go_on_from(tmp_path):
    class Failing(ThreadPoolExecutor):
        def submit(self, work, task):
            if task[0].number == 50:
                raise RuntimeError("lost")
            return super().submit(work, task)

    options = {"rounds": 1e5, "seed": 1} | STAND_ON_6
    with Failing(1) as pool, pytest.raises(ok.InputError, match=r"lost.*goes on from the 4,928"):
        ok.simulate(cluster=pool, threads=1, checkpoint=tmp_path / "run.npz", **options)
    resumed = ok.simulate(checkpoint=tmp_path / "run.npz", **options)
    assert same_tallies(resumed, ok.simulate(**options))


@pytest.mark.slow
def test_a_frozen_scheduler_is_given_up_on(monkeypatch):
    monkeypatch.setattr("oichokabu.execution.cluster._SILENCE_SECONDS", 0.5)
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    where = f"--host 127.0.0.1 --port {port} --dashboard-address 127.0.0.1:0 --no-dashboard"
    command = [sys.executable, "-m", "dask", "scheduler", *where.split()]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as scheduler:
        try:
            assert any("Scheduler at" in line for line in scheduler.stderr)
            with pytest.warns(UserWarning, match="no workers yet"):
                remote = executor_for(1, f"tcp://127.0.0.1:{port}")

            def chunks_then_freeze():
                yield from chunks(64)
                scheduler.send_signal(signal.SIGSTOP)

            with pytest.raises(ok.InputError, match="the scheduler has not answered"):
                list(remote.deal(Runner(seating(), 1).job, chunks_then_freeze()))
        finally:
            scheduler.kill()


def test_workers_that_keep_dying_are_not_blamed_on_the_release():
    class Deadly(Executor):
        def submit(self, *_):
            answer = Future()
            answer.set_exception(KilledWorker("deal", SimpleNamespace(address="there"), 3))
            return answer

    with pytest.raises(ok.InputError, match="worker after worker died") as failure:
        ok.simulate(cluster=Deadly(), **STAND_ON_6)
    assert "release" not in str(failure.value)


def test_tls_without_certificates_is_explained():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ok.InputError, match="needs certificates"):
            ok.simulate(cluster=f"tls://127.0.0.1:{deaf.getsockname()[1]}")


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (["150000 100000\n"], 2),
        (["max 100000\n"], 64),
        (["-1\n", "100000\n"], 64),
        (["50000\n", "100000\n"], 1),
        (["9900000 100000"], 64),
    ],
)
def test_the_default_threads_keep_within_a_containers_quota(write, monkeypatch, files, expected):
    names = [write(f"quota{at}", each) for at, each in enumerate(files)]
    monkeypatch.setattr(threads, "_QUOTA_FILES", [["absent"], names])
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: range(64), raising=False)
    assert (threads.thread_count(None), threads.thread_count(7)) == (expected, 7)

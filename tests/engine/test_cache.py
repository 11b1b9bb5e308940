"""Faults of the compile cache, met with a kernel small enough to compile in a moment."""

import runpy
import subprocess
import sys
import time
from types import SimpleNamespace

import numba
import pytest

from helpers import full_disk
from oichokabu.engine.job import Job
from oichokabu.execution.executor import ChunkExecutor
from oichokabu.execution.sampler import Sampler
from oichokabu.output.progress import Bars
from oichokabu.output.text import Text

SOURCE = """
from oichokabu.engine.compile.jit import kernel

@kernel
def triple(number):
    return 3 * number
"""


@pytest.fixture
def new_kernel(tmp_path, monkeypatch):
    """Each call gives the kernel as a new run would meet it."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    (tmp_path / "small.py").write_text(SOURCE)
    return lambda: runpy.run_path(str(tmp_path / "small.py"), run_name="__main__")["triple"]


def came_from_disk(kernel):
    assert kernel(14) == 42
    return bool(kernel.__wrapped__.stats.cache_hits)


def zero_the_machine_code(data):
    start = data.index(b"\x7fELF" if b"\x7fELF" in data else b"triple") + 64
    return data[:start] + bytes(200) + data[start + 200 :]


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("*.nbc", lambda data: b""),
        ("*.nbc", lambda data: data[:-99]),
        ("*.nbc", zero_the_machine_code),
        ("*.nbi", lambda data: b""),
        ("*.nbi", lambda data: data[:-9]),
    ],
)
def test_a_damaged_file_is_compiled_again_and_mended(tmp_path, new_kernel, pattern, damage):
    assert not came_from_disk(new_kernel())
    (file,) = tmp_path.rglob(pattern)
    file.write_bytes(damage(file.read_bytes()))
    assert not came_from_disk(new_kernel())
    assert came_from_disk(new_kernel())


def test_with_a_full_disk_it_runs_uncached(tmp_path, new_kernel):
    with full_disk(100):
        assert not came_from_disk(new_kernel())
    assert not list(tmp_path.rglob("*.nbc"))


def test_a_compile_is_announced_and_a_load_from_disk_is_not(new_kernel, capsys):
    def slow_load():
        new_kernel()(1)
        time.sleep(0.5)

    sampler = Sampler(1, ChunkExecutor(1), Bars(Text("en"), shown=True))
    for times in (1, 0):
        sampler.warm_up(Job("match", lambda: SimpleNamespace(load=slow_load)))
        assert capsys.readouterr().err.count("Compiling the code for matches.") == times


@pytest.mark.slow
def test_a_kernel_from_the_cache_loads_none_of_what_compiling_needs():
    deal = "import sys, oichokabu as ok; ok.simulate(rounds=9, player='goke', dealer='goke')"
    check = "; sys.exit('scipy.linalg' in sys.modules)"
    subprocess.run([sys.executable, "-c", deal], check=True)
    subprocess.run([sys.executable, "-c", deal + check], check=True)

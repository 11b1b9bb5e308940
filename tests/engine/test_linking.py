"""Parts that are compiled apart, when a run first reaches them."""

import importlib
import sys

import numba
import numpy as np
import pytest

from oichokabu.engine.compile.keys import TUNED

pytestmark = pytest.mark.skipif(not TUNED, reason="on an untried numba every part is compiled in")

SOURCE = """
from oichokabu.engine.compile.jit import apart, kernel

@apart
def double(row):
    row[0] *= 2

@apart
def broken(row):
    row[0] = "no number"

@kernel
def first(row, doubles, breaks):
    if doubles:
        double(row)
    if breaks:
        broken(row)
    row[0] += 1

@kernel
def second(row):
    double(row)
"""


@pytest.fixture
def new_run(tmp_path, monkeypatch):
    monkeypatch.setattr(numba.config, "CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.syspath_prepend(tmp_path)
    (tmp_path / "parted.py").write_text(SOURCE)

    def imported():
        sys.modules.pop("parted", None)
        return importlib.import_module("parted")

    yield imported
    sys.modules.pop("parted", None)


def test_a_part_is_compiled_only_when_reached_and_once_for_all_callers(new_run):
    run, row = new_run(), np.array([3])
    run.first(row, False, False)
    assert (row[0], len(run.double.part.overloads)) == (4, 0)
    run.first(row, True, False)
    run.second(row)
    assert (row[0], len(run.double.part.overloads)) == (18, 1)


def test_a_damaged_part_is_compiled_again_under_a_sound_kernel(new_run, tmp_path):
    def came_from_disk():
        run, row = new_run(), np.array([3])
        run.second(row)
        assert row[0] == 6
        return [bool(each.stats.cache_hits) for each in (run.second.__wrapped__, run.double.part)]

    assert came_from_disk() == [False, False]
    (file,) = tmp_path.rglob("*double*.nbc")
    file.write_bytes(file.read_bytes()[:-50])
    assert came_from_disk() == [True, False]
    assert came_from_disk() == [True, True]


def test_a_failure_to_compile_a_part_stops_its_kernel(new_run):
    row = np.array([3])
    with pytest.raises(numba.TypingError):
        new_run().first(row, False, True)
    assert row[0] == 3


def test_code_that_was_saved_for_other_types_is_not_taken(new_run, tmp_path):
    """Two runs that compile at once can give their files the same name."""
    run = new_run()
    run.second(np.array([3]))
    run.second(np.array([0.25]))
    wholes, floats = sorted(tmp_path.rglob("*double*.nbc"))
    wholes.write_bytes(floats.read_bytes())
    new_run().second(row := np.array([3]))
    assert row[0] == 6

"""The loops over lanes that are written in LLVM's own terms, against numpy."""

import os
import subprocess
import sys

import numpy as np
import pytest

from oichokabu.engine import lanes
from oichokabu.engine.compile.jit import kernel
from oichokabu.engine.compile.keys import FEATURES


@kernel
def look_up(out, table, index):
    lanes.look_up(out, table, index)


@kernel
def next_marked(marks, lane):
    return lanes.next_marked(marks, lane)


@pytest.mark.parametrize("kind", [np.uint8, np.uint16, np.uint32])
def test_a_table_of_any_length_is_looked_up(kind):
    random, out = np.random.default_rng(1), np.zeros(lanes.LANES, np.uint8)
    for size in (1, 15, 16, 17, 100, 127, 128, 129, 256, 257, 1100, 2047, 2048, 2049):
        table = random.integers(256, size=size, dtype=np.uint8)
        index = random.permutation(lanes.LANES) % min(size, np.iinfo(kind).max + 1)
        look_up(out, table, index.astype(kind))
        assert np.array_equal(out, table[index]), size


def test_the_next_marked_lane_is_found_from_every_lane():
    marks, marked = np.zeros(lanes.LANES, np.uint8), [0, 1, 63, 64, 700, 2000]
    marks[marked] = 1, 255, 2, 1, 128, 1
    wanted = np.take([*marked, lanes.LANES], np.searchsorted(marked, range(lanes.LANES + 1)))
    assert [next_marked(marks, lane) for lane in range(lanes.LANES + 1)] == wanted.tolist()


@pytest.mark.slow
@pytest.mark.skipif("+avx512vbmi" not in FEATURES, reason="no narrower vectors are left to try")
def test_the_same_with_avx2_alone():
    older = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": "+avx2"}
    command = [sys.executable, "-m", "pytest", "-q", "-n0", "-p", "no:cacheprovider", __file__]
    subprocess.run(command, env=os.environ | older, check=True)

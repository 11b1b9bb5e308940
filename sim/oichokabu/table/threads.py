"""How many threads deal."""

import math
import os
from contextlib import suppress
from pathlib import Path

from oichokabu.inputs.errors import located
from oichokabu.inputs.typed import whole_number

MAX_THREADS = 1024


# A container's allowance of processor time, and the period that it is for: cgroup 2, then 1.
_QUOTA_FILES = (
    ("/sys/fs/cgroup/cpu.max",),
    ("/sys/fs/cgroup/cpu/cpu.cfs_quota_us", "/sys/fs/cgroup/cpu/cpu.cfs_period_us"),
)


def thread_count(threads: int | str | None) -> int:
    if threads is not None:
        with located("threads"):
            return whole_number(threads, 1, MAX_THREADS)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, _cores_allowed())


def _cores_allowed() -> int:
    """A container sees all its host's cores, however few it may keep busy."""
    for files in _QUOTA_FILES:
        with suppress(OSError, ValueError):  # no such file; or "max", for no limit
            quota, period = map(int, " ".join(Path(each).read_text() for each in files).split())
            if quota > 0:
                return math.ceil(quota / period)
    return MAX_THREADS

"""Running a command, and measuring its time and memory."""

import os
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

OICHOKABU = [sys.executable, "-m", "oichokabu"]
POLICIES = Path(__file__).with_name("policies.py")


class Finished(NamedTuple):
    output: str
    seconds: float
    megabytes: float  # the peak of its largest process
    with_helpers: float  # of all its processes together, if that was watched


def finish(command: list[str], *, watched: bool = False, **environment: str) -> Finished:
    started, ended, sizes = time.perf_counter(), threading.Event(), [0.0]

    def watch() -> None:
        while watched and not ended.wait(0.25):
            sizes.append(megabytes_in_all(process.pid))

    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, env=os.environ | environment
    ) as process:
        threading.Thread(target=watch).start()
        output = process.stdout.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
        ended.set()
    if status:
        raise SystemExit(f"failed: {' '.join(command)}")
    peak_bytes = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Finished(output, time.perf_counter() - started, peak_bytes / 1e6, max(sizes))


def megabytes_in_all(pid: int) -> float:
    """Of a process and its children, on Linux. Pages that they share count once."""
    with suppress(OSError, IndexError):  # it has ended
        folder = Path(f"/proc/{pid}")
        own = int((folder / "smaps_rollup").read_text().split("Pss:")[1].split()[0]) * 1024 / 1e6
        children = " ".join(each.read_text() for each in folder.glob("task/*/children")).split()
        return own + sum(megabytes_in_all(int(each)) for each in children)
    return 0.0

"""A second Python process, for work that Python's lock would keep from a second core."""

import os
import subprocess
import sys
from contextlib import suppress


def start_helper(module: str) -> "subprocess.Popen[bytes]":
    """`multiprocessing` would run the user's script again, or fork a process that has threads.

    The helper finds the same packages. Ctrl-C does not reach it, so its owner must end it.
    """
    own = {"PYTHONPATH": os.pathsep.join(map(str, sys.path)), "OPENBLAS_NUM_THREADS": "1"}
    return subprocess.Popen(
        [sys.executable, "-P", "-m", module],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        env=os.environ | own,
        start_new_session=True,
    )


def end_helper(helper: "subprocess.Popen[bytes]") -> None:
    helper.kill()
    helper.wait()
    for pipe in (helper.stdin, helper.stdout):
        assert pipe
        with suppress(OSError):  # it may have left a figure unread
            pipe.close()

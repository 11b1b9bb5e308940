"""A report is many studies in one process, and what each one frees would add up."""

import ctypes
import gc
import sys


def give_back_memory() -> None:
    """Figures refer to themselves, and glibc keeps what a thread frees for that thread alone."""
    gc.collect()
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

"""A report is many studies in one process, and what each one frees would add up."""

import ctypes
import sys


def give_back_memory() -> None:
    """glibc keeps freed memory for the thread that had it, unless it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)

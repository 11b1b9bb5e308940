"""The program: one command for each folder of `commands/`."""

import atexit
import errno
import gc
import os
import sys
import warnings
from importlib import import_module
from io import TextIOWrapper
from pkgutil import iter_modules
from typing import Annotated

from typer import Exit, Option, Typer

from oichokabu import commands
from oichokabu.cli.flags import add_command
from oichokabu.cli.help import Program
from oichokabu.cli.session import end_on_second_interrupt, fail, warn_once
from oichokabu.inputs.errors import system_fault
from oichokabu.inputs.memory import share_freed_memory
from oichokabu.inputs.messages import say

app = Typer(
    help="Simulate the Japanese card game Oicho-Kabu (おいちょかぶ).",
    epilog="Start with `oichokabu report`. `oichokabu COMMAND --help` lists a command's options.",
    cls=Program,
    no_args_is_help=True,
    add_completion=False,
    context_settings={"help_option_names": ["-h", "--help"]},
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"oichokabu {version('oichokabu')}")
        raise Exit


@app.callback()
def _common(
    version: Annotated[
        bool, Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    pass


for _folder in iter_modules(commands.__path__):
    add_command(app, _folder.name, import_module(f"{commands.__name__}.{_folder.name}").COMMAND)


def main() -> None:
    # Importing numba and pandas makes many lasting objects. Searching them for garbage, then and
    # at exit, would take a quarter of a short run. Left so high, it would add to a long one's peak.
    gc.set_threshold(500_000)
    gc.callbacks.append(lambda *_: gc.set_threshold(10_000))
    atexit.register(gc.freeze)
    share_freed_memory()
    # The matrices here are small, and idle BLAS threads would spin on the cores that deal.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    warnings.showwarning = lambda message, *_, **__: warn_once(str(message))
    end_on_second_interrupt()
    try:
        try:
            app(prog_name="oichokabu")
        finally:
            sys.stdout.flush()
    except OSError as error:
        # Files have messages of their own, so this can only be standard output.
        if error.errno not in (errno.ENOSPC, errno.EFBIG, errno.EDQUOT):
            raise
        # Or Python would try the same write again as it exits, and complain.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        fail(
            say(
                "cannot print the results ({strerror}). Send them somewhere else.",
                strerror=system_fault(error),
            )
        )

"""What happens around every command: errors, Ctrl-C and results."""

import json
import os
import signal
import sys
import time
from collections.abc import Mapping
from contextlib import redirect_stdout, suppress
from functools import cache
from typing import Any, NoReturn

from oichokabu.inputs.errors import InputError
from oichokabu.inputs.messages import say
from oichokabu.output.text import Text
from oichokabu.table.options import Command, Options

BAD_INPUT = 2
INTERRUPTED = 130

# `timeout` sends its signal twice at once, which is one request to stop.
_ECHO_SECONDS = 0.05
_SHOW_CURSOR = b"\x1b[?25h\n"  # a progress bar hides it


def run(command: Command, arguments: Mapping[str, Any], as_json: bool) -> None:
    text = Text("en")
    try:
        text = Text(arguments.get("lang", Options.lang))
        # What users' own functions print is no result.
        with redirect_stdout(sys.stdout if command.asks and not as_json else sys.stderr):
            result = command.function(**arguments)
    except InputError as error:
        if error.result is not None:
            _show(error.result, as_json)
        fail(str(error))
    except KeyboardInterrupt as interruption:
        if (so_far := getattr(interruption, "run", None)) is not None:
            _show(so_far, as_json)
        _stop(*getattr(interruption, "__notes__", [text("stopped")]))
    _show(result, as_json)
    for name, flag in command.flags.items():
        if flag.wrote and name in arguments:
            print(text(flag.wrote, path=arguments[name]), file=sys.stderr)


def fail(message: str) -> NoReturn:
    print(say("error: {message}", message=message), file=sys.stderr)
    raise SystemExit(BAD_INPUT)


def _show(result: Any, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result.to_dict(), ensure_ascii=False, allow_nan=False))
    else:
        result._print()
    sys.stdout.flush()


def _stop(*notes: str) -> NoReturn:
    print(*notes, file=sys.stderr, flush=True)
    # An ordinary exit would wait for threads that are still dealing or compiling.
    os._exit(INTERRUPTED)


def end_on_second_interrupt() -> None:
    """The first Ctrl-C stops cleanly. The second ends the program, whatever it is waiting for."""
    pressed: list[float] = []

    def on_interrupt(*_: object) -> None:
        pressed.append(time.monotonic())
        if len(pressed) == 1:
            raise KeyboardInterrupt
        if pressed[-1] - pressed[0] > _ECHO_SECONDS:
            with suppress(OSError):
                os.write(2, _SHOW_CURSOR * os.isatty(2))
            os._exit(INTERRUPTED)

    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, on_interrupt)


@cache
def warn_once(message: str) -> None:
    print(say("warning: {message}", message=message), file=sys.stderr)

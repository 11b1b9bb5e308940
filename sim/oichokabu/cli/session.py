"""What happens around every command: errors, Ctrl-C and results."""

import json
import os
import sys
from collections.abc import Mapping
from contextlib import redirect_stdout
from typing import Any, NoReturn

from typer import Exit

from oichokabu.inputs.errors import InputError
from oichokabu.output.text import Text
from oichokabu.running.options import Command

BAD_INPUT = 2
INTERRUPTED = 130


def run(command: Command, arguments: Mapping[str, Any], as_json: bool) -> None:
    text = Text("en")
    try:
        text = Text(arguments["lang"])
        with redirect_stdout(sys.stderr):  # what users' own functions print is no result
            result = command.function(**arguments)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise Exit(BAD_INPUT) from None
    except KeyboardInterrupt as interruption:
        if (so_far := getattr(interruption, "run", None)) is not None:
            _show(so_far, as_json)
        _stop(*getattr(interruption, "__notes__", [text("stopped")]))
    _show(result, as_json)
    for name, flag in command.flags.items():
        if flag.wrote and name in arguments:
            print(text(flag.wrote, path=arguments[name]), file=sys.stderr)


def _show(result: Any, as_json: bool) -> None:
    if as_json:
        print(json.dumps(result.to_dict(), ensure_ascii=False, allow_nan=False))
    else:
        result._print()


def _stop(*notes: str) -> NoReturn:
    sys.stdout.flush()
    print(*notes, file=sys.stderr, flush=True)
    # An ordinary exit would wait for threads that are still dealing or compiling.
    os._exit(INTERRUPTED)

"""What every command does around its study: options in; errors, Ctrl-C and results out."""

import json
import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from typing import Any, NoReturn

from typer import Context, Exit
from typer.core import TyperCommand

from oichokabu.inputs.errors import InputError
from oichokabu.output.text import Text

BAD_INPUT = 2
INTERRUPTED = 130


class OnceEach(TyperCommand):
    """Refuses an option that is given twice, where click would quietly keep the last."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        given = Counter(self.make_parser(ctx).parse_args(list(args))[2])
        for option, times in given.items():
            if times > 1 and not option.multiple:
                print(
                    f"error: {option.opts[0]} is given {times} times. Give it once.",
                    file=sys.stderr,
                )
                raise Exit(BAD_INPUT)
        return super().parse_args(ctx, args)


def run_study(context: Context, study: Callable[..., Any]) -> None:
    with running(context.params["lang"]) as text:
        result = study(**arguments(context), progress=True)
    show_result(context, result, text)
    say_where(context, text)


def show_result(context: Context, result: Any, text: Text) -> None:
    from oichokabu.output.document import print_blocks

    if context.params["as_json"]:
        print_json(result.to_dict())
    elif hasattr(result, "_blocks"):
        print_blocks(result._blocks(text))
    else:
        print(result)


def say_where(context: Context, text: Text) -> None:
    for option in ("log", "out"):
        if (path := context.params.get(option)) is not None:
            print(text(f"wrote_{option}", path=path), file=sys.stderr)


def arguments(context: Context) -> dict[str, Any]:
    """The options that were given. They have the names of the study's own."""
    given = {key: value for key, value in context.params.items() if value not in (None, (), [])}
    given.pop("as_json")
    return given


@contextmanager
def running(lang: str) -> Iterator[Text]:
    """Turn bad input and Ctrl-C into one message, and keep users' own prints out of the results."""
    text = Text("en")
    try:
        text = Text(lang)
        with redirect_stdout(sys.stderr):
            yield text
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise Exit(BAD_INPUT) from None
    except KeyboardInterrupt:
        stop(text("stopped"))


def stop(message: str) -> NoReturn:
    sys.stdout.flush()
    print(message, file=sys.stderr, flush=True)
    # An ordinary exit would wait for threads that are still dealing or compiling.
    os._exit(INTERRUPTED)


def print_json(data: dict[str, Any]) -> None:
    print(json.dumps(data, ensure_ascii=False, allow_nan=False))
